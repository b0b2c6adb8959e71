package python

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/checked"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// pythonBuiltins are the language's own functions, and the methods of a torch.Size and a storage.
var pythonBuiltins = []builtin{
	{fn, "print(*values, sep, end, file, flush)", func(c *call) any {
		if !c.has("sep") {
			c.show(c.site.span, c.rest("values"))
		}
		return none{}
	}},
	{fn, "len(of)", length},
	{fn, "range(start, stop?, step?)", integerRange},
	{fn, "slice(start, stop?, step?)", func(c *call) any {
		if c.arg("stop").value == nil {
			return ops.Slice{Stop: sliceBound(c.arg("start"))}
		}
		slice := ops.Slice{Start: sliceBound(c.arg("start")), Stop: sliceBound(c.arg("stop"))}
		if c.has("step") {
			slice.Step = new(c.int("step"))
		}
		return slice
	}},
	{fn, "tuple|list(of?)", func(c *call) any {
		if !c.has("of") {
			return c.sequence(sequenceKind(c.name), nil)
		}
		return c.sequence(sequenceKind(c.name), c.each("of"))
	}},
	{fn, "reversed(of)", func(c *call) any {
		items := c.each("of")
		slices.Reverse(items)
		return c.sequence(listKind, items)
	}},
	{fn, "zip(*lists, strict)", zip},
	{fn, "round(of, digits?)", func(c *call) any {
		if float, ok := ops.AsFloat(c.number("of")); ok && !c.has("digits") {
			return c.whole(math.RoundToEven(float))
		}
		return opaque{}
	}},
	{fn, "isinstance(of, types)", func(c *call) any { return c.isInstance(c.arg("of").value, c.arg("types").value) }},
	{fn, "issubclass(of, types)", func(c *call) any {
		if of, ok := c.arg("of").value.(*class); ok {
			return c.isInstance(&instance{class: of}, c.arg("types").value)
		}
		return opaque{}
	}},
	{fn, "dir(of)", func(c *call) any {
		if of, ok := c.arg("of").value.(module); ok && realNames(string(of)) != nil {
			return c.texts(realNames(string(of)))
		}
		return opaque{}
	}},
	{fn, "getattr|hasattr(of, name, otherwise?)", getAttribute},
	{fn, "setattr(of, name, value)", func(c *call) any {
		if name, ok := c.arg("name").value.(string); ok {
			c.setAttribute(c.site.span, c.arg("of").value, &syntax.Attribute{Span: c.site.span, Name: name}, c.arg("value").value)
		} else {
			c.skip(c.site.span, "The name of the attribute is not known.")
		}
		return none{}
	}},
	{fn, "vars(of)", attributesOf},
	{fn, "super(class?, of?)", super},
	{fn, "callable(of)", func(c *call) any { return typeName(c.arg("of").value) == "" && c.arg("of").value != none{} }},
	{fn, "type(of)", typeOf},
	{fn, "str(of?)", func(c *call) any {
		var text strings.Builder
		if own, ok := c.arg("of").value.(string); ok {
			return own
		} else if repr(&text, c.arg("of").value) {
			return text.String()
		}
		return opaque{}
	}},
	{fn, "int|float|bool|complex(of)", convertNumber},
	{fn, "object|repr|id(of?)", notFollowed},
	{fn, "bytes|bytearray(size)", func(c *call) any {
		if o, ok := c.arg("size").value.(*object); ok && o.Rank() > 0 {
			c.handOver(c.site.span, o, c.name, "")
			return opaque{}
		}
		buffer := ops.Empty([]int64{c.int("size")}, ops.Options{Library: tensor.NumPy, DType: ops.DTypeNamed("uint8"), Device: ops.CPU, Format: ops.C})
		buffer.ReadOnly = c.name == "bytes"
		return buffer.Generate(constant(false))
	}},
	{method, "numel(of)", func(c *call) any { return c.fold("*", 1) }},
	{method, "data_ptr(of)", func(c *call) any {
		of, ok := c.arg("of").value.(storage)
		if !ok {
			c.mistyped(c.arg("of"), "a storage")
		}
		return pointer{of.of, of.of.Layout.Offset() - of.of.StorageOffset()*of.of.Layout.ItemSize()}
	}},
	{method, "size|nbytes|tolist(of, *rest, **others)", notFollowed},
}

var mathBuiltins = []builtin{
	{fn, "prod(of)", func(c *call) any { return c.fold("*", 1) }},
	{fn, "sqrt|exp|log2|log10|sin|cos|tan|tanh|erf|floor|ceil|isqrt(of)", onFloat},
	{fn, "log(of, base?)", onFloat},
	{fn, "pow(of, exponent)", func(c *call) any { return math.Pow(c.float("of"), c.float("exponent")) }},
	{fn, "gcd(of, other)", func(c *call) any { return checked.GCD(c.int("of"), max(c.int("other"), 1)) }},
}

