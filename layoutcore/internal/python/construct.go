package python

import (
	"math"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
)

var numpyConstructors = []builtin{
	{fn, "empty|zeros|ones(shape, dtype?, order?, *, device)", filled},
	{fn, "full(shape, fill_value, dtype?, order?, *, device)", filled},
	{fn, "empty_like(a, /, dtype?, order?, subok?, *, device)", filledLike},
	{fn, "zeros_like|ones_like(a, dtype?, order?, subok?, *, device)", filledLike},
	{fn, "full_like(a, fill_value, dtype?, order?, subok?, *, device)", filledLike},
	{fn, "arange(start?, stop?, step?, dtype?, *, device)", arange},
	{fn, "linspace(start, stop, num?, endpoint?, *, dtype, device)", linspace},
	{fn, "eye(rows|N, columns|M?, k?, dtype?, order?, *, device)", eye},
	{fn, "identity(rows|n, dtype?)", eye},
	{fn, "array(of|object, dtype?, *, copy, order, subok, ndmin)", func(c *call) any { return c.numpyArray(ops.Keep, ops.Always) }},
	{fn, "asarray|asanyarray(of|a, dtype?, order?, *, copy, device)", func(c *call) any { return c.numpyArray(ops.Keep, ops.IfNeeded) }},
	{fn, "ascontiguousarray(of|a, dtype?)", func(c *call) any { return c.numpyArray(ops.C, ops.IfNeeded).PadRank(1, ops.C) }},
	{fn, "asfortranarray(of|a, dtype?)", func(c *call) any { return c.numpyArray(ops.F, ops.IfNeeded).PadRank(1, ops.F) }},
	{fn, "ndarray(shape, dtype?, buffer?, offset?, strides?, order?)", ndarray},
	{fn, "frombuffer(buffer, dtype?, count?, offset?)", fromBuffer},
	{fn, "memmap(filename, dtype?, mode?, offset?, shape?, order?)", memoryMap},
	{fn, "dtype(dtype, align?)", func(c *call) any { return c.dtype(c.arg("dtype")) }},
}

var numpyRandom = []builtin{
	{fn, "rand|randn(*shape)", random},
	{fn, "random|random_sample|standard_normal(shape|size?)", random},
	{fn, "normal(loc?, scale?, shape|size?)", random},
	{fn, "uniform(low?, high?, shape|size?)", random},
	{fn, "randint(low, high?, shape|size?, dtype?)", random},
	{fn, "seed(seed?)", func(*call) any { return none{} }},
	{fn, "RandomState(seed?)", func(*call) any { return module("numpy.random") }},
	{fn, "default_rng(seed?)", func(*call) any { return module("numpy.random.Generator") }},
}

var numpyGenerator = []builtin{
	{fn, "random|standard_normal(shape|size?, dtype?)", random},
	{fn, "normal(loc?, scale?, shape|size?)", random},
	{fn, "uniform(low?, high?, shape|size?)", random},
	{fn, "integers(low, high?, shape|size?, dtype?)", random},
}

const torchKeywords = "dtype, device, requires_grad, pin_memory)"

