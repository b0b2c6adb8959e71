package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// literalArray makes a tensor of a number or of nested lists. With no dtype, it takes the one that holds them all.
func (s *Interpreter) literalArray(v value, o ops.Options) ops.Array {
	shape := []int64{}
	for q, ok := v.(*sequence); ok && len(shape) <= layoutcore.MaxRank; q, ok = q.items[0].(*sequence) {
		if o.Fields != nil && q.kind == tupleKind { // one record
			break
		}
		shape = append(shape, int64(len(q.items)))
		if len(q.items) == 0 {
			break
		}
	}
	if o.Device == (dlpack.Device{}) {
		o.Device = ops.CPU
	}
	if o.Format != ops.F {
		o.Format = ops.C
	}
	if o.Fields != nil && isFullOf("tuple", v, shape) || o.DType.Kind() == layoutcore.Object && isFullOf("str", v, shape) {
		return ops.Empty(shape, o).Generate(constant(nil))
	}
	numbers := s.flatten(nil, v, shape, o.Library)
	if o.DType == (layoutcore.DType{}) {
		o.DType = ops.DefaultDType(o.Library, widest(numbers))
	}
	return ops.Empty(shape, o).Hold(numbers)
}

// isFullOf reports whether nested lists of a shape have a value of one type in every place.
func isFullOf(kind string, v value, shape []int64) bool {
	if len(shape) == 0 {
		return typeName(v) == kind
	}
	q, ok := v.(*sequence)
	return ok && int64(len(q.items)) == shape[0] && !slices.ContainsFunc(q.items, func(item value) bool { return !isFullOf(kind, item, shape[1:]) })
}

func (s *Interpreter) flatten(numbers []ops.Number, v value, shape []int64, library tensor.Library) []ops.Number {
	s.spend(1)
	if scalar, ok := v.(numpyScalar); ok {
		v = plainNumber(v)
		if isNumber(v) && scalar.DType() != ops.DefaultDType(library, v) {
			s.site.Fail("A literal tensor of NumPy's "+scalar.DType().String()+" scalars is not supported.", "Write plain numbers, and give the dtype.")
		}
	}
	if u, ok := v.(*unknown); ok && !u.isTensor() {
		v = u.number().value
	}
	q, isSequence := v.(*sequence)
	switch {
	case !isSequence && !isNumber(v):
		s.site.Fail("A literal tensor holds numbers here, not "+describe(v)+".", "To join tensors, use stack.")
	case isSequence != (len(shape) > 0), isSequence && int64(len(q.items)) != shape[0]:
		s.site.Fail("The nested lists are ragged: they do not all fit shape "+prose.Tuple(shape)+".", "Give every row the same length.")
	case !isSequence:
		return append(numbers, v)
	}
	for _, item := range q.items {
		numbers = s.flatten(numbers, item, shape[1:], library)
	}
	return numbers
}

// widest returns a number of the type that can hold them all.
func widest(numbers []ops.Number) ops.Number {
	if len(numbers) == 0 {
		return 0.0
	}
	result := numbers[0]
	for _, number := range numbers {
		if _, isBool := number.(bool); !isBool {
			result = ops.Operator("+").Apply(result, number)
		}
	}
	return result
}

// numpyArray is np.array and its kin, which differ in their default order and in when they copy.
func (c *call) numpyArray(format ops.Format, copying ops.Copying) ops.Array {
	copying, format = c.copying(copying), c.format(format)
	var result ops.Array
	if _, isTensor := c.arg("of").value.(*object); isTensor {
		source := c.foreign("of").Array
		if source.IsTorch() {
			source = source.ToNumPy()
		}
		o := c.options(source.Options())
		o.Format = format
		result = source.AsArray(o, copying)
		result.Origin.Same = result.Origin.Same && !c.site.input.IsTorch()
	} else if copying == ops.Never {
		ops.Refuse("An array cannot be made from a list without a copy.")
	} else if holdsArrays(c.arg("of").value) {
		stacked := ops.Stack(c.tensors("of"), 0)
		o := c.options(stacked.Options())
		if o.Format = ops.C; format == ops.F {
			o.Format = ops.F
		}
		result = stacked.AsArray(o, ops.Always).Because("Copies each array of the list into a new one.")
	} else {
		result = c.literalArray(c.arg("of").value, c.options(ops.Options{Format: format}))
	}
	return result.PadRank(c.intOr("ndmin", 0), format)
}

