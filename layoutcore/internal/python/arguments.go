package python

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/checked"
	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/dtypes"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

func (c *call) isTorch() bool { return c.library == tensor.Torch }

// mistyped raises the error for an argument of the wrong type.
func (c *call) mistyped(a argument, wanted string) {
	hint := "Pass " + wanted + "."
	switch a.value.(type) {
	case nil:
		a.Fail(c.name+" needs "+wanted+".", c.usage())
	case float64:
		hint = "Write a whole number, and divide with // rather than /."
	}
	a.Fail(c.name+" needs "+wanted+" here, not "+describe(a.value)+".", hint)
}

// rest returns the arguments of a *name parameter, which a keyword may have given too.
func (c *call) rest(name string) []value {
	switch v := c.arg(name).value.(type) {
	case nil:
		return nil
	case starArguments:
		return v
	default:
		return []value{v}
	}
}

func (c *call) int(name string) int64 {
	a := c.arg(name)
	whole, ok := asInt(a.value)
	if !ok {
		c.mistyped(a, "an integer")
	}
	return whole
}

func (c *call) intOr(name string, otherwise int64) int64 {
	if !c.has(name) {
		return otherwise
	}
	return c.int(name)
}

// ints reads an integer, a sequence of them, or several arguments. The result is never nil.
func (c *call) ints(name string) []int64 {
	a, items := c.arg(name), c.rest(name)
	if len(items) == 0 {
		c.mistyped(a, "integers")
	}
	if len(items) == 1 {
		switch only := items[0].(type) {
		case *sequence:
			items = only.items
		case *unknown:
			if only.asNumber == nil && only.namesShape() {
				items = c.iterate(a.span, only)
			}
		case *object:
			if values, known := only.Values(); known && only.Rank() == 1 {
				items = values
			}
		}
	}
	c.spend(int64(len(items)))
	list := make([]int64, len(items))
	for i, item := range items {
		var ok bool
		list[i], ok = asInt(item)
		if !ok {
			c.mistyped(argument{item, a.span}, "integers")
		}
	}
	return list
}

// optionalInts is ints, or nil if the argument is left out or None.
func (c *call) optionalInts(name string) []int64 {
	if items := c.rest(name); len(items) == 0 || len(items) == 1 && items[0] == value(none{}) {
		return nil
	}
	return c.ints(name)
}

func (c *call) bool(name string, otherwise bool) bool {
	if !c.has(name) {
		return otherwise
	}
	if isUnsettled(c.arg(name).value) {
		return c.truth(c.arg(name).span, c.arg(name).value)
	}
	whole, ok := ops.AsInt(plainNumber(c.arg(name).value))
	if !ok {
		c.mistyped(c.arg(name), "True or False")
	}
	return whole != 0
}

func (c *call) number(name string) ops.Number {
	number, ok := asNumber(c.arg(name).value)
	if !ok {
		c.mistyped(c.arg(name), "a number")
	}
	return number
}

func (c *call) choice(name string, choices ...string) string {
	if !c.has(name) || isUnsettled(c.arg(name).value) {
		return choices[0]
	}
	text, _ := c.arg(name).value.(string)
	if !slices.Contains(choices, text) {
		c.arg(name).Fail("The "+name+" of "+c.name+" is not one that is understood.", "Use '"+strings.Join(choices, "', '")+"'.")
	}
	return text
}

// tensor reads an argument as a tensor of the builtin's library. NumPy's functions convert what they can.
func (c *call) tensor(a argument) *object {
	switch v := a.value.(type) {
	case *unknown:
		return c.tensor(argument{v.tensor(c.library), a.span})
	case *object:
		switch {
		case v.IsTorch() == c.isTorch():
			c.suspendGrad(v)
			return v
		case c.isTorch():
			a.Fail(c.name+" needs a PyTorch tensor, not a NumPy array.", "Convert it with torch.from_numpy, or set the library to torch.")
		}
		a.Fail(c.name+" needs a NumPy array, not a PyTorch tensor.", "Convert it with .numpy(), or set the library to numpy.")
	case numpyScalar:
		if !c.isTorch() {
			return &object{Array: v.Array}
		}
	case *sequence, bool, int64, float64, complex128:
		if !c.isTorch() {
			at := c.site
			c.site = site{span: a.span}
			defer func() { c.site = at }()
			return c.made(c.literalArray(v, ops.Options{Library: c.library}))
		}
	}
	c.mistyped(a, "a tensor")
	return nil
}

