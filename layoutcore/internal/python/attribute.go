package python

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/suggest"
)

// realMembers lists what each library has, of which the builtins are a part. The recorder writes it.
//
//go:embed members.txt
var realMembers string

// realNames returns those of a module, or of a library's tensors if a dot comes first. It is nil if they are not listed.
func realNames(owner string) []string {
	for line := range strings.Lines(realMembers) {
		if names, ok := strings.CutPrefix(line, owner+" "); ok {
			return strings.Fields(names)
		}
	}
	return nil
}

// reallyHas reports whether the real library has a name, or may have it.
func reallyHas(owner, name string) bool {
	names := realNames(owner)
	return names == nil || strings.HasPrefix(name, "_") || slices.Contains(names, name)
}

func (s *Interpreter) attribute(at span, v value, n *syntax.Attribute) value {
	name := span{Start: max(n.End-len(n.Name), n.Start), End: n.End}
	switch v := v.(type) {
	case module:
		return s.moduleAttribute(at, v, name, n.Name)
	case *object:
		if n.Name == "data" && !v.IsTorch() { // a memoryview, with the same layout
			return capsule{v}
		}
		return s.tensorAttribute(at, v, name, n)
	case numpyScalar:
		return s.attribute(at, &object{Array: v.Array}, n)
	case *unknown:
		if v.foreign != "" && v.parts["."+n.Name] == nil {
			if helper := s.helperAt(v.foreign + "." + n.Name); helper != nil {
				return helper
			}
		}
		return s.unknownAttribute(at, v, n)
	case *instance:
		return s.attributeOf(at, v, n.Name)
	case superOf:
		return s.superAttribute(at, v, n.Name)
	case *class:
		if found := s.bindTo(at, v, v.find(n.Name)); found != nil {
			return found
		}
		switch n.Name {
		case "__name__":
			return v.name
		case "__annotations__":
			return s.texts(v.declared)
		}
		return s.newUnknown(at, v.name+"."+n.Name)
	case flags:
		return v.get(name, n.Name)
	case complex128:
		if n.Name == "real" {
			return real(v)
		}
		if n.Name == "imag" {
			return imag(v)
		}
	case dlpack.Device:
		if kind, _, _ := strings.Cut(v.String(), ":"); n.Name == "type" {
			return kind
		}
	case dtype:
		if n.Name == "itemsize" {
			return v.Size()
		}
		if n.Name == "is_floating_point" {
			return ops.IsFloating(v.DType)
		}
	case storage, *sequence, *dict, string:
		if found := s.containerAttribute(at, v, n.Name); found != nil {
			return found
		}
	case function:
		if slices.Contains([]string{"at", "accumulate", "reduce", "reduceat", "outer"}, n.Name) { // a ufunc's methods
			return s.newUnknown(at, "np."+v.name+"."+n.Name)
		}
	case *closure:
		if n.Name == "__name__" {
			return v.Name
		}
		return opaque{}
	case opaque, capsule:
		return opaque{}
	}
	name.Fail("Unknown attribute "+prose.Quote(n.Name)+" of "+describe(v)+".", "Only what bears on layouts is understood.")
	return nil
}

func (s *Interpreter) containerAttribute(at span, v value, name string) value {
	if q, ok := v.(*sequence); ok && slices.Contains(q.fields, name) {
		return q.items[slices.Index(q.fields, name)]
	}
	if b := members()["."][name]; b != nil {
		return function{builtin: b, name: name, receiver: v, receiverAt: at}
	}
	if helper, ok := s.hiddenName(strings.Replace(typeName(v), "tuple", "list", 1) + "_" + name).(*closure); ok {
		return boundMethod{helper, v}
	}
	return nil
}

func (s *Interpreter) moduleAttribute(at span, m module, nameAt span, name string) value {
	if m.member(name) == nil && m == m.onCPU() && !reallyHas(string(m), name) {
		hint := nearestHint(name, string(m))
		if members()["."+string(m)][name] != nil {
			hint = "Use it as a method: x." + name + "."
		}
		if m == "numpy" && slices.Contains([]string{"float", "int", "complex", "object", "str"}, name) {
			hint = "NumPy 1.24 removed it. Write plain " + name + "."
		}
		nameAt.Fail("Unknown name "+prose.Quote(name)+" in "+string(m)+".", hint)
	}
	return s.imported(at, s.source.excerpt(at), string(m)+"."+name)
}

func (s *Interpreter) tensorAttribute(at span, o *object, nameAt span, n *syntax.Attribute) value {
	owner, receiver := "."+string(o.Library), span{Start: at.Start, End: n.Start}
	b := members()[owner][n.Name]
	if o.packer != "" && n.Name == "numpy" {
		return function{builtin: members()["numpy"]["array"], name: "array", library: o.Library, receiver: o, receiverAt: receiver}
	}
	switch {
	case b != nil && b.form&property != 0:
		return s.invoke(at, function{builtin: b, name: n.Name, library: o.Library, receiver: o}, []argument{{o, receiver}}, nil)
	case b != nil:
		return function{builtin: b, name: n.Name, library: o.Library, receiver: o, receiverAt: receiver}
	case reallyHas(owner, n.Name), o.packer != "", s.NeedsTensor && len(s.Skipped) > 0, s.cameBack(o): // A stand-in may be another library's array.
		u := s.newUnknown(at, "."+n.Name)
		u.like = o
		return u
	}
	hint := nearestHint(n.Name, owner)
	if known, _ := memberNamed(n.Name); known {
		hint = "That is the other library's. Convert the tensor, or set the library."
		if own := counterparts[n.Name]; own != "" {
			hint = "Did you mean " + own + "? " + n.Name + " is the other library's."
		}
	}
	nameAt.Fail("Unknown method or attribute "+prose.Quote(n.Name)+" of "+describe(o)+".", hint)
	return nil
}

// cameBack reports whether a tensor is a view of a stand-in made after some call that is not followed.
func (s *Interpreter) cameBack(o *object) bool {
	call := slices.IndexFunc(s.Steps, func(step Step) bool { return step.HandsOver })
	return call >= 0 && slices.ContainsFunc(s.Steps[call:], func(step Step) bool { return step.StandsIn && step.Result.Allocation == s.allocation(o.Memory) })
}

// nearestHint is for a name that the real library lacks. It prefers one that is modelled.
func nearestHint(name, owner string) string {
	known := slices.Concat(slices.Sorted(maps.Keys(members()[owner])), module(owner).dtypeNames())
	if nearest := cmp.Or(suggest.Nearest(name, known), suggest.Nearest(name, realNames(owner))); nearest != "" {
		return "Did you mean " + nearest + "?"
	}
	return "The library has no such name."
}

// counterparts gives the other library's spelling of what people most often mix up.
var counterparts = map[string]string{
	"contiguous": "np.ascontiguousarray(x)", "clone": "x.copy()", "permute": "x.transpose(...)", "t": "x.T", "stride": "x.strides",
	"unsqueeze": "np.expand_dims(x, axis)", "expand": "np.broadcast_to(x, shape)", "flip": "np.flip(x, axis)",
	"copy": "x.clone()", "astype": "x.to(dtype)", "strides": "x.stride()", "flags": "x.is_contiguous()",
}