var floatFunctions = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "log2": math.Log2, "log10": math.Log10, "sin": math.Sin, "cos": math.Cos,
	"tan": math.Tan, "tanh": math.Tanh, "erf": math.Erf, "floor": math.Floor, "ceil": math.Ceil, "isqrt": math.Sqrt,
}

func (c *call) float(name string) float64 {
	float, ok := ops.AsFloat(c.number(name))
	if !ok {
		c.mistyped(c.arg(name), "a real number")
	}
	return float
}

func onFloat(c *call) any {
	if c.arg("of").value == (opaque{}) {
		return opaque{}
	}
	result := floatFunctions[c.name](c.float("of"))
	switch {
	case c.has("base"):
		return result / math.Log(c.float("base"))
	case c.name == "floor" || c.name == "ceil" || c.name == "isqrt":
		return c.whole(result)
	}
	return result
}

// sharedBuiltins are alike in both libraries.
var sharedBuiltins = []builtin{
	{property | query, "ndim(a)", func(c *call) any { return int64(c.a.Rank()) }},
	{property | query, "itemsize(a)", func(c *call) any { return c.a.Layout.ItemSize() }},
	{property | query, "nbytes(a)", func(c *call) any { return c.onNumbers("*", c.a.Layout.Count(), c.a.Layout.ItemSize()) }},
	{property | query, "dtype(a)", func(c *call) any { return dtype{c.a.DType(), c.a.Fields, c.library} }},
	{property | query, "device(a)", func(c *call) any { return c.a.Device }},
	{method | query, "item(a)", func(c *call) any {
		if c.a.Layout.Count() != 1 {
			ops.Refuse("`item` needs exactly one element.")
		}
		if values, known := c.a.Values(); known {
			return values[0]
		}
		return opaque{}
	}},
	{method | query, "tolist(a)", func(c *call) any {
		c.spend(ops.MaxValues)
		if values, known := c.a.Values(); known && !c.a.Layout.Empty() {
			return c.nest(values, c.a.Shape())
		}
		return opaque{}
	}},
	{property, "T(a)", func(c *call) any { return c.a.Reverse() }},
	{property, "mT(a)", func(c *call) any { return c.a.MatrixTranspose() }},
	{fn, "atleast_1d|atleast_2d|atleast_3d(a, /)", func(c *call) any { return c.a.AtLeast(int(c.name[len("atleast_")] - '0')) }},
	{fn, "broadcast_shapes(*shapes)", func(c *call) any {
		common, at := []int64{}, c.arg("shapes").span
		for _, shape := range c.rest("shapes") {
			common = ops.CommonShape(common, c.intsOf(argument{shape, at}))
		}
		return c.shapeOf(common)
	}},
	{fn, "from_dlpack(of, /)", func(c *call) any { return c.foreign("of").FromDLPack(c.library) }},
}

func notFollowed(*call) any { return opaque{} }

func (c *call) each(name string) []value { return c.iterate(c.arg(name).span, c.arg(name).value) }

// intsOf reads integers from a value that is a part of an argument.
func (c *call) intsOf(a argument) []int64 {
	part := call{Interpreter: c.Interpreter, function: c.function, bound: []boundArgument{{"part", a}}}
	return part.ints("part")
}

func (c *call) shapeOf(shape []int64) value {
	if c.isTorch() {
		return c.integers(sizeKind, shape)
	}
	return c.integers(tupleKind, shape)
}

func (c *call) fold(sign string, start int64) value {
	var result value = start
	for _, number := range c.ints("of") {
		result = c.onNumbers(sign, result, number)
	}
	return result
}

// nest arranges values in C order as lists of lists.
func (s *Interpreter) nest(values []ops.Number, shape []int64) value {
	if len(shape) == 0 {
		return values[0]
	}
	var items []value
	for part := range slices.Chunk(values, len(values)/int(shape[0])) {
		items = append(items, s.nest(part, shape[1:]))
	}
	return s.sequence(listKind, items)
}

func length(c *call) any {
	if o, ok := c.arg("of").value.(*object); ok && o.Rank() > 0 {
		return o.size(0)
	}
	return c.length(c.arg("of").span, c.arg("of").value)
}

func zip(c *call) any {
	var columns [][]value
	for _, list := range c.rest("lists") {
		columns = append(columns, c.iterate(c.arg("lists").span, list))
	}
	var rows []value
	for i := 0; len(columns) > 0 && !slices.ContainsFunc(columns, func(column []value) bool { return len(column) == i }); i++ {
		row := make([]value, len(columns))
		for k, column := range columns {
			row[k] = column[i]
		}
		rows = append(rows, c.sequence(tupleKind, row))
	}
	return c.sequence(listKind, rows)
}