var torchConstructors = []builtin{
	{fn, "empty(*shape|size, order|memory_format, " + torchKeywords, filled},
	{fn, "zeros|ones|rand|randn(*shape|size, " + torchKeywords, filled},
	{fn, "full(shape|size[], fill_value, *, " + torchKeywords, filled},
	{fn, "randperm(n, *, " + torchKeywords, func(c *call) any { return c.finish(ops.Empty([]int64{c.int("n")}, c.fresh(int64(0)))) }},
	{fn, "normal(mean, std?, shape|size[]?, *, " + torchKeywords, torchNormal},
	{fn, "hann_window|hamming_window|blackman_window(length|window_length, periodic?, *, " + torchKeywords, taper},
	{fn, "kaiser_window(length|window_length, periodic?, beta?, *, " + torchKeywords, taper},
	{fn, "randint(low?, high?, size?, *, " + torchKeywords, torchRandint},
	{fn, "empty_like|zeros_like|ones_like|rand_like|randn_like(a|input, *, order|memory_format, " + torchKeywords, filledLike},
	{fn, "randint_like(a|input, low?, high?, *, order|memory_format, " + torchKeywords, filledLike},
	{fn, "full_like(a|input, fill_value, *, order|memory_format, " + torchKeywords, filledLike},
	{method, "new_empty|new_zeros|new_ones(a, *shape|size, " + torchKeywords, filled},
	{method, "new_full(a, shape|size[], fill_value, *, " + torchKeywords, filled},
	{fn, "empty_strided(shape|size[], stride[], *, " + torchKeywords, emptyStrided},
	{fn, "empty_permuted(shape|size[], physical_layout[], *, " + torchKeywords, func(c *call) any {
		return c.finish(ops.EmptyPermuted(c.ints("shape"), c.ints("physical_layout"), c.fresh(0.0)))
	}},
	{method, "new_empty_strided(a, shape|size[], stride[], *, " + torchKeywords, emptyStrided},
	{fn, "arange(start?, stop|end?, step?, *, " + torchKeywords, arange},
	{fn, "linspace(start, stop|end, num|steps, *, " + torchKeywords, linspace},
	{fn, "eye(rows|n, columns|m?, *, " + torchKeywords, eye},
	{fn, "tensor(of|data, *, " + torchKeywords, torchTensor},
	{method, "new_tensor(a, of|data, *, " + torchKeywords, func(c *call) any {
		if source, isTensor := c.arg("of").value.(*object); isTensor {
			o := c.fresh(0.0)
			o.Format = ops.Keep
			return c.finish(c.tensor(argument{source, c.arg("of").span}).RequireGrad(false).Copy(o))
		}
		return c.finish(c.literalArray(c.arg("of").value, c.fresh(0.0)))
	}},
	{fn, "as_tensor(of|data, dtype?, device?)", torchTensor},
	{fn, "Tensor|FloatTensor|LongTensor(*shape)", legacyTensor},
	{fn, "from_numpy(of, /)", func(c *call) any { return c.foreign("of").FromNumPy() }},
	{fn, "Size(of, /)", func(c *call) any { return c.integers(sizeKind, c.ints("of")) }},
	{fn, "device(type, index?)", func(c *call) any {
		device := c.device(c.arg("type"))
		return dlpack.Device{Type: device.Type, ID: int32(c.intOr("index", int64(device.ID)))}
	}},
	{fn, "manual_seed(seed)", func(*call) any { return none{} }},
}

func constant(n ops.Number) func(int64) ops.Number { return func(int64) ops.Number { return n } }

// fresh reads the options of a new tensor, whose dtype defaults to that of a sample number.
func (c *call) fresh(sample ops.Number) ops.Options {
	o := ops.Options{DType: ops.DefaultDType(c.library, sample)}
	if c.a != nil {
		o = c.a.Options()
	}
	o.Format = ops.C
	o = c.options(o)
	if o.Format == ops.Keep || o.Format == ops.Any {
		ops.Refuse("A new tensor has no input whose order it could keep.")
	}
	return o
}

// finish applies requires_grad to a new tensor.
func (c *call) finish(a ops.Array) ops.Array {
	if c.bool("requires_grad", false) {
		return a.RequireGrad(true)
	}
	return a
}

// fill gives a new tensor the values that its constructor's name promises.
func (c *call) fill(a ops.Array) ops.Array {
	switch {
	case c.has("fill_value"):
		a = a.Full(c.number("fill_value"))
	case strings.Contains(c.name, "zeros"):
		a = a.Generate(constant(false))
	case strings.Contains(c.name, "ones"):
		a = a.Generate(constant(true))
	case strings.HasPrefix(c.name, "rand"):
		if !strings.HasPrefix(c.name, "randint") && !ops.IsFloating(a.DType()) && !a.IsComplex() {
			ops.Refuse("`%s` makes only floats, not %s.", c.name, a.DType())
		}
		a = a.Generate(constant(nil))
	}
	return c.finish(a)
}

func filled(c *call) any {
	sample := ops.Number(0.0)
	if c.arg("fill_value").value != nil {
		sample = c.number("fill_value")
	}
	o := c.fresh(sample)
	if scalar, ok := c.arg("fill_value").value.(numpyScalar); ok && !c.isTorch() && !c.has("dtype") {
		o.DType = scalar.DType()
	}
	if o, ok := c.arg("fill_value").value.(*object); ok && !c.has("dtype") && !o.IsTorch() {
		c.site.Fail("A fill value that is an array is not supported without a dtype.", "Give the dtype too.")
	}
	return c.fill(ops.Empty(c.ints("shape"), o))
}

// memoryMap gives an array that starts at the offset, so it is the start of its own buffer.
func memoryMap(c *call) any {
	if !c.has("shape") {
		c.site.Fail("A memmap whose shape comes from its file is not supported.", "Give it a shape.")
	}
	o := c.fresh(0.0)
	if !c.has("dtype") {
		o.DType = ops.DTypeNamed("uint8")
	}
	if c.intOr("offset", 0)%o.DType.Alignment() != 0 {
		c.arg("offset").Fail("A memmap whose offset is not aligned is not supported.", "Use np.ndarray with a buffer and an offset.")
	}
	mapped := ops.Empty(c.ints("shape"), o).Because("Maps a file, with no gaps.")
	mode := c.choice("mode", "r+", "r", "w+", "c", "readonly", "readwrite", "write", "copyonwrite")
	mapped.ReadOnly = mode == "r" || mode == "readonly"
	return mapped
}

