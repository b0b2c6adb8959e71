package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// maxDepth bounds the calls that are under way at once.
const maxDepth = 60

// closure is a function of the code's own, with what it sees.
type closure struct {
	*syntax.Function
	source   *Source
	outer    *scope
	defaults []value
	// binding is staticmethod, classmethod or property, if a decorator says so.
	binding string
	// class is where it was defined, for super().
	class  *class
	noGrad bool
}

// boundMethod is a closure with its first argument.
type boundMethod struct {
	*closure
	self value
}

// frame is the state of the top level, or of one call.
type frame struct {
	source *Source
	// scope is the innermost that is in force.
	scope    *scope
	function *closure
	depth    int
	// constructing counts the constructors that are under way.
	constructing int
	// caller is the user's own code that is under way, while source is hidden.
	caller   *Source
	callSite span
	// silent is set while hidden code makes its parameters, which are no steps.
	silent bool
	// suspended lists the tensors whose requires_grad is off for now. It is nil outside no_grad.
	suspended *[]*object
	yielded   *[]value
}

// written returns the user's own code that a span of the running source stands for.
func (f frame) written(at span) (*Source, span) {
	if f.source.hidden {
		return f.caller, f.callSite
	}
	return f.source, at
}

func (s *Interpreter) newClosure(n *syntax.Function) *closure {
	f := &closure{Function: n, source: s.source, outer: s.scope, defaults: make([]value, len(n.Parameters))}
	if s.scope.class != nil { // A method does not see the names of its class.
		f.class, f.outer = s.scope.class, s.scope.outer
	}
	for i, parameter := range n.Parameters {
		if parameter.Default != nil {
			f.defaults[i] = s.eval(parameter.Default)
		}
	}
	return f
}

func (s *Interpreter) define(n *syntax.Function) {
	f := s.newClosure(n)
	var defined value = f
	if s.exportsToPythran(n.Name) {
		defined = s.compiled(f, "kernel")
	}
	for _, decorator := range slices.Backward(n.Decorators) {
		written := s.source.excerpt(decorator.Where())
		name, _, _ := strings.Cut(written, "(")
		switch own, isOwn := s.scope.find(name).(*closure); {
		case name == "staticmethod", name == "classmethod":
			f.binding = name
		case name == "property", strings.HasSuffix(name, "cached_property"):
			f.binding = "property"
		case strings.HasSuffix(name, ".setter"):
			return
		case strings.HasSuffix(name, "no_grad"), strings.HasSuffix(name, "inference_mode"):
			f.noGrad = true
		case isOwn && own.Name == name:
			defined = s.callValue(decorator.Where(), s.eval(decorator), []argument{{defined, n.Span}}, nil)
		case s.compiler(name) == "numba" && strings.Contains(written, "::1"): // The signature takes less than Numba does.
			defined = s.compiled(f, "kernel")
		case s.compiler(name) != "":
			defined = s.compiled(f, s.compiler(name))
		}
	}
	s.bind(n.Name, defined)
	s.noteDefinition(n.Name, n.Span, defined)
}

// callValue calls whatever can be called.
func (s *Interpreter) callValue(at span, callee value, positional []argument, keywords []boundArgument) value {
	withFirst := func(first value) []argument { return slices.Concat([]argument{{first, at}}, positional) }
	switch callee := callee.(type) {
	case function:
		isBeyond := callee.isBeyond(positional, keywords)
		if callee.receiver != nil {
			positional = slices.Concat([]argument{{callee.receiver, callee.receiverAt}}, positional)
		}
		if !isBeyond && !callee.lacksNumPyInput(positional) {
			if result := s.invokeIfModelled(at, callee, positional, keywords); result != nil {
				return result
			}
		}
		name, _, _ := strings.Cut(s.source.excerpt(at), "(")
		u := s.newUnknown(at, name)
		u.foreign = name
		return s.callUnknown(at, u, positional, keywords)
	case dtype:
		return s.invoke(at, function{builtin: &builtin{method, "scalar(dtype, of, /)", callDType}, name: callee.Name(), receiver: callee}, withFirst(callee), keywords)
	case *closure:
		return s.callClosure(at, callee, positional, keywords)
	case boundMethod:
		return s.callClosure(at, callee.closure, withFirst(callee.self), keywords)
	case *class:
		if maker, ok := callee.find("__new__").(*closure); ok && maker.source.hidden {
			return s.callValue(at, maker, withFirst(callee), keywords)
		}
		return s.instantiate(at, callee, positional, keywords)
	case *instance:
		return s.callValue(at, s.callable(at, callee), positional, keywords)
	case *unknown:
		return s.callUnknown(at, callee, positional, keywords)
	case opaque:
		return s.callUnknown(at, s.newUnknown(at, "function"), positional, keywords)
	}
	at.Fail("This calls "+describe(callee)+", which is no function.", "Leave out the round brackets, or put a comma before them.")
	return nil
}

