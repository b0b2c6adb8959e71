package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// form says how a builtin is reached.
type form uint8

const (
	fn       form = 1 << iota // as np.name(a, ...)
	method                    // as a.name(...)
	property                  // as a.name
	// query marks one that only asks about a tensor, as a print does.
	query
	// numpyOnly marks one whose twins in CuPy and Numba are written otherwise, and may give other strides.
	numpyOnly
	// onVector marks one whose input most often has one axis, unless the call names an axis.
	onVector
	both = fn | method
)

// builtin is one function of a library.
type builtin struct {
	form form
	// signature is like Python's, as in "flip|reverse(a|input, /, axes|dims[], k?, *rest, copy)". Run
	// knows a parameter by its first name, and callers by those after a |, if there are any. ? marks
	// one that is optional, and [] one that must be a tuple or a list. Those before a / have no keyword.
	// *name takes the remaining positional arguments, and those after it or after a bare * are
	// optional keywords. **name takes any other keyword. The parameter a is the tensor that is operated on.
	signature string
	// run returns a value, or an ops.Array, ops.Pieces, ops.Write or inPlace to be recorded as steps.
	run func(c *call) any
}

// inPlace is a new layout for the tensor that was operated on.
type inPlace ops.Array

// argument is a value and where it was written.
type argument struct {
	value value
	span
}

// call is a builtin's invocation, with its arguments bound.
type call struct {
	*Interpreter
	function
	// a is the tensor operated on, if the builtin has one.
	a     *object
	bound []boundArgument
	// spare holds the keywords that a **name parameter took.
	spare []boundArgument
}

type boundArgument struct {
	name string
	argument
}

func (s *Interpreter) call(at span, callee value, n *syntax.Call) value {
	var positional []argument
	var keywords []boundArgument
	for _, given := range n.Arguments {
		switch {
		case given.Keyword == "**":
			keywords = append(keywords, s.keywordsOf(given.Span, s.eval(given.Value))...)
		case given.Keyword != "":
			keywords = append(keywords, boundArgument{given.Keyword, argument{s.eval(given.Value), given.Span}})
		case len(keywords) > 0 && s.source.excerpt(given.Span) == "...": // and so on
		case len(keywords) > 0 && !isStarred(given.Value):
			given.Fail("A positional argument follows a keyword.", "Put it before the keywords, or name it too.")
		default:
			for _, item := range s.items(given.Value) {
				positional = append(positional, argument{item, given.Span})
			}
		}
	}
	return s.callValue(at, callee, positional, keywords)
}

func (s *Interpreter) invoke(at span, f function, positional []argument, keywords []boundArgument) value {
	s.site = site{span: at}
	if s.inNumba && f.form&numpyOnly != 0 {
		at.Fail("Numba's "+f.name+" is not modelled.", "Print the strides of its result.")
	}
	c := &call{Interpreter: s, function: f}
	c.bindArguments(positional, keywords)
	sizes := c.askedSizes()
	c.stripArguments()
	if a := c.arg("a"); a.value != nil {
		switch u, isUnknown := a.value.(*unknown); {
		case isUnknown && f.form&onVector != 0 && !c.has("axis"):
			u.tensorShaped(c.library, s.vectorSizes(u))
		case isUnknown && f.name == "broadcast_to" && len(sizes) > 0 && s.hasOpenShape(u): // It must lack an axis, or nothing would be broadcast.
			u.tensorShaped(c.library, sizes[1:])
		}
		c.a = c.tensor(a)
		if f.form&query != 0 {
			s.site.input = c.a
		} else {
			s.enter(at, c.a, a.span)
		}
	}
	result := f.run(c)
	s.site.function, s.site.sizes, s.site.writtenSizes = f.name, sizes, c.writtenSizes(positional)
	s.site.packer = f.packer
	s.site.other, _ = settled(c.arg("other").value).(*object)
	s.site.positional, s.site.keywords = positional, keywords
	switch result := result.(type) {
	case ops.Array:
		if c.a != nil && c.a.Scalar && (c.receiver != nil || slices.Contains(delegating, c.name)) {
			result = result.AsScalar()
		}
		if f.packer != "" {
			result = c.in32Bits(result)
		}
		return s.made(result)
	case ops.Pieces:
		return s.pieces(result)
	case inPlace:
		return c.returned(s.altered(ops.Array(result)))
	case ops.Write:
		s.wrote(result)
		return c.returned(c.a)
	default:
		if result == (opaque{}) && f.name == "item" {
			return s.unknownNumber(at)
		}
		if c.a != nil && f.form&query != 0 {
			return c.rememberSizes(result)
		}
		return result
	}
}