// foreign reads an argument as a tensor of either library, and makes it the input of the step.
func (c *call) foreign(name string) *object {
	a := c.arg(name)
	if u, ok := a.value.(*unknown); ok {
		a.value = u.tensor(map[string]tensor.Library{"from_numpy": tensor.NumPy}[c.name])
	}
	o, ok := a.value.(*object)
	if !ok {
		c.mistyped(a, "a tensor")
	}
	c.enter(c.site.span, o, a.span)
	return o
}

func (c *call) tensors(name string) []ops.Array {
	a := c.arg(name)
	items := c.rest(name)
	if _, starred := a.value.(starArguments); !starred {
		items = c.iterate(a.span, a.value)
	}
	c.needSteps(int64(len(items)))
	list := make([]ops.Array, len(items))
	var first *object
	for i, item := range slices.Backward(items) {
		first = c.tensor(argument{item, a.span})
		list[i] = first.Array
	}
	c.enter(c.site.span, first, span{})
	return list
}

// format reads NumPy's order or PyTorch's memory_format, both known to builtins as order.
func (c *call) format(otherwise ops.Format) ops.Format {
	if !c.has("order") {
		return otherwise
	}
	a := c.arg("order")
	if c.isTorch() {
		format, ok := a.value.(ops.Format)
		if !ok {
			c.mistyped(a, "a memory format such as torch.channels_last")
		}
		return format
	}
	text, _ := a.value.(string)
	text = strings.ToUpper(text)
	if len(text) != 1 || !strings.Contains("CFAK", text) {
		a.Fail("The order must be 'C', 'F', 'A' or 'K'.", "For PyTorch's arguments, set the library to torch.")
	}
	return ops.Format(text)
}

// copying reads NumPy's copy argument, where None means only if needed.
func (c *call) copying(otherwise ops.Copying) ops.Copying {
	switch {
	case c.arg("copy").value == nil:
		return otherwise
	case !c.has("copy"):
		return ops.IfNeeded
	case c.bool("copy", true):
		return ops.Always
	}
	return ops.Never
}

// pluggedDevices are those of PyTorch's backends that DLPack has no name for.
var pluggedDevices = strings.Fields("xla hpu npu mlu musa mtia ipu gcu spyre lazy privateuseone")

func (c *call) device(a argument) dlpack.Device {
	switch v := a.value.(type) {
	case dlpack.Device:
		return v
	case opaque: // as f"cuda:{rank}" is
		return c.device(argument{c.newUnknown(a.span, "device"), a.span})
	case *unknown:
		if c.guessFlag(v.path+".cuda", "whether `"+v.path+"` is a GPU") {
			return dlpack.Device{Type: dlpack.CUDA}
		}
		return ops.CPU
	case int64:
		return c.device(argument{"cuda:" + prose.Join([]int64{v}, ""), a.span})
	case string:
		if kind, _, _ := strings.Cut(v, ":"); slices.Contains(pluggedDevices, kind) {
			v = "ext_dev" + v[len(kind):]
		}
		device, err := dlpack.ParseDevice(v)
		a.check(err)
		if !c.isTorch() && device != ops.CPU {
			a.Fail("NumPy's only device is 'cpu'.", "Use PyTorch for a tensor on another device.")
		}
		return device
	}
	c.mistyped(a, "a device such as 'cuda'")
	return dlpack.Device{}
}

// check marks the argument with another package's error.
func (a argument) check(err error) {
	if bad, ok := errors.AsType[*layoutcore.Error](err); ok {
		a.Fail(bad.Message, bad.Hint)
	}
}

// pythonTypes are the builtins that stand for a dtype.
var pythonTypes = []string{"int", "float", "bool", "complex", "object"}