// holdsArrays reports whether a value is a list of NumPy's arrays, and of nothing else.
func holdsArrays(v value) bool {
	q, ok := v.(*sequence)
	return ok && len(q.items) > 0 && !slices.ContainsFunc(q.items, func(item value) bool {
		o, ok := settled(item).(*object)
		return !ok || o.IsTorch() || o.Rank() == 0
	})
}

func ndarray(c *call) any {
	shape, strides, o := c.ints("shape"), c.optionalInts("strides"), c.fresh(0.0)
	if c.has("buffer") {
		return c.buffer().Over(shape, strides, c.intOr("offset", 0), o)
	}
	fresh := ops.Empty(shape, o)
	if strides == nil {
		return fresh
	}
	return fresh.Over(shape, strides, 0, o).Because("%s It has the strides given.", fresh.Origin.Reason)
}

func (c *call) buffer() *object {
	if c.arg("buffer").value == (opaque{}) {
		c.arg("buffer").Fail("A buffer whose size is not known is not supported.", "Write bytes(24) for one of 24 bytes.")
	}
	buffer := c.foreign("buffer")
	if buffer.IsTorch() {
		c.arg("buffer").Fail("A PyTorch tensor is no buffer.", "Convert it with .numpy().")
	}
	return buffer
}

func fromBuffer(c *call) any {
	o, offset, count := c.fresh(0.0), c.intOr("offset", 0), c.intOr("count", -1)
	buffer := c.buffer()
	if size := buffer.Layout.Span().Len() - max(offset, 0); count < 0 {
		count = max(size, 0) / o.DType.Size()
		if size%o.DType.Size() != 0 {
			ops.Refuse("The buffer does not hold a whole number of items of %s.", o.DType)
		}
	}
	if !buffer.Is(ops.C) {
		refusal := &ops.Refusal{Reason: "The buffer must be C-contiguous."}
		if !strings.HasSuffix(c.source.excerpt(c.arg("buffer").span), ".data") { // A memoryview has no copy.
			refusal.First = ".copy()"
		}
		panic(refusal)
	}
	return buffer.Over([]int64{count}, nil, offset, o)
}

func torchTensor(c *call) any {
	if _, isTensor := c.arg("of").value.(*object); !isTensor {
		return c.finish(c.literalArray(c.arg("of").value, c.options(ops.Options{})))
	}
	source := c.foreign("of").Array
	converted := !source.IsTorch()
	if converted && source.Scalar {
		source = source.Packed(ops.C)
	}
	if converted {
		source = source.FromNumPy()
	}
	switch o := c.options(source.Options()); {
	case c.name == "tensor":
		return c.finish(source.RequireGrad(false).Copy(o))
	case converted && source.Satisfies(o):
		return source
	default:
		return source.To(o)
	}
}

// legacyTensor is torch.Tensor, which takes either extents or a list of values.
func legacyTensor(c *call) any {
	o, given := c.fresh(0.0), c.rest("shape")
	if c.name == "LongTensor" {
		o.DType = ops.DTypeNamed("int64")
	}
	if len(given) == 0 {
		return ops.Empty([]int64{0}, o)
	}
	if q, ok := given[0].(*sequence); ok && len(given) == 1 && q.kind != sizeKind {
		return c.literalArray(q, o)
	}
	if slices.ContainsFunc(given, func(v value) bool { _, ok := v.(*object); return ok }) {
		c.site.Fail("torch."+c.name+" of a tensor or an array is not supported.", "Use torch.tensor or torch.from_numpy.")
	}
	return ops.Empty(c.ints("shape"), o)
}