// askedSizes returns the shape that the call asks for, with the names of its sizes.
func (c *call) askedSizes() (sizes []*size) {
	items := c.rest("shape")
	if len(items) == 1 {
		if q, ok := items[0].(*sequence); ok {
			items = q.items
		} else if u, ok := items[0].(*unknown); ok && u.asNumber == nil && u.namesShape() {
			items = c.iterate(c.site.span, u)
		}
	}
	for _, item := range items[:min(len(items), layoutcore.MaxRank)] {
		extent, ok := asSize(item)
		if !ok {
			return nil
		}
		sizes = append(sizes, extent)
	}
	return sizes
}

// writtenSizes returns the code of each argument of a method such as view, if each is one size.
func (c *call) writtenSizes(positional []argument) (written []string) {
	if c.receiver == nil || !slices.Contains(regroupings, c.name) || c.source.hidden {
		return nil
	}
	for _, given := range positional[1:] {
		if code := c.source.excerpt(given.span); !strings.HasPrefix(code, "*") {
			written = append(written, code)
		}
	}
	return written
}

// stripArguments readies the arguments for a library's function, which knows nothing of names and stand-ins.
func (c *call) stripArguments() {
	if c.library == "" {
		return
	}
	for i, given := range c.bound {
		if u, ok := given.value.(*unknown); ok && given.name == "of" && u.asNumber == nil {
			given.value = c.standInData(u)
		}
		c.bound[i].value = c.stripped(given.value, 0)
	}
}

// delegating are NumPy's functions that call a method, and so leave a scalar a scalar.
var delegating = []string{"transpose", "permute_dims", "moveaxis", "reshape", "squeeze", "astype"}

// returned is the result of a method that works in place: the tensor in PyTorch, and None in NumPy.
func (c *call) returned(o *object) value {
	if o.IsTorch() {
		return o
	}
	return none{}
}

func (c *call) set(name string, a argument) { c.bound = append(c.bound, boundArgument{name, a}) }

// arg returns an argument, whose value is nil if it was not given.
func (c *call) arg(name string) argument {
	for _, b := range c.bound {
		if b.name == name {
			return b.argument
		}
	}
	return argument{span: c.site.span}
}

// has reports whether an argument was given, and is not None.
func (c *call) has(name string) bool {
	v := c.arg(name).value
	_, isNone := v.(none)
	return v != nil && !isNone
}

// invokeIfModelled is invoke, but gives nil for a call in a script that the library takes and the model does not.
// A script asks about more than that call, whereas a lone expression is better served by the error.
func (s *Interpreter) invokeIfModelled(at span, f function, positional []argument, keywords []boundArgument) value {
	if f.library != "" && s.imports && !s.source.hidden {
		defer func() {
			raised := recover()
			fault, isFault := raised.(*layoutcore.Error)
			if raised != nil && (!isFault || !s.isBeyondModel(fault)) {
				panic(raised)
			}
		}()
	}
	return s.invoke(at, f, positional, keywords)
}

// isBeyondModel reports whether an error may be the model's and not the code's.
// A keyword that is no slip for a known one is likelier real than wrong, and a stand-in may be another library's array, with keywords of its own.
func (s *Interpreter) isBeyondModel(fault *layoutcore.Error) bool {
	if strings.HasPrefix(fault.Message, "Unknown keyword") {
		return !strings.HasPrefix(fault.Hint, "Did you mean") || s.NeedsTensor && len(s.Skipped) > 0
	}
	return strings.HasSuffix(fault.Message, " is not modelled.") || strings.HasSuffix(fault.Message, " is not supported.")
}

// isBeyond reports whether a call has a keyword that is real but not modelled: out, or one that NumPy's function may not share with a viewless one.
func (f function) isBeyond(positional []argument, keywords []boundArgument) bool {
	return f.packer != "" && f.name == "random" && len(positional) != 1 || slices.ContainsFunc(keywords, func(k boundArgument) bool {
		_, isTensor := k.value.(*object)
		writesOut := k.name == "out" && isTensor && f.library != "" && f.receiver == nil &&
			!slices.ContainsFunc(f.parameters(), func(p parameter) bool { return slices.Contains(p.keywords, "out") })
		return writesOut || f.packer != "" && !slices.Contains([]string{"dtype", "axis", "axes"}, k.name)
	})
}

// lacksNumPyInput reports whether a function that is modelled for NumPy's own arrays gets CuPy's, or a setting whose values matter more than its layout.
func (f function) lacksNumPyInput(positional []argument) bool {
	if f.form&numpyOnly == 0 || len(positional) == 0 {
		return false
	}
	switch input := settled(positional[0].value).(type) {
	case *object:
		return input.Device != ops.CPU
	case *unknown:
		return input.isSetting()
	}
	return false
}