func integerRange(c *call) any {
	start, stop, step := int64(0), c.int("start"), c.intOr("step", 1)
	if c.has("stop") {
		start, stop = stop, c.int("stop")
	}
	count := c.rangeLength(start, stop, step)
	c.spend(count)
	items := make([]value, count)
	for i := range count {
		items[i] = start + i*step
	}
	return c.sequence(listKind, items)
}

func (c *call) rangeLength(start, stop, step int64) int64 {
	// Rounding the negated quotient down rounds the quotient up.
	negated := c.onNumbers("//", c.onNumbers("-", start, stop), step)
	return max(c.onNumbers("-", int64(0), negated).(int64), 0)
}

func convertNumber(c *call) any {
	if text, ok := c.arg("of").value.(string); ok && c.name == "float" {
		if parsed, err := strconv.ParseFloat(text, 64); err == nil {
			return parsed
		}
	}
	if text, ok := c.arg("of").value.(string); ok && c.name == "int" {
		if parsed, err := strconv.ParseInt(text, 10, 64); err == nil {
			return parsed
		}
	}
	switch given := c.arg("of").value; {
	case c.name == "bool":
		return c.truth(c.arg("of").span, given)
	case c.name == "int" && typeName(given) == "int":
		return given
	}
	if _, known := asNumber(c.arg("of").value); !known && (typeName(c.arg("of").value) == "Tensor" || isUnsettled(c.arg("of").value)) {
		return opaque{}
	}
	number := c.number("of")
	float, isReal := ops.AsFloat(number)
	whole, isWhole := ops.AsInt(number)
	switch {
	case !isReal:
	case c.name == "float":
		return float
	case c.name == "complex":
		return complex(float, 0)
	case isWhole:
		return whole
	default:
		return c.whole(float)
	}
	c.mistyped(c.arg("of"), "a real number")
	return nil
}

// whole drops the fraction of a float.
func (c *call) whole(float float64) int64 {
	if !(float < 1<<63 && float > -1<<63) {
		c.site.Fail("Integer overflow: the result does not fit in int64.", "Every number must be finite and below 2^63.")
	}
	return int64(float)
}

// operators gives the sign that an elementwise function stands for, where it is not the name itself.
var operators = map[string]ops.Operator{
	"add": "+", "sub": "-", "subtract": "-", "mul": "*", "multiply": "*", "div": "/", "divide": "/", "pow": "**", "power": "**", "negative": "neg",
}

func operatorNamed(name string) ops.Operator {
	if op, ok := operators[name]; ok {
		return op
	}
	return ops.Operator(name)
}

func elementwise(c *call) any {
	other := c.arg("other").value
	if other == nil {
		return ops.Elementwise(operatorNamed(c.name), c.a.Array)
	}
	if !isNumber(other) && isNumber(c.arg("a").value) {
		c.site.Fail("A number as the first argument of "+c.name+" is not supported.", "Put the tensor first, or use the operator.")
	}
	if second, ok := other.(*object); ok {
		c.pairUp(c.a, second, true)
	}
	return ops.Elementwise(operatorNamed(c.name), c.a.Array, c.operand(c.a, other))
}

func matrixProduct(c *call) any {
	other := c.tensor(c.arg("other"))
	if rank := map[string]int{"mm": 2, "bmm": 3}[c.name]; rank != 0 &&
		(c.a.Rank() != rank || other.Rank() != rank || rank == 3 && c.a.Layout.Extent(0) != other.Layout.Extent(0)) {
		ops.Refuse("`%s` needs two tensors of rank %d, and does not broadcast.", c.name, rank)
	}
	return ops.MatMul(c.a.Array, other.Array)
}

func complexPart(c *call) any { return c.a.Part(c.name == "imag") }

func stack(c *call) any { return ops.Stack(c.tensors("parts"), c.intOr("axis", 0)) }

func concatenate(c *call) any {
	if c.arg("axis").value != nil {
		c.int("axis") // None would flatten.
	}
	return ops.Concatenate(c.tensors("parts"), c.intOr("axis", 0))
}

func stackSide(c *call) any {
	parts, rank, axis := c.tensors("parts"), 2, int64(0)
	if c.name == "hstack" {
		rank = 1
		if len(parts) > 0 && parts[0].Rank() > 1 {
			axis = 1
		}
	}
	for i, part := range parts {
		parts[i] = part.AtLeast(rank)
	}
	return ops.Concatenate(parts, axis)
}
