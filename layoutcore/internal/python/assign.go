package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

func (s *Interpreter) assignAll(n *syntax.Assign) {
	v := settled(s.eval(n.Value))
	name, toName := n.Targets[0].(*syntax.Name)
	if toName && n.Annotated {
		s.declare(name.Text)
	}
	if o, ok := v.(*object); ok && toName && len(s.Steps) > 0 {
		if s.function == nil {
			s.revisit(n.Span, o)
		}
		// Once a sum has a name, the subject is the sum rather than its operands.
		if step := &s.Steps[len(s.Steps)-1]; step.made == o {
			step.Pair = nil
		}
	}
	if toName && s.Repeated == "" && !s.source.hidden && repeatsTensor(v) {
		s.Repeated = s.source.place(n.Span)
	}
	for _, target := range n.Targets {
		s.assign(n.Span, target, v)
	}
}

func (s *Interpreter) assign(statement span, target syntax.Expr, v value) {
	switch target := target.(type) {
	case *syntax.Name:
		if slices.Contains([]string{"None", "True", "False"}, target.Text) {
			target.Fail("A constant cannot be assigned to.", "Choose another name.")
		}
		s.bind(target.Text, s.named(target.Text, v))
	case *syntax.Display:
		s.unpack(statement, target, v)
	case *syntax.Postfix:
		switch last := target.Last().(type) {
		case *syntax.Attribute:
			s.setAttribute(statement, s.owner(target), last, v)
		case *syntax.Index:
			s.setItem(statement, s.owner(target), last, s.eval(last.Subscript), v)
		default:
			target.Fail("A call cannot be assigned to.", "Assign to a name, or to an index of a tensor.")
		}
	default:
		target.Where().Fail("This cannot be assigned to.", "Assign to a name, or to an index of a tensor.")
	}
}

// owner evaluates a target up to its last attribute or index.
func (s *Interpreter) owner(target *syntax.Postfix) value {
	return s.postfix(target.Atom, target.Trailers[:len(target.Trailers)-1])
}

func isStarred(n syntax.Expr) bool {
	_, ok := n.(*syntax.Starred)
	return ok
}

func (s *Interpreter) unpack(statement span, target *syntax.Display, v value) {
	var items []value
	targets := target.Items
	if u, ok := settled(v).(*unknown); ok {
		items = u.items(int64(len(targets)))
	} else {
		items = s.iterate(statement, settled(v))
	}
	if star := slices.IndexFunc(targets, isStarred); star >= 0 && len(items) >= len(targets)-1 {
		end := len(items) - (len(targets) - 1 - star)
		items = slices.Concat(items[:star], []value{s.sequence(listKind, items[star:end:end])}, items[end:])
		targets = slices.Clone(targets)
		targets[star] = targets[star].(*syntax.Starred).Value
	}
	if len(items) != len(targets) {
		if q, ok := v.(*sequence); ok && len(items) > 0 && typeName(q.items[0]) == "int" { // a shape
			s.wantedRank = int64(len(targets))
		} else {
			s.refusedSizes = [2]int64{int64(len(items)), int64(len(targets))}
		}
		target.Fail("This has "+prose.Count(int64(len(items)), "value")+" to unpack into "+prose.Count(int64(len(targets)), "name")+".",
			"Give one name for each value.")
	}
	for i, item := range items {
		s.assign(statement, targets[i], item)
	}
}

func (s *Interpreter) setItem(statement span, owner value, at *syntax.Index, subscript, v value) {
	// What another library made, such as a dataset on disk, copies with its own code.
	if u, ok := owner.(*unknown); ok && u.like == nil && strings.Contains(u.path, "()") && firstUnusual([]value{v}) != nil {
		s.skip(statement, prose.Quote(u.path)+" is not defined in the code, or is not modelled.")
		s.handOver(statement, firstUnusual([]value{v}), u.path+"[]", "")
		return
	}
	if u, ok := owner.(*unknown); ok && u.mayBeTensor() && (u.isTensor() || s.given != nil) {
		owner = u.tensor("")
	}
	switch owner := owner.(type) {
	case *unknown:
		s.skip(statement, prose.Quote(owner.path)+" is not defined in the code.")
	case *dict:
		s.store(owner, subscript, v)
	case *object:
		s.enter(statement, owner, span{})
		target := owner.Array
		if name, ok := subscript.(string); ok {
			target, subscript = target.Field(name), ops.Ellipsis{}
		}
		s.wrote(target.Assign(s.subscripts(owner, subscript), s.stored(owner, v)))
	case flags:
		name, _ := subscript.(string)
		s.setAttribute(statement, owner, &syntax.Attribute{Span: at.Span, Name: strings.ToLower(name)}, v)
	case *sequence:
		if owner.kind != listKind {
			statement.Fail("An item of "+describe(owner)+" cannot be assigned to.", "Make it a list first.")
		}
		refuseLooseSlice(subscript)
		if slice, ok := subscript.(ops.Slice); ok && slice.Step == nil {
			start, _, count := slice.Resolve(int64(len(owner.items)))
			start = min(max(start, 0), int64(len(owner.items)))
			*owner = *s.sequence(listKind, slices.Concat(owner.items[:start], s.iterate(statement, v), owner.items[start+count:]))
			return
		}
		owner.items[s.position(at.Span, owner, subscript)] = s.sequence(listKind, []value{v}).items[0]
	default:
		if s.special(statement, owner, "__setitem__", subscript, v) == nil {
			at.Fail("An item of "+describe(owner)+" cannot be assigned to.", "Assign to an index of a tensor.")
		}
	}
}

