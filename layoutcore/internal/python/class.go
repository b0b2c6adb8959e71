package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// class is a class of the code's own, or one of PyTorch's layers.
type class struct {
	name       string
	bases      []*class
	attributes *scope
	// declared lists the names that are annotated in its body, which a dataclass takes as arguments.
	declared []string
}

type instance struct {
	class      *class
	attributes *scope
}

// superOf is super(): self, with the search for an attribute starting past a class.
type superOf struct {
	self value
	past *class
}

// lineage lists a class and its bases in the order of search. A base that two share comes after both.
func (c *class) lineage() []*class {
	order := []*class{c}
	for _, base := range c.bases {
		order = slices.DeleteFunc(order, func(earlier *class) bool { return slices.Contains(base.bases, earlier) })
		order = append(order, base)
	}
	return order
}

func findIn(classes []*class, name string) value {
	for _, c := range classes {
		if v := c.attributes.values[name]; v != nil {
			return v
		}
	}
	return nil
}

func (c *class) find(name string) value { return findIn(c.lineage(), name) }

func (s *Interpreter) defineClass(n *syntax.Class) {
	c := &class{name: n.Name}
	for _, written := range n.Bases {
		switch base := s.eval(written.Value).(type) {
		case *class:
			c.bases = append(c.bases, base.lineage()...)
			c.declared = append(c.declared, base.declared...)
		case *unknown: // Most likely it is some kind of layer.
			c.bases = append(c.bases, s.hiddenName("Module").(*class))
		}
	}
	c.bases = c.lineage()[1:]
	if len(c.bases) > maxDepth {
		n.Fail("The class has more bases than the limit of "+strconv.Itoa(maxDepth)+".", "Keep only those that matter.")
	}
	s.within(s.scope, func() {
		c.attributes, s.scope.class = s.scope, c
		s.runBlock(n.Body)
	})
	s.bind(n.Name, c)
	s.noteDefinition(n.Name, n.Span, c)
}

func (s *Interpreter) instantiate(at span, c *class, positional []argument, keywords []boundArgument) *instance {
	self := &instance{class: c, attributes: newScope(nil)}
	s.instances[c] = self
	if constructor, ok := c.find("__init__").(*closure); ok && (len(c.declared) == 0 || !constructor.source.hidden || constructor.title() != "Module") {
		s.callValue(at, boundMethod{constructor, self}, positional, keywords)
		return self
	}
	for i, given := range positional[:min(len(positional), len(c.declared))] {
		self.attributes.set(c.declared[i], s.named(c.declared[i], given.value))
	}
	for _, keyword := range keywords {
		self.attributes.set(keyword.name, s.named(keyword.name, keyword.value))
	}
	if finish, ok := c.find("__post_init__").(*closure); ok {
		s.callWith(at, finish, self)
	}
	return self
}

// callable returns what calling an instance calls.
func (s *Interpreter) callable(at span, self *instance) value {
	if self.class.find("__call__") != nil {
		return s.attributeOf(at, self, "__call__")
	}
	return s.attributeOf(at, self, "forward")
}

// attributeOf looks in an instance and then in its classes. What neither has was set in code that was not pasted.
func (s *Interpreter) attributeOf(at span, self *instance, name string) value {
	if v := s.ownAttribute(at, self, name); v != nil {
		return v
	}
	missing := s.newUnknown(at, "self."+name)
	self.attributes.set(name, missing)
	return missing
}

// ownAttribute returns nil if there is none.
func (s *Interpreter) ownAttribute(at span, self *instance, name string) value {
	if v := self.attributes.values[name]; v != nil {
		return v
	}
	switch name {
	case "__class__":
		return self.class
	case "__dict__":
		return s.callWith(at, predefined("vars"), self)
	}
	return s.bindTo(at, self, self.class.find(name))
}

// bindTo makes what was found in a class into an attribute of self, which is an instance or the class.
func (s *Interpreter) bindTo(at span, self, found value) value {
	f, isFunction := found.(*closure)
	own, isInstance := self.(*instance)
	switch {
	case !isFunction || f.binding == "staticmethod":
		return found
	case f.binding == "classmethod" && isInstance:
		return boundMethod{f, own.class}
	case f.binding == "classmethod":
		return boundMethod{f, self}
	case !isInstance:
		return found
	case f.binding == "property":
		return s.callWith(at, f, self)
	}
	return boundMethod{f, self}
}

func (s *Interpreter) superAttribute(at span, of superOf, name string) value {
	classes := of.past.lineage()
	if self, ok := of.self.(*instance); ok {
		classes = self.class.lineage()
	}
	if v := s.bindTo(at, of.self, findIn(classes[slices.Index(classes, of.past)+1:], name)); v != nil {
		return v
	}
	if name == "__init__" {
		return s.hiddenName("ignore")
	}
	return s.newUnknown(at, "super()."+name)
}