// callWith calls with arguments that were not written anywhere.
func (s *Interpreter) callWith(at span, callee value, values ...value) value {
	positional := make([]argument, len(values))
	for i, v := range values {
		positional[i] = argument{v, at}
	}
	return s.callValue(at, callee, positional, nil)
}

func (s *Interpreter) callClosure(at span, f *closure, positional []argument, keywords []boundArgument) value {
	s.takeTurn(at)
	if s.depth >= maxDepth {
		at.Fail("The calls go deeper than the limit of "+strconv.Itoa(maxDepth)+".", "Check that the recursion ends.")
	}
	s.site = site{span: at}
	arguments := s.matchArguments(at, f, positional, keywords)
	caller := s.frame
	s.caller, s.callSite = s.written(at)
	s.source, s.scope, s.function, s.depth = f.source, newScope(f.outer), f, s.depth+1
	s.silent = f.source.hidden && f.Name == "__init__" || s.silent && f.source.hidden
	if f.Name == "__init__" {
		s.constructing++
	}
	s.yielded = &[]value{}
	s.wasRun[f.Function] = true
	for i, parameter := range f.Parameters {
		s.bind(parameter.Name, s.named(parameter.Name, arguments[i]))
	}
	var result value = none{}
	run := func() {
		if s.runBlock(f.Body) == "return" {
			result = s.returned
		}
	}
	if f.noGrad {
		s.withoutGrad(run)
	} else {
		run()
	}
	if f.Yields {
		result = s.sequence(listKind, *s.yielded)
	}
	s.frame, s.site = caller, site{span: at}
	return result
}

// matchArguments returns a value for each parameter.
func (s *Interpreter) matchArguments(at span, f *closure, positional []argument, keywords []boundArgument) []value {
	values, spare := make([]value, len(f.Parameters)), -1
	for i, parameter := range f.Parameters {
		switch {
		case parameter.Stars == "*":
			values[i], positional = s.sequence(tupleKind, gather(at, positional).value.(starArguments)), nil
		case parameter.Stars == "**":
			values[i], spare = new(dict), i
		case !parameter.KeywordOnly && len(positional) > 0:
			values[i], positional = positional[0].value, positional[1:]
		}
	}
	if len(positional) > 0 {
		positional[0].Fail(f.title()+" takes no more arguments here.", "Check the call against its definition.")
	}
	for _, keyword := range keywords {
		switch i := slices.IndexFunc(f.Parameters, func(p syntax.Parameter) bool { return p.Name == keyword.name && p.Stars == "" }); {
		case i >= 0 && values[i] != nil:
			keyword.Fail("The argument "+keyword.name+" of "+f.title()+" is given twice.", "Check the call against its definition.")
		case i >= 0:
			values[i] = keyword.value
		case spare >= 0:
			s.store(values[spare].(*dict), keyword.name, keyword.value)
		default:
			keyword.Fail("Unknown keyword "+prose.Quote(keyword.name)+" for "+f.title()+".", "Check the call against its definition.")
		}
	}
	for i, parameter := range f.Parameters {
		if values[i] == nil {
			values[i] = f.defaults[i]
		}
		if values[i] == nil {
			at.Fail(f.title()+" needs the argument "+parameter.Name+".", "Check the call against its definition.")
		}
	}
	return values
}

// title is the name that a caller knows the function by.
func (f *closure) title() string {
	if f.class != nil && (f.Name == "__init__" || f.Name == "forward") {
		return f.class.name
	}
	return f.Name
}

func (s *Interpreter) yield(n *syntax.Yield) value {
	if s.function == nil {
		n.Fail("A yield stands outside any function.", "Paste the whole function, or leave the word out.")
	}
	items := []value{s.eval(n.Value)}
	if n.Each {
		items = s.iterate(n.Span, items[0])
	}
	*s.yielded = append(*s.yielded, items...)
	return none{}
}
