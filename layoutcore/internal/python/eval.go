package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

func (s *Interpreter) eval(n syntax.Expr) value {
	s.spend(1)
	s.evaluated++
	switch n := n.(type) {
	case *syntax.Literal:
		if n.Value == (syntax.UnreadString{}) {
			return opaque{}
		}
		if template, ok := n.Value.(syntax.Template); ok {
			s.followFields(n.Span)
			return fillIn(string(template), s.formatField)
		}
		return n.Value
	case *syntax.Name:
		return s.lookUp(n, false)
	case *syntax.Dict:
		return s.newDict(n)
	case *syntax.Function:
		return s.newClosure(n)
	case *syntax.Choice:
		if s.holds(n.Condition) {
			return s.eval(n.Yes)
		}
		return s.eval(n.No)
	case *syntax.Named:
		v := s.eval(n.Value)
		s.assign(n.Span, n.Target, v)
		return v
	case *syntax.Yield:
		return s.yield(n)
	case *syntax.Omitted:
		return s.omitted(n)
	case *syntax.Display:
		return s.display(n)
	case *syntax.Comprehension:
		var items []value
		s.comprehend(n, func(element syntax.Expr) { items = append(items, s.eval(element)) })
		return s.sequence(listKind, items)
	case *syntax.Slice:
		return s.slice(n)
	case *syntax.Unary:
		return s.unary(n.Span, n.Sign, s.eval(n.Operand))
	case *syntax.Chain:
		return s.chain(n)
	case *syntax.Postfix:
		return s.postfix(n.Atom, n.Trailers)
	}
	n.Where().Fail("A starred value cannot stand here.", "Put it among the items of a tuple or the arguments of a call.")
	return nil
}

func (s *Interpreter) chain(n *syntax.Chain) value {
	result := s.eval(n.First)
	left := result
	for i, operation := range n.Rest {
		at := span{Start: n.First.Where().Start, End: operation.End}
		switch compares := slices.Contains(syntax.Comparisons, operation.Sign); {
		case operation.Sign == "and" || operation.Sign == "or":
			if s.truth(n.Span, result) == (operation.Sign == "or") {
				return result
			}
			result = s.eval(operation.Operand)
		case compares && i > 0 && !s.truth(n.Span, result):
			return result
		case compares:
			right := s.eval(operation.Operand)
			result, left = s.binary(at, operation.Sign, left, right), right
		default:
			result = s.binary(at, operation.Sign, result, s.eval(operation.Operand))
		}
	}
	return result
}

func (s *Interpreter) omitted(n *syntax.Omitted) value {
	s.given = nil
	if s.latest == nil {
		s.NeedsTensor = true
		span{Start: n.Start, End: n.Start + 1}.Fail("There is no tensor for this to apply to.", "Give its shape, or make one first, as in torch.zeros(4, 3).")
	}
	return s.latest
}

func (s *Interpreter) display(n *syntax.Display) value {
	if !n.IsList {
		return s.sequence(tupleKind, s.items(n.Items...))
	}
	if len(n.Items) == 1 {
		if comprehension, ok := n.Items[0].(*syntax.Comprehension); ok {
			return s.eval(comprehension)
		}
	}
	return s.sequence(listKind, s.items(n.Items...))
}

// lookUp returns what a name means. isOwner is set if an attribute follows it, as one follows a module.
func (s *Interpreter) lookUp(n *syntax.Name, isOwner bool) value {
	v := settled(s.scope.find(n.Text))
	if v == nil {
		v = s.builtIn(n, isOwner)
	}
	if v == value(s.given) {
		s.given = nil
	}
	if v != nil {
		return v
	}
	if given := s.given; given != nil && s.function == nil {
		// The code may leave out even the dot, as in view(12).
		isCalled := strings.HasPrefix(s.source.Text[n.End:], "(")
		if b := members()["."+string(given.Library)][n.Text]; b != nil && b.form&method != 0 && isCalled && s.site.Start == n.Start {
			s.given = nil
			return function{builtin: b, name: n.Text, library: given.Library, receiver: given}
		}
	}
	if n.Text == "_" && s.latest != nil { // A prompt names its last value so.
		return s.latest
	}
	if s.undefined.values[n.Text] == nil {
		s.undefined.set(n.Text, s.newUnknown(n.Span, n.Text))
	}
	return settled(s.undefined.values[n.Text])
}