func filledLike(c *call) any { return c.fill(c.a.EmptyLike(c.options(c.a.Options()))) }

func emptyStrided(c *call) any {
	return c.finish(ops.EmptyStrided(c.ints("shape"), c.ints("stride"), c.fresh(0.0)))
}

func random(c *call) any {
	for _, name := range []string{"loc", "scale", "low", "high"} {
		if c.has(name) {
			c.number(name) // An array here would set the shape.
		}
	}
	sample := ops.Number(0.0)
	if c.name == "randint" || c.name == "integers" {
		sample = int64(0)
	}
	if _, starred := c.arg("shape").value.(starArguments); starred {
		if q, ok := c.rest("shape")[0].(*sequence); ok {
			c.arg("shape").Fail(c.name+" takes the extents one by one, not in "+describe(q)+".", "Write np.random."+c.name+"(3, 4).")
		}
	}
	shape := c.optionalInts("shape")
	if shape == nil {
		return opaque{}
	}
	return ops.Empty(shape, c.fresh(sample)).Generate(constant(nil))
}

func torchRandint(c *call) any {
	size := c.arg("size")
	if size.value == nil { // The low bound was left out.
		size = c.arg("high")
	}
	if _, ok := size.value.(*sequence); !ok {
		c.mistyped(size, "a tuple for its size")
	}
	return c.fill(ops.Empty(c.intsOf(size), c.fresh(int64(0))))
}

// torchNormal takes its shape from the size, or else from the mean and the deviation.
func torchNormal(c *call) any {
	shape, o := []int64{}, c.fresh(0.0)
	for _, name := range []string{"std", "mean"} {
		if given, ok := c.arg(name).value.(*object); ok {
			shape, o.DType, o.Device = ops.CommonShape(shape, given.Shape()), given.DType(), given.Device
		}
	}
	if c.has("shape") {
		shape = c.ints("shape")
	}
	return c.finish(ops.Empty(shape, o).Generate(constant(nil)))
}

func taper(c *call) any {
	return c.finish(ops.Empty([]int64{c.int("length")}, c.fresh(0.0)).Generate(constant(nil)))
}

// rangeBounds reads the arguments of arange, of which a lone first one is the stop.
func (c *call) rangeBounds() (start, stop, step ops.Number) {
	start, step = int64(0), int64(1)
	if c.has("step") {
		step = c.number("step")
	}
	if !c.has("stop") {
		return start, c.number("start"), step
	}
	if c.has("start") {
		start = c.number("start")
	}
	return start, c.number("stop"), step
}

func arange(c *call) any {
	start, stop, step := c.rangeBounds()
	distance := c.onNumbers("-", stop, start)
	quotient, isReal := ops.AsFloat(c.onNumbers("/", distance, step))
	if !isReal {
		c.mistyped(c.arg("start"), "real numbers")
	}
	if quotient < 0 && c.isTorch() {
		ops.Refuse("The step of `arange` must lead from its start to its end.")
	}
	sample := ops.Operator("+").Apply(distance, step)
	var count int64
	if _, whole := sample.(int64); whole {
		length, _ := ops.AsInt(distance)
		stride, _ := ops.AsInt(step)
		count = c.rangeLength(0, length, stride)
	} else {
		count = max(c.whole(math.Ceil(quotient)), 0)
	}
	o := c.fresh(sample)
	if _, whole := sample.(int64); !whole && !ops.IsFloating(o.DType) {
		c.site.Fail("arange from floats to "+o.DType.String()+" is not supported.", "Give it integers.")
	}
	return c.finish(ops.Empty([]int64{count}, o).Generate(func(i int64) ops.Number {
		return ops.Operator("+").Apply(start, ops.Operator("*").Apply(i, step))
	}))
}

func linspace(c *call) any {
	start, startReal := ops.AsFloat(c.number("start"))
	stop, stopReal := ops.AsFloat(c.number("stop"))
	if !startReal || !stopReal {
		c.mistyped(c.arg("start"), "real numbers")
	}
	count, o := c.intOr("num", 50), c.fresh(0.0)
	intervals := count
	if c.bool("endpoint", true) {
		intervals--
	}
	return c.finish(ops.Empty([]int64{count}, o).Generate(func(i int64) ops.Number {
		if !ops.IsFloating(o.DType) {
			return nil
		}
		return start + (stop-start)*float64(i)/float64(max(intervals, 1))
	}))
}

func eye(c *call) any {
	rows, k := c.int("rows"), c.intOr("k", 0)
	columns := c.intOr("columns", rows)
	return c.finish(ops.Empty([]int64{rows, columns}, c.fresh(0.0)).Generate(func(i int64) ops.Number { return i%columns-i/columns == k }))
}
