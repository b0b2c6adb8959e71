package python

import (
	"strings"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/dtypes"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

var torchOperations = []builtin{
	{property | query, "shape(a)", func(c *call) any { return c.shapeOf(c.a.Shape()) }},
	{method | query, "size(a, axis|dim?)", func(c *call) any { return c.perAxis(sizeKind, c.a.Shape()) }},
	{method | query, "stride(a, axis|dim?)", func(c *call) any {
		strides, _ := c.a.Layout.ElementStrides()
		return c.perAxis(tupleKind, strides)
	}},
	{method | query, "storage_offset(a)", func(c *call) any { return c.a.StorageOffset() }},
	{method | query, "dim|ndimension(a)", func(c *call) any { return int64(c.a.Rank()) }},
	{both | query, "numel(a|input)", count},
	{method | query, "nelement(a)", count},
	{method | query, "element_size(a)", func(c *call) any { return c.a.Layout.ItemSize() }},
	{method | query, "is_contiguous(a, *, order|memory_format)", func(c *call) any { return c.a.Is(c.format(ops.C)) }},
	{method | query, "data_ptr(a)", func(c *call) any { return pointer{c.a, c.a.Layout.Offset()} }},
	{method | query, "storage|untyped_storage(a)", func(c *call) any { return storage{c.a} }},
	{property | query, "requires_grad(a)", func(c *call) any {
		if c.a.GradUnknown() {
			return opaque{}
		}
		return c.a.Grad
	}},
	{property | query, "is_cuda(a)", func(c *call) any { return c.a.Device.Type == dlpack.CUDA }},
	{property | query, "_base(a)", base},

	{method, "view(a, *shape|size[], dtype)", torchView},
	{method, "reshape(a, *shape|shape[])", torchReshape},
	{fn, "reshape(a|input, shape[])", torchReshape},
	{method, "view_as|reshape_as(a, other)", torchReshape},
	{both, "flatten(a|input, start_dim?, end_dim?)", func(c *call) any { return c.a.Merge(c.intOr("start_dim", 0), c.intOr("end_dim", -1)) }},
	{both, "unflatten(a|input, axis|dim, sizes[])", func(c *call) any { return c.a.Unflatten(c.int("axis"), c.ints("sizes")) }},
	{both, "ravel(a|input)", func(c *call) any { return c.a.Ravel(ops.C) }},
	{both, "t(a|input)", matrixT},
	{method, "t_(a)", matrixT},
	{property | fn, "real|imag(a|input)", complexPart},
	{property, "H|mH(a)", adjoint},
	{both, "adjoint(a|input)", adjoint},
	{both, "transpose|swapdims(a|input, axis0|dim0, axis1|dim1)", torchSwap},
	{both, "swapaxes(a|input, axis0, axis1)", torchSwap},
	{method, "transpose_(a, axis0|dim0, axis1|dim1)", torchSwap},
	{method, "permute(a, *dims|dims[])", func(c *call) any { return c.a.Permute(c.ints("dims")) }},
	{fn, "permute(a|input, dims[])", func(c *call) any { return c.a.Permute(c.ints("dims")) }},
	{both, "movedim|moveaxis(a|input, source, destination)", moveAxes},
	{fn, "squeeze(a|input, axis|dim?)", torchSqueeze},
	{method, "squeeze|squeeze_(a, *axis|dim)", torchSqueeze},
	{both, "unsqueeze(a|input, axis|dim)", unsqueeze},
	{method, "unsqueeze_(a, axis|dim)", unsqueeze},
	{method, "expand|broadcast_to(a, *shape|size[])", expand},
	{method, "expand_as(a, other)", expand},
	{fn, "broadcast_to(a|input, shape|size[])", expand},
	{fn, "broadcast_tensors(*parts)", broadcastAll},
	{both, "select(a|input, axis|dim, index)", func(c *call) any { return c.a.Select(c.int("axis"), c.int("index")) }},
	{both, "narrow(a|input, axis|dim, start, length)", func(c *call) any { return c.a.Narrow(c.int("axis"), c.int("start"), c.int("length")) }},
	{both, "diagonal(a|input, offset?, axis1|dim1?, axis2|dim2?)", diagonal},
	{method, "unfold(a, dimension, size, step)", func(c *call) any { return c.a.Unfold(c.int("dimension"), c.int("size"), c.int("step")) }},
	{both, "as_strided|as_strided_(a|input, size[], stride[], storage_offset?)", func(c *call) any {
		return c.maybeInPlace(c.a.Restride(c.ints("size"), c.ints("stride"), c.intOr("storage_offset", c.a.StorageOffset())))
	}},
	{fn, "split(a|tensor, at|split_size_or_sections, axis|dim?)", torchSplit},
	{method, "split(a, at|split_size, axis|dim?)", torchSplit},
	{both, "split_with_sizes(a|input, at|split_sizes[], axis|dim?)", torchSplit},
	{both, "tensor_split(a|input, at|sections|indices, axis|dim?)", split},
	{both, "vsplit|hsplit|dsplit(a|input, at|sections|indices)", split},
	{both, "chunk(a|input, chunks, axis|dim?)", func(c *call) any { return c.a.Chunk(c.intOr("axis", 0), c.int("chunks")) }},
	{both, "unbind(a|input, axis|dim?)", func(c *call) any { return c.a.Unbind(c.intOr("axis", 0)) }},
	{fn, "view_as_real(a|input)", func(c *call) any { return c.a.AsReal() }},
	{fn, "view_as_complex(a|input)", func(c *call) any { return c.a.AsComplex() }},
	{both, "detach(a|input)", detach},
	{both, "conj(a|input)", func(c *call) any {
		c.needReal()
		return c.a.Itself("It is real")
	}},
	{method, "detach_(a)", func(c *call) any {
		return inPlace(c.a.RequireGrad(false).Because("Stops recording gradients. Nothing moves."))
	}},
	{property, "data(a)", detach},
	{method, "requires_grad_(a, requires_grad?)", func(c *call) any { return inPlace(c.a.SetGrad(c.bool("requires_grad", true))) }},
	{method, "numpy(a, *, force)", toNumPy},

	{method, "contiguous(a, *, order|memory_format)", func(c *call) any { return c.a.Contiguous(c.format(ops.C)) }},
	{both, "clone(a|input, *, order|memory_format)", func(c *call) any { return c.a.Packed(c.format(ops.Keep)) }},
	{method, "to(a, *targets, dtype, device, non_blocking, copy, order|memory_format)", torchTo},
	{method, "type_as(a, targets|other)", torchTo},
	{method, "type(a, dtype, non_blocking?)", torchTo},
	{method, "cpu(a, *, order|memory_format)", torchTo},
	{method, "cuda(a, device?, non_blocking?, *, order|memory_format)", torchTo},
	{method, strings.Join(dtypes.TorchCasts, "|") + "(a, *, order|memory_format)", torchTo},
	{fn, "flip(a|input, dims[])", torchFlip},
	{method, "flip(a, *dims|dims[])", torchFlip},
	{both, "flipud|fliplr(a|input)", flipSide},
	{both, "rot90(a|input, k?, axes|dims[]?)", rot90},
	{method, "repeat(a, *repeats|repeats[])", func(c *call) any { return c.a.Tile(c.ints("repeats")) }},
	{fn, "tile(a|input, reps|dims[])", tile},
	{method, "tile(a, *reps|dims[])", tile},
	{both, "repeat_interleave(a|input, repeats, axis|dim?)", repeatEach},
	{fn, "cat|concat|concatenate(parts|tensors[], axis|dim?)", concatenate},
	{fn, "stack(parts|tensors[], axis|dim?)", stack},
	{fn, "vstack|hstack(parts|tensors[])", stackSide},
}

var torchModules = []builtin{
	{fn, "Parameter(a|data, requires_grad?)", func(c *call) any { return c.a.RequireGrad(false).SetGrad(c.bool("requires_grad", true)) }},
}

var torchWrites = []builtin{
	{method, "fill_(a, value)", func(c *call) any { return c.a.Fill(c.operand(c.a, c.arg("value").value)) }},
	{method, "zero_(a)", func(c *call) any { return c.a.Fill(ops.Constant(false)) }},
	{method, "copy_(a, src|other, non_blocking?)", func(c *call) any {
		if src := plainNumber(c.arg("src").value); isNumber(src) { // It is cast as a tensor would be, with no check of its range.
			return c.a.CopyFrom(c.literalArray(src, ops.Options{Library: c.library, DType: ops.DefaultDType(tensor.NumPy, src)}))
		}
		return c.a.CopyFrom(c.tensor(c.arg("src")).Array)
	}},
	{method, "normal_(a, mean?, std?)", func(c *call) any { return c.a.Scramble() }},
	{method, "bernoulli_(a, p?)", func(c *call) any { return c.a.Scramble() }},
	{method, "uniform_(a, low?, /, high|to?)", func(c *call) any { return c.a.Scramble() }},
}

func count(c *call) any { return c.a.Layout.Count() }

func matrixT(c *call) any {
	if c.a.Rank() > 2 {
		panic(&ops.Refusal{Reason: "`t` takes at most two axes.", Instead: ".transpose(-2, -1)"})
	}
	return c.maybeInPlace(c.a.Reverse())
}

func torchSwap(c *call) any { return c.maybeInPlace(c.a.Swap(c.int("axis0"), c.int("axis1"))) }

func torchSqueeze(c *call) any { return c.maybeInPlace(c.a.Squeeze(c.optionalInts("axis"))) }

func unsqueeze(c *call) any { return c.maybeInPlace(c.a.Unsqueeze([]int64{c.int("axis")})) }

func torchFlip(c *call) any { return c.a.Flip(c.ints("dims")) }

func torchSplit(c *call) any {
	if length, ok := asInt(c.arg("at").value); ok {
		pieces := c.a.SplitEvery(c.intOr("axis", 0), length)
		c.checkPieces(length)
		return pieces
	}
	return c.a.SplitSizes(c.intOr("axis", 0), c.ints("at"))
}

// perAxis gives the number for the axis that was asked about, or all of them.
func (c *call) perAxis(kind sequenceKind, numbers []int64) value {
	if c.has("axis") {
		return numbers[c.a.RealAxis(c.int("axis"))]
	}
	return c.integers(kind, numbers)
}

// maybeInPlace changes the tensor itself if the method's name ends in an underscore.
func (c *call) maybeInPlace(result ops.Array) any {
	if strings.HasSuffix(c.name, "_") {
		return inPlace(c.a.InPlace(result))
	}
	return result
}

// targetShape is the shape argument, or the shape of the other tensor.
func (c *call) targetShape() []int64 {
	if c.has("other") {
		return c.tensor(c.arg("other")).Shape()
	}
	return c.ints("shape")
}

func torchView(c *call) any {
	given := c.rest("shape")
	if len(given) == 0 && c.has("dtype") {
		return reinterpret(c, c.arg("dtype"))
	}
	if c.has("dtype") {
		c.arg("dtype").Fail("view takes a shape or a dtype, not both.", "Call it twice.")
	}
	if len(given) == 1 {
		if d, ok := given[0].(dtype); ok {
			return reinterpret(c, argument{d, c.arg("shape").span})
		}
	}
	return torchReshape(c)
}

func torchReshape(c *call) any {
	if strings.HasPrefix(c.name, "view") {
		return c.a.Reshape(c.targetShape(), ops.C, ops.Never)
	}
	return c.a.Reshape(c.targetShape(), ops.C, ops.IfNeeded)
}

func expand(c *call) any { return c.a.Broadcast(c.targetShape()) }

func (c *call) needReal() {
	if c.a.IsComplex() {
		c.site.Fail("The conjugate of a complex tensor is not supported.", "Leave it out, or use .mT for .mH: the layout is the same.")
	}
}

func adjoint(c *call) any {
	c.needReal()
	if c.name == "H" && c.a.Rank() > 2 {
		ops.Refuse("`.H` takes only a matrix. `.mH` takes a batch of them.")
	}
	return c.a.MatrixTranspose()
}

func detach(c *call) any { return c.a.Alias().RequireGrad(false) }

func toNumPy(c *call) any {
	source := c.a.Array
	if !c.bool("force", false) {
		return source.ToNumPy()
	}
	o := source.Options()
	o.Device = ops.CPU
	host := source.RequireGrad(false).To(o)
	result := host.ToNumPy()
	if host.Memory != source.Memory {
		result.Origin = host.Origin
	}
	return result
}

// torchTo is to, and the methods that stand for it with a dtype or a device filled in.
func torchTo(c *call) any {
	o := c.a.Options()
	switch named, err := layoutcore.Torch.ParseDType(c.name); {
	case c.name == "cpu":
		o.Device = ops.CPU
	case c.name == "cuda" && o.Device.Type != dlpack.CUDA:
		o.Device = dlpack.Device{Type: dlpack.CUDA}
	case err == nil:
		o.DType = named
	}
	for _, target := range c.rest("targets") {
		switch a := (argument{target, c.arg("targets").span}); target.(type) {
		case none:
		case dtype, function:
			o.DType = c.dtype(a).DType
		case *object:
			o.DType, o.Device = c.tensor(a).DType(), c.tensor(a).Device
		default:
			o.Device = c.device(a)
		}
	}
	o = c.options(o)
	if c.bool("copy", false) {
		return c.a.Copy(o)
	}
	return c.a.To(o)
}
