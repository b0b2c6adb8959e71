package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
)

var numpyOperations = []builtin{
	{property | fn | query, "shape(a)", func(c *call) any { return c.shapeOf(c.a.Shape()) }},
	{property | query, "strides(a)", func(c *call) any { return c.integers(tupleKind, c.a.Layout.Strides()) }},
	{property | query, "size(a)", func(c *call) any { return c.a.Layout.Count() }},
	{property | query, "flags(a)", func(c *call) any { return flags{c.a} }},
	{property | query, "__array_interface__(a)", notFollowed},
	{property | query, "base(a)", base},
	{fn, "info(a|object)", notFollowed},
	{fn, "prod(of|a)", numpyProduct},
	{fn, "shares_memory|may_share_memory(one, two, /, max_work?)", sharesMemory},

	{method, "reshape(a, *shape, order, copy)", numpyReshape},
	{fn, "reshape(a, /, shape, order?, *, copy)", numpyReshape},
	{both, "ravel(a, order?)", func(c *call) any { return c.a.Ravel(c.format(ops.C)) }},
	{method, "flatten(a, order?)", func(c *call) any { return c.a.Flatten(c.format(ops.C)) }},
	{method, "transpose(a, *axes)", numpyTranspose},
	{fn, "transpose|permute_dims(a, axes?)", numpyTranspose},
	{property | fn, "real|imag(a|val)", complexPart},
	{fn, "matrix_transpose(a, /)", func(c *call) any { return c.a.MatrixTranspose() }},
	{fn, "swapaxes(a, axis1, axis2)", numpySwap},
	{method, "swapaxes(a, axis1, axis2, /)", numpySwap},
	{fn, "moveaxis(a, source, destination)", moveAxes},
	{fn, "rollaxis(a, axis, start?)", rollAxis},
	{both, "squeeze(a, axis?)", func(c *call) any { return c.a.Squeeze(c.lenientAxes()) }},
	{fn, "expand_dims(a, axis)", func(c *call) any { return c.a.Unsqueeze(c.ints("axis")) }},
	{fn, "flip(a|m, axis?)", func(c *call) any { return c.a.Flip(c.optionalInts("axis")) }},
	{fn, "flipud|fliplr(a|m)", flipSide},
	{fn, "rot90(a|m, k?, axes?)", rot90},
	{both, "diagonal(a, offset?, axis1?, axis2?)", diagonal},
	{fn, "diag(a|v, offset|k?)", func(c *call) any {
		switch {
		case c.a.Rank() == 2:
			return diagonal(c)
		case c.a.Rank() != 1:
			ops.Refuse("`diag` takes a vector or a matrix, not rank %d.", c.a.Rank())
		case c.intOr("offset", 0) != 0:
			c.site.Fail("A vector on another diagonal than the main one is not supported.", "Make that matrix with np.eye.")
		}
		return c.a.Diagonalize()
	}},
	{fn, "broadcast_to(a|array, shape, subok?)", func(c *call) any { return c.a.Broadcast(c.ints("shape")) }},
	{fn, "broadcast_arrays(*parts)", broadcastAll},
	{fn, "split|array_split(a|ary, at|indices_or_sections, axis?)", split},
	{fn, "vsplit|hsplit|dsplit(a|ary, at|indices_or_sections)", split},
	{fn, "unstack(a, /, *, axis)", func(c *call) any { return c.a.Unbind(c.intOr("axis", 0)) }},
	{method, "view(a, dtype?)", func(c *call) any {
		if !c.has("dtype") {
			return c.a.Alias()
		}
		return reinterpret(c, c.arg("dtype"))
	}},

	{method, "copy(a, order?)", func(c *call) any { return c.a.Packed(c.format(ops.C)) }},
	{fn, "copy(a, order?, subok?)", func(c *call) any { return c.a.Packed(c.format(ops.Keep)) }},
	{method, "astype(a, dtype, order?, casting?, subok?, copy?)", asType},
	{fn, "astype(a, dtype, /, *, copy)", asType},
	{fn, "require(a, dtype?, requirements?)", require},
	{fn, "tile(a|A, reps)", tile},
	{both, "repeat(a, repeats, axis?)", repeatEach},
	{fn, "stack(parts|arrays, axis?)", stack},
	{fn, "vstack|hstack(parts|tup)", stackSide},
	{fn, "concatenate|concat(parts, /, axis?)", concatenate},

	{method, "fill(a, value)", func(c *call) any { return c.a.Fill(c.operand(c.a, c.arg("value").value)) }},
	{fn, "copyto(a|dst, src, casting?)", func(c *call) any {
		return c.a.CopyTo(c.operand(c.a, c.arg("src").value), c.choice("casting", "same_kind", "no", "equiv", "safe", "unsafe"))
	}},
	{method, "setflags(a, write)", func(c *call) any { return inPlace(c.a.SetWriteable(c.bool("write", !c.a.ReadOnly))) }},
}