// builtIn returns what a name means without a definition or an import, or nil.
func (s *Interpreter) builtIn(n *syntax.Name, isOwner bool) value {
	if s.source.hidden && hiddenDefinitions()[n.Text] != nil {
		return s.hiddenName(n.Text)
	}
	if b := hiddenBuiltins[n.Text]; b != nil && s.source.hidden {
		return function{builtin: b, name: n.Text}
	}
	if n.Text == "array" && len(s.starred) == 0 && strings.HasPrefix(s.source.Text[n.End:], "([") { // The session began with "from numpy import *".
		s.starred = []module{"numpy"}
	}
	for _, m := range s.starred {
		if v := m.member(n.Text); v != nil && !s.source.hidden {
			return v
		}
	}
	switch {
	case slices.Contains(globalHelpers, n.Text):
		return s.hiddenName(n.Text)
	case isOwner && usualModules[n.Text] != "":
		return usualModules[n.Text]
	case isOwner && foreignModules[n.Text] != "":
		return s.imported(n.Span, n.Text, foreignModules[n.Text])
	}
	return predefined(n.Text)
}

// items evaluates the items of a display, and spreads the starred ones.
func (s *Interpreter) items(nodes ...syntax.Expr) []value {
	items := make([]value, 0, len(nodes))
	for _, n := range nodes {
		if starred, ok := n.(*syntax.Starred); ok {
			items = append(items, s.iterate(starred.Span, s.eval(starred.Value))...)
		} else {
			items = append(items, s.eval(n))
		}
	}
	return items
}

func (s *Interpreter) pieces(p ops.Pieces) *sequence {
	s.needSteps(p.Count)
	items := make([]value, p.Count)
	for i := range items {
		items[i] = s.made(p.At(int64(i)))
	}
	return s.sequence(tupleKind, items)
}

// postfix evaluates an atom and its attributes, calls and indices.
//
// A step shows its receiver only while that is a plain name, so that a long chain is not repeated in each.
func (s *Interpreter) postfix(atom syntax.Expr, trailers []syntax.Trailer) value {
	var v value
	name, named := atom.(*syntax.Name)
	if named {
		v = s.lookUp(name, strings.HasPrefix(s.source.Text[name.End:], "."))
	} else {
		v = s.eval(atom)
	}
	shown := atom.Where()
	for _, n := range trailers {
		if !named {
			shown.Start, named = n.Where().Start, true
		}
		shown.End = n.Where().End
		steps := len(s.Steps)
		switch n := n.(type) {
		case *syntax.Attribute:
			v = settled(s.attribute(shown, v, n))
		case *syntax.Index:
			subscript := s.eval(n.Subscript)
			steps = len(s.Steps)
			v = settled(s.index(shown, v, n, subscript))
		case *syntax.Call:
			v = settled(s.call(shown, v, n))
		}
		// An attribute such as self.weight is still a plain name.
		if _, isTensor := v.(*object); isTensor && !isAttribute(n) || len(s.Steps) > steps && s.Steps[len(s.Steps)-1].Kind != New {
			named = false
		}
	}
	return v
}

func isAttribute(n syntax.Trailer) bool {
	_, ok := n.(*syntax.Attribute)
	return ok
}