func super(c *call) any {
	f := c.Interpreter.function
	if f == nil || f.class == nil || len(f.Parameters) == 0 { // a method that was pasted without its class
		return superOf{none{}, &class{attributes: newScope(nil)}}
	}
	past, isClass := c.arg("class").value.(*class)
	if !isClass {
		past = f.class
	}
	return superOf{c.scope.find(f.Parameters[0].Name), past}
}

// special calls a method such as __len__, and returns nil if the value has none.
func (s *Interpreter) special(at span, v value, name string, arguments ...value) value {
	self, ok := v.(*instance)
	if !ok || self.class.find(name) == nil {
		return nil
	}
	return s.callWith(at, s.attributeOf(at, self, name), arguments...)
}

// typeName is the name by which isinstance knows a value's own type, or "".
func typeName(v value) string {
	switch v := v.(type) {
	case bool:
		return "bool"
	case int64, *size:
		return "int"
	case float64:
		return "float"
	case complex128:
		return "complex"
	case string:
		return "str"
	case *dict:
		return "dict"
	case *sequence:
		return map[sequenceKind]string{tupleKind: "tuple", listKind: "list", sizeKind: "Size"}[v.kind]
	case *object:
		return map[bool]string{true: "Tensor", false: "ndarray"}[v.IsTorch()]
	}
	return ""
}

// widerTypes gives the other names that a type answers to.
var widerTypes = map[string][]string{
	"bool": {"int", "Integral", "Number"}, "int": {"Integral", "Real", "Number"}, "float": {"Real", "Number"}, "complex": {"Number"},
	"str": {"Iterable", "Sequence"}, "dict": {"Iterable", "Mapping", "OrderedDict"}, "list": {"Iterable", "Sequence", "List"},
	"tuple": {"Iterable", "Sequence", "Tuple"}, "Size": {"tuple", "Iterable", "Sequence"}, "Tensor": {"Iterable"}, "ndarray": {"Iterable"},
	"type": {"Callable"}, "FunctionType": {"Callable"},
}

func (s *Interpreter) isInstance(v, of value) bool {
	if u, ok := v.(*unknown); ok {
		v = u.likeliest()
	}
	var wanted string
	switch of := of.(type) {
	case *sequence:
		return slices.ContainsFunc(of.items, func(one value) bool { return !isSequence(one) && s.isInstance(v, one) })
	case *class:
		self, ok := v.(*instance)
		return ok && slices.Contains(self.class.lineage(), of)
	case function:
		wanted = of.name
	case *closure:
		wanted = of.Name
	case *unknown:
		wanted = of.lastName()
	}
	own := typeName(v)
	switch v.(type) {
	case *class:
		own = "type"
	case *closure:
		own = "FunctionType"
	case dtype:
		own = "dtype"
	case dlpack.Device:
		own = "device"
	}
	return own != "" && own == wanted || slices.Contains(widerTypes[own], wanted)
}

func isSequence(v value) bool {
	_, ok := v.(*sequence)
	return ok
}

func getAttribute(c *call) any {
	of, asks := c.arg("of").value, c.name == "hasattr"
	name, isText := c.arg("name").value.(string)
	if !isText {
		return c.newUnknown(c.site.span, c.name+"()")
	}
	var exists bool
	switch of := of.(type) {
	case *instance:
		exists = of.attributes.values[name] != nil || of.class.find(name) != nil || name == "__dict__"
	case *class:
		exists = of.find(name) != nil
	case *unknown:
		_, given := c.StandIns.Given[of.path+"."+name]
		exists = given || of.parts["."+name] != nil
	case module:
		exists = of.member(name) != nil || reallyHas(string(of), name)
	case *object:
		exists = reallyHas("."+string(of.Library), name)
	default:
		exists = isSequence(of) && (name == "__len__" || name == "__iter__")
	}
	switch {
	case asks:
		return exists
	case !exists && c.arg("otherwise").value != nil:
		return c.arg("otherwise").value
	}
	return c.attribute(c.site.span, of, &syntax.Attribute{Span: c.site.span, Name: name})
}

// attributesOf is vars.
func attributesOf(c *call) any {
	self, ok := c.arg("of").value.(*instance)
	if !ok {
		return opaque{}
	}
	d := new(dict)
	c.spend(int64(len(self.attributes.order)))
	for _, name := range self.attributes.order {
		if v := self.attributes.values[name]; v != nil {
			d.keys, d.values = append(d.keys, name), append(d.values, v)
		}
	}
	return d
}

func typeOf(c *call) any {
	if self, ok := c.arg("of").value.(*instance); ok {
		return self.class
	}
	if name := strings.Replace(typeName(c.arg("of").value), "Size", "tuple", 1); predefined(name) != nil {
		return predefined(name)
	}
	return opaque{}
}