func (c *call) dtype(a argument) dtype {
	spelling, isText := a.value.(string)
	switch v := a.value.(type) {
	case *unknown:
		c.skip(a.span, prose.Quote(v.path)+" is not defined in the code, and is taken for float32.")
		return dtype{DType: ops.DTypeNamed("float32"), library: c.library}
	case dtype:
		if v.library == c.library {
			return v
		}
		a.Fail(c.name+" needs a dtype of its own library.", "Use torch.float32 and its kin with PyTorch, and np.float32 with NumPy.")
	case function:
		if slices.Contains(pythonTypes, v.name) && v.library == "" {
			parsed, _ := layoutcore.NumPy.ParseDType(v.name)
			return dtype{DType: parsed, library: c.library}
		}
	case *sequence:
		if !c.isTorch() && v.kind == listKind {
			return c.recordType(a)
		}
	case *dict:
		if !c.isTorch() {
			a.Fail("A dtype given as a dict is not supported.", "List its fields, as in [('a', 'i4'), ('b', 'f8')], or write 'V12' for an item of 12 bytes.")
		}
	}
	if _, isExtent := a.value.(int64); isExtent && c.has("shape") {
		a.Fail(c.name+" needs a dtype here, not an integer.", "Put the extents in a tuple, as in np."+c.name+"((4, 3)).")
	}
	if !isText || c.isTorch() {
		c.mistyped(a, "a dtype")
	}
	if strings.Contains(spelling, ",") && !strings.Contains(spelling, "(") {
		return c.recordType(argument{c.numberedFields(spelling), a.span})
	}
	parsed, err := layoutcore.NumPy.ParseDType(spelling)
	a.check(err)
	if !isNumPySpelling(spelling) {
		a.Fail("NumPy does not understand the dtype "+prose.Quote(spelling)+".", "Write '"+parsed.String()+"'.")
	}
	return dtype{DType: parsed, library: c.library}
}

// isNumPySpelling tells NumPy's own names and codes from the others that its dialect reads, such as i16 for int16.
func isNumPySpelling(spelling string) bool {
	_, err := layoutcore.NumPy.ParseDType("=" + strings.TrimLeft(spelling, "<>=|"))
	return err == nil || slices.Contains(dtypes.NumPyMembers, spelling) || slices.Contains(pythonTypes, spelling)
}

const maxFields = 1000

// numberedFields turns 'f4,i4' into the list that it is short for, with the fields f0 and f1.
func (c *call) numberedFields(spelling string) *sequence {
	var fields []value
	for i, part := range strings.Split(strings.TrimSuffix(spelling, ","), ",") {
		fields = append(fields, c.sequence(tupleKind, []value{"f" + strconv.Itoa(i), strings.TrimSpace(part)}))
	}
	return c.sequence(listKind, fields)
}

// recordType reads a list of fields, such as [('xyz', 'f4', 3), ('rgb', 'u1', 3)].
func (c *call) recordType(a argument) dtype {
	var m checked.Math
	var fields []tensor.Field
	size, widest, aligned := int64(0), int64(1), c.bool("align", false)
	pad := func(alignment int64) { size = m.Add(size, (alignment-size%alignment)%alignment) }
	for _, item := range c.iterate(a.span, a.value) {
		parts := c.iterate(a.span, item)
		if len(parts) < 2 || len(parts) > 3 || isList(parts[1]) {
			a.Fail("A field is written (name, dtype) or (name, dtype, shape), and records do not nest here.", "Write it as ('xyz', 'f4', 3).")
		}
		name, _ := parts[0].(string)
		inner := c.dtype(argument{parts[1], a.span})
		field := tensor.Field{Name: name, DType: inner.DType}
		if len(parts) == 3 {
			field.Shape = c.intsOf(argument{parts[2], a.span})
		}
		if inner.fields != nil || slices.ContainsFunc(field.Shape, func(extent int64) bool { return extent < 0 }) {
			a.Fail("A field cannot be a record or have a negative extent.", "Write it as ('xyz', 'f4', 3).")
		}
		if aligned {
			pad(inner.Alignment())
			widest = max(widest, inner.Alignment())
		}
		field.Offset, size = size, ops.Exact(&m, m.Add(size, m.Mul(inner.Size(), m.Product(field.Shape))))
		fields = append(fields, field)
		if len(fields) > maxFields {
			a.Fail("The record has more fields than the limit of "+prose.Grouped(maxFields)+".", "Join those that do not matter into one, such as ('rest', 'V64').")
		}
	}
	pad(widest)
	void, err := layoutcore.NumPy.ParseDType("V" + prose.Join([]int64{size}, ""))
	a.check(err)
	return dtype{void, fields, c.library}
}

// options reads dtype, device and order, over the given defaults.
func (c *call) options(o ops.Options) ops.Options {
	o.Library = c.library
	if o.Device == (dlpack.Device{}) {
		o.Device = ops.CPU
	}
	if c.onGPU {
		o.Device = dlpack.Device{Type: dlpack.CUDA}
	}
	if c.has("dtype") {
		d := c.dtype(c.arg("dtype"))
		o.DType, o.Fields = d.DType, d.fields
	}
	if c.has("device") {
		o.Device = c.device(c.arg("device"))
	}
	o.Format = c.format(o.Format)
	return o
}