var strideTricks = []builtin{
	{fn, "as_strided(a|x, shape?, strides?, subok?, writeable?)", func(c *call) any {
		return c.a.AsStrided(c.optionalInts("shape"), c.optionalInts("strides"), c.bool("writeable", true))
	}},
	{fn, "sliding_window_view(a|x, window_shape, axis?, *, subok, writeable)", func(c *call) any {
		return c.a.SlidingWindows(c.ints("window_shape"), c.optionalInts("axis"), c.bool("writeable", false))
	}},
}

func sharesMemory(c *call) any {
	two, one := c.foreign("two"), c.foreign("one")
	switch {
	case !c.compare(one, two):
		return opaque{}
	case one.Memory != two.Memory || !one.Layout.Span().Meets(two.Layout.Span()):
		return false
	case c.has("max_work"):
		return opaque{}
	case c.name == "may_share_memory":
		return true
	}
	if answer := c.budget().Shares(one.Layout, two.Layout).Answer; answer != layoutcore.Unknown {
		return answer == layoutcore.Yes
	}
	return opaque{}
}

func numpyReshape(c *call) any {
	return c.a.Reshape(c.ints("shape"), c.format(ops.C), c.copying(ops.IfNeeded))
}

func numpySwap(c *call) any { return c.a.Swap(c.int("axis1"), c.int("axis2")) }

func numpyTranspose(c *call) any {
	if axes := c.optionalInts("axes"); axes != nil {
		return c.a.Permute(axes)
	}
	return c.a.Reverse()
}

// lenientAxes reads the axis argument of NumPy's older methods, which let rank 0 have an axis 0.
func (c *call) lenientAxes() []int64 {
	if axis, single := c.arg("axis").value.(int64); single && c.a.Rank() == 0 && (axis == 0 || axis == -1) && c.name != "mean" {
		return nil
	}
	return c.optionalInts("axis")
}

func moveAxes(c *call) any {
	_, fromMany := c.arg("source").value.(*sequence)
	if _, toMany := c.arg("destination").value.(*sequence); c.isTorch() && fromMany != toMany {
		c.site.Fail(c.name+" takes two integers or two tuples, not one of each.", "Write both alike.")
	}
	return c.a.MoveAxes(c.ints("source"), c.ints("destination"))
}

func rollAxis(c *call) any {
	axis, start, rank := int64(c.a.Axis(c.int("axis"))), c.intOr("start", 0), int64(c.a.Rank())
	if start < -rank || start > rank {
		ops.Refuse("The start, %d, is out of range at rank %d.", start, rank)
	}
	if start < 0 {
		start += rank
	}
	if axis < start {
		start--
	}
	return c.a.MoveAxes([]int64{axis}, []int64{start})
}

func flipSide(c *call) any {
	axis := int64(0)
	if c.name == "fliplr" {
		axis = 1
	}
	c.a.RealAxis(axis)
	return c.a.Flip([]int64{axis})
}

func rot90(c *call) any {
	plane := c.optionalInts("axes")
	if plane == nil {
		plane = []int64{0, 1}
	}
	return c.a.Rot90(c.intOr("k", 1), plane)
}

func diagonal(c *call) any {
	return c.a.Diagonal(c.intOr("offset", 0), c.intOr("axis1", 0), c.intOr("axis2", 1))
}

func broadcastAll(c *call) any {
	parts, given := c.tensors("parts"), c.rest("parts")
	if len(given) == 2 {
		c.pairUp(c.tensor(argument{given[0], c.site.span}), c.tensor(argument{given[1], c.site.span}), true)
	}
	common := []int64{}
	for _, part := range parts {
		common = ops.CommonShape(common, part.Shape())
	}
	results, pair := make([]value, len(parts)), c.site.pair
	for i := range parts {
		part := c.tensor(argument{given[i], c.site.span})
		c.enter(c.site.span, part, span{})
		if i == len(parts)-1 {
			c.site.pair = pair
		}
		results[i] = c.made(part.BroadcastWith(common))
	}
	return c.sequence(tupleKind, results)
}