func (s *Interpreter) setAttribute(statement span, owner value, at *syntax.Attribute, v value) {
	switch owner := owner.(type) {
	case *instance:
		owner.attributes.set(at.Name, s.named("self."+at.Name, v))
		return
	case *class:
		owner.attributes.set(at.Name, v)
		return
	case *unknown:
		owner.setPart("."+at.Name, s.named(owner.path+"."+at.Name, v))
		return
	}
	c := &call{Interpreter: s, function: function{builtin: &builtin{signature: "(value)"}, name: at.Name}}
	c.set(at.Name, argument{v, statement})
	o, isTensor := owner.(*object)
	if f, ok := owner.(flags); ok && at.Name == "writeable" {
		s.enter(statement, f.of, span{})
		s.altered(f.of.SetWriteable(c.bool(at.Name, true)))
		return
	}
	if isTensor {
		s.enter(statement, o, span{})
	}
	switch {
	case isTensor && at.Name == "shape" && !o.IsTorch() && !o.Scalar:
		s.altered(o.Reshape(c.ints(at.Name), ops.C, ops.Never))
	case isTensor && (at.Name == "real" || at.Name == "imag") && !o.Scalar:
		s.setItem(statement, s.attribute(statement, o, at), &syntax.Index{Span: at.Span}, ops.Ellipsis{}, v)
	case isTensor && at.Name == "flat" && !o.IsTorch() && !o.Scalar: // It repeats the values as far as it needs, so any shape will do.
		s.setItem(statement, o, &syntax.Index{Span: at.Span}, ops.Ellipsis{}, opaque{})
	case isTensor && at.Name == "strides" && !o.IsTorch() && !o.Scalar:
		s.altered(o.SetStrides(c.ints(at.Name)))
	case isTensor && at.Name == "dtype" && !o.IsTorch() && !o.Scalar:
		c.a, c.library = o, o.Library
		s.altered(reinterpret(c, c.arg(at.Name)).(ops.Array))
	case isTensor && at.Name == "grad" && typeName(v) == "Tensor":
		s.skip(statement, "Gradients are not followed.")
		s.handOver(statement, v.(*object), ".grad", "")
	case isTensor && at.Name == "requires_grad" && o.IsTorch():
		s.altered(o.SetGrad(c.bool(at.Name, true)))
	case isTensor && at.Name == "data" && typeName(v) == "Tensor":
		s.altered(v.(*object).Alias())
	case isTensor && o.IsTorch() && !reallyHas(".torch", at.Name), !isTensor: // a tag, or a setting
	default:
		at.Fail("Assigning to "+prose.Quote(at.Name)+" is not supported.", "Make a new view with reshape, view or as_strided instead.")
	}
}

// altered records a change to the layout of the site's input, which every name for it sees.
func (s *Interpreter) altered(a ops.Array) *object {
	s.site.input.axes = s.followAxes(a)
	s.site.input.Array = a
	s.record(View, s.site.input)
	return s.site.input
}

// update runs an augmented assignment, which writes to a tensor in place.
func (s *Interpreter) update(n *syntax.Update) {
	var owner, subscript, current value
	var last *syntax.Index
	target, isPostfix := n.Target.(*syntax.Postfix)
	if isPostfix {
		last, _ = target.Last().(*syntax.Index)
	}
	if last != nil {
		owner, subscript = s.owner(target), s.eval(last.Subscript)
		current = s.index(target.Span, owner, last, subscript)
	} else {
		current = s.eval(n.Target)
	}
	current, operand := s.settleOperands(n.Sign, current, s.eval(n.Value))
	o, isTensor := current.(*object)
	whole, indexed := owner.(*object)
	switch {
	case isTensor && !o.Scalar && n.Sign != "@":
		s.enter(n.Span, o, span{})
		w := o.Update(ops.Operator(n.Sign), s.operand(o, operand))
		if indexed && whole.Memory == o.Memory {
			s.enter(n.Span, whole, span{})
			s.site.before.Memory = s.Steps[len(s.Steps)-1].Result.Memory
		}
		s.wrote(w)
		if other, ok := operand.(*object); ok && !s.silent {
			s.Steps[len(s.Steps)-1].Operand = s.state(other)
		}
		if last == nil || indexed && whole.Memory == o.Memory {
			return
		}
	case n.Sign == "+" && isList(current):
		s.callWith(n.Span, s.attribute(n.Span, current, &syntax.Attribute{Span: n.Span, Name: "extend"}), operand)
	case n.Sign == "@" && isTensor && !o.IsTorch():
		n.Fail("This "+n.Sign+"= is not supported.", "Write it out as a = a "+n.Sign+" b.")
	default:
		current = s.binary(n.Span, n.Sign, current, operand)
	}
	if last != nil {
		s.setItem(n.Span, owner, last, subscript, current)
	} else {
		s.assign(n.Span, n.Target, current)
	}
}