func (s *Interpreter) index(at span, v value, n *syntax.Index, subscript value) value {
	switch v := v.(type) {
	case *object:
		if hasLabels(subscript) && v.Fields == nil && s.standInUnder(v) != nil { // So it was no tensor after all, but a table or a dict of them.
			s.skip(at, "An index with labels is not followed.")
			return s.newUnknown(at, s.source.excerpt(at))
		}
		s.enter(at, v, span{Start: at.Start, End: n.Start})
		if name, ok := subscript.(string); ok {
			return s.made(v.Field(name))
		}
		subscripts := s.subscripts(v, subscript)
		view := v.Index(subscripts)
		s.checkCuts(v, subscripts)
		return s.made(view)
	case *unknown:
		return s.unknownItem(at, v, n, subscript)
	case *dict:
		return s.lookUpKey(at, v, subscript)
	case string:
		return joined(s.iterate(at, s.index(at, s.sequence(listKind, letters(v)), n, subscript)), "")
	case function, *closure, *class: // a generic type, as list[int]
		if kernel, ok := v.(*closure); ok && !kernel.source.hidden { // or a launch, as f[grid]
			s.wasRun[kernel.Function] = true
			return s.compiled(kernel, "kernel")
		}
		return v
	case flags:
		name, _ := subscript.(string)
		return v.get(n.Span, name)
	case *sequence:
		refuseLooseSlice(subscript)
		slice, ok := subscript.(ops.Slice)
		if !ok {
			return v.items[s.position(n.Span, v, subscript)]
		}
		if slice.Step != nil && *slice.Step == 0 {
			n.Fail("The step of a slice cannot be 0.", "Leave it out for a step of 1.")
		}
		start, step, count := slice.Resolve(int64(len(v.items)))
		items := make([]value, count)
		for i := range count {
			items[i] = v.items[start+i*step]
		}
		return s.sequence(v.kind, items)
	case opaque, capsule:
		return opaque{}
	}
	if item := s.special(at, v, "__getitem__", subscript); item != nil {
		return item
	}
	n.Fail("This indexes "+describe(v)+".", "Only a tensor, a tuple or a list can be indexed. Call a function with round brackets.")
	return nil
}

func (s *Interpreter) position(at span, q *sequence, subscript value) int64 {
	position, ok := asInt(subscript)
	length := int64(len(q.items))
	if !ok || position < -length || position >= length {
		at.Fail("The index is out of range for "+describe(q)+" of "+prose.Count(length, "item")+".", "Use an integer, counting from 0.")
	}
	return (position + length) % length
}

// subscripts converts what stands between the brackets of a tensor's index.
func (s *Interpreter) subscripts(o *object, v value) []ops.Subscript {
	items := []value{v}
	if q, ok := v.(*sequence); ok && (q.kind != listKind || o.IsTorch() && slices.ContainsFunc(q.items, isSlice)) {
		items = q.items
	} else if ok && o.IsTorch() && slices.ContainsFunc(q.items, func(item value) bool { return !isNumber(plainKnown(item)) }) {
		s.site.Fail("PyTorch may read a nested list in an index as a tuple.", "Write a tuple, or torch.tensor([...]), to say which is meant.")
	}
	s.spend(int64(len(items)))
	subscripts := make([]ops.Subscript, len(items))
	for i, item := range items {
		if u, ok := item.(*unknown); ok {
			item = u.asIndex()
		}
		refuseLooseSlice(item)
		switch item := plainKnown(item).(type) {
		case int64, ops.Slice, ops.Ellipsis:
			subscripts[i] = item
		case none:
			subscripts[i] = ops.NewAxis{}
		case *object:
			subscripts[i] = s.tensorSubscript(item)
		case *sequence:
			if slices.ContainsFunc(item.items, isSlice) && !o.IsTorch() {
				ops.Refuse("NumPy no longer reads a list of slices as a tuple. Wrap it in `tuple(...)`.")
			}
			options := ops.Options{Library: o.Library}
			if len(item.items) == 0 {
				options.DType = ops.DTypeNamed("int64")
			}
			subscripts[i] = s.literalArray(item, options)
		default:
			s.site.Fail("An index cannot be "+describe(item)+".", "Use integers, slices, None, ... or a list of integers. Divide with // rather than /.")
		}
	}
	return subscripts
}