func split(c *call) any {
	axis := c.intOr("axis", 0)
	if fixed := slices.Index([]string{"vsplit", "hsplit", "dsplit"}, c.name); fixed >= 0 {
		axis = int64(fixed)
		if c.a.Rank() < []int{2, 1, 3}[fixed] {
			ops.Refuse("`%s` needs more axes than rank %d.", c.name, c.a.Rank())
		}
		axis = min(axis, int64(c.a.Rank()-1))
	}
	if count, ok := asInt(c.arg("at").value); ok {
		return c.a.SplitInto(axis, count, !strings.Contains(c.name, "_"))
	}
	return c.a.SplitAt(axis, c.ints("at"))
}

func reinterpret(c *call, a argument) any {
	if _, isShape := a.value.(int64); isShape {
		a.Fail("NumPy's view takes a dtype, not a shape.", "Use reshape, or set the library to torch.")
	}
	d := c.dtype(a)
	result := c.a.Reinterpret(d.DType)
	result.Fields = d.fields
	return result
}

func asType(c *call) any {
	o, rule := c.options(c.a.Options()), c.choice("casting", "unsafe", "no", "equiv", "safe", "same_kind")
	if !ops.CanCast(c.a.DType(), o.DType, rule) {
		ops.Refuse("The rule '%s' does not allow a cast from %s to %s.", rule, c.a.DType(), o.DType)
	}
	if c.bool("copy", true) {
		return c.a.Copy(o)
	}
	return c.a.To(o)
}

func require(c *call) any {
	a, o := c.arg("requirements"), c.options(c.a.Options())
	letters, _ := a.value.(string)
	if q, ok := a.value.(*sequence); ok {
		for _, item := range c.iterate(a.span, q) {
			word, _ := item.(string)
			letters += (word + "?")[:1]
		}
	}
	letters = strings.ToUpper(letters)
	if strings.Trim(letters, "CFAWE") != "" || letters == "" && c.has("requirements") {
		a.Fail("The requirements "+prose.Quote(letters)+" are not understood.", "Use some of 'C', 'F', 'A', 'W' and 'E', as in 'CA'.")
	}
	wants := func(letter ops.Format) bool { return strings.Contains(letters, string(letter)) }
	switch {
	case wants(ops.C) && wants(ops.F):
		ops.Refuse("An array cannot be required to be in both C and F order.")
	case wants(ops.C):
		o.Format = ops.C
	case wants(ops.F):
		o.Format = ops.F
	case letters != "":
		o.Format = ops.Any
	}
	result := c.a.AsArray(o, ops.IfNeeded)
	if result.Memory == c.a.Memory && (wants("A") && !result.Aligned() || wants("W") && result.ReadOnly) {
		return result.Packed(o.Format)
	}
	return result
}

func tile(c *call) any {
	counts := c.ints("reps")
	if !c.isTorch() && !slices.ContainsFunc(counts, func(count int64) bool { return count != 1 }) {
		return c.a.Packed(ops.Keep).PadRank(int64(len(counts)), ops.Keep)
	}
	if !c.isTorch() && (c.a.Layout.Empty() || slices.Contains(counts, 0)) {
		c.site.Fail("np.tile with no elements is not supported.", "Make the empty array with np.empty.")
	}
	return c.a.Tile(append(slices.Repeat([]int64{1}, max(c.a.Rank()-len(counts), 0)), counts...))
}

func repeatEach(c *call) any {
	if counts, ok := c.arg("repeats").value.(*object); ok && counts.Rank() > 0 && c.isTorch() {
		if !c.has("axis") {
			return c.a.Ravel(ops.C).RepeatBy(counts.Array, 0)
		}
		return c.a.RepeatBy(counts.Array, c.int("axis"))
	}
	if c.has("axis") && (c.isTorch() || c.lenientAxes() != nil) {
		return c.a.Repeat(c.int("repeats"), c.int("axis"))
	}
	return c.a.RepeatFlat(c.int("repeats"))
}
