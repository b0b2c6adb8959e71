package python

import (
	"math"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/checked"
	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

func (s *Interpreter) unary(at span, sign string, v value) value {
	if sign == "not" {
		return !s.truth(at, v)
	}
	if u, ok := v.(*unknown); ok {
		v = u.likeliest()
	}
	s.site = site{span: at}
	op := ops.Operator(sign)
	if sign == "-" {
		op = "neg"
	}
	if sign == "-" || sign == "~" {
		if result := s.onScalars(op, v); result != nil {
			return result
		}
	}
	switch v := plainNumber(v).(type) {
	case opaque:
		return v
	case *object:
		if sign == "-" || sign == "~" {
			s.enter(at, v, span{})
			return s.made(ops.Elementwise(op, v.Array))
		}
	case int64, float64, complex128:
		_, whole := v.(int64)
		switch {
		case sign == "+":
			return v
		case sign == "-" && whole:
			return s.onNumbers("-", int64(0), v)
		case sign == "-" && op.Apply(v, v) == nil: // a complex number
			return s.onNumbers("-", 0.0, v)
		case sign == "-", sign == "~" && whole:
			return op.Apply(v, v)
		}
	}
	at.Fail("The operator "+sign+" is not supported on "+describe(v)+".", "Leave it out.")
	return nil
}

func (s *Interpreter) binary(at span, sign string, left, right value) value {
	s.site = site{span: at}
	switch sign {
	case "is", "is not":
		return negatedIf(sign == "is not", s.identical(settled(left), settled(right)))
	case "in", "not in":
		return negatedIf(sign == "not in", s.contains(at, right, left))
	}
	if item, ok := left.(*unknown); ok && sign == "*" && strings.HasPrefix(item.foreign, "ctypes.c_") { // That makes the type of an array.
		return item
	}
	left, right = s.settleOperands(sign, left, right)
	if result := s.onSizes(sign, left, right); result != nil {
		return result
	}
	a, aTensor := left.(*object)
	b, bTensor := right.(*object)
	if result := s.onScalars(ops.Operator(sign), left, right); result != nil {
		return result
	}
	if !aTensor && !bTensor {
		left, right = plainKnown(left), plainKnown(right)
	}
	switch {
	case (isUnsettled(left) || isUnsettled(right)) && !aTensor && !bTensor:
		return opaque{}
	case (sign == "<<" || sign == ">>") && !aTensor && !bTensor || isNumber(left) && isNumber(right):
		return s.onNumbers(sign, left, right)
	case (sign == "==" || sign == "!=") && aTensor && a.IsTorch() && (typeName(right) == "str" || right == none{}):
		return sign == "!="
	case aTensor:
		return s.onTensors(at, sign, a, left, right)
	case bTensor:
		return s.onTensors(at, sign, b, left, right)
	case sign == "==" || sign == "!=":
		if equal, known := s.equal(left, right, 0); known {
			return equal == (sign == "==")
		}
		return opaque{}
	default:
		if result := s.onOthers(sign, left, right); result != nil {
			return result
		}
	}
	at.Fail("The operator "+sign+" cannot combine "+describe(left)+" and "+describe(right)+".", "Check the two operands.")
	return nil
}

func negatedIf(negated bool, answer value) value {
	if truth, known := answer.(bool); known {
		return truth != negated
	}
	return answer
}

// identical is Python's is.
func (s *Interpreter) identical(left, right value) value {
	if u, ok := left.(*unknown); ok && right == (none{}) && isUnsettled(u) && u.like == nil && u.declared == "" && u.foreign == "" {
		return !s.guessFlag(u.path+".exists", "whether `"+u.path+"` is other than None")
	}
	for _, v := range []value{left, right} {
		switch v.(type) {
		case opaque:
			return v
		case none, bool, *object, *instance, *class, *closure, *dict:
			return left == right
		}
	}
	if equal, known := s.equal(left, right, 0); known {
		return equal
	}
	return opaque{}
}

// settleOperands decides what each unknown operand is, by the other one.
func (s *Interpreter) settleOperands(sign string, left, right value) (value, value) {
	settle := func(v, other value) value {
		u, isUnknown := settled(v).(*unknown)
		if !isUnknown {
			return settled(v)
		}
		switch other := settled(other).(type) {
		case string, bool, none, dtype:
			return u
		case *sequence:
			if sign == "+" {
				return s.sequence(other.kind, s.iterate(s.site.span, u))
			}
		case *object:
			if u.asNumber == nil && sign != "@" && (u.isTensor() || (sign == "+" || sign == "-") && !u.nameHas(sizeWords)) {
				return u.tensorShaped(other.Library, other.sizes(u))
			}
		}
		if sign == "@" {
			return u.tensor("")
		}
		return u.likeliest()
	}
	left = settle(left, right)
	return left, settle(right, left)
}

func (s *Interpreter) onNumbers(sign string, left, right value) value {
	i, leftWhole := ops.AsInt(left)
	j, rightWhole := ops.AsInt(right)
	if divisor, ok := ops.AsFloat(right); ok && divisor == 0 && (sign == "/" || sign == "//" || sign == "%") {
		s.site.Fail("Division by zero.", "Check the divisor.")
	}
	var m checked.Math
	switch {
	case sign == "==" && leftWhole && rightWhole:
		return s.onEquality(left, right)
	case !leftWhole || !rightWhole:
	case sign == "+":
		return ops.Exact(&m, m.Add(i, j))
	case sign == "-":
		return ops.Exact(&m, m.Sub(i, j))
	case sign == "*", sign == "//" && j == -1:
		return ops.Exact(&m, m.Mul(i, j))
	case sign == "**" && j < 0:
		return math.Pow(float64(i), float64(j))
	case sign == "**":
		return power(i, j)
	case sign == "<<" && j >= 0:
		return ops.Exact(&m, m.Mul(i, power(2, j)))
	case sign == ">>" && j >= 0:
		return i >> j
	}
	result := ops.Operator(sign).Apply(left, right)
	if result == nil {
		s.site.Fail("The operator "+sign+" cannot combine "+describe(left)+" and "+describe(right)+".", "Check the two operands.")
	}
	return result
}

func power(base, exponent int64) int64 {
	// Only 0, 1 and -1 get past the 64th power without overflow, and for them just its parity matters.
	exponent = min(exponent, 64+exponent%2)
	var m checked.Math
	return ops.Exact(&m, m.Product(slices.Repeat([]int64{base}, int(exponent))))
}

// onOthers joins and repeats sequences, and moves pointers. It returns nil for anything else.
func (s *Interpreter) onOthers(sign string, left, right value) value {
	if _, ok := right.(*sequence); ok && sign == "*" {
		left, right = right, left
	}
	switch left := left.(type) {
	case *sequence:
		if other, ok := right.(*sequence); ok && sign == "+" && isList(left) == isList(other) {
			kind := left.kind
			if other.kind == sizeKind {
				kind = sizeKind
			}
			s.spend(int64(len(left.items) + len(other.items)))
			return s.sequence(kind, slices.Concat(left.items, other.items))
		}
		if other, ok := right.(*sequence); ok && slices.Contains(syntax.Comparisons, sign) {
			return s.ordered(sign, left.items, other.items)
		}
		if count, ok := right.(int64); ok && sign == "*" {
			count = min(max(count, 0), maxWork+1)
			s.spend(count * int64(len(left.items)))
			return s.sequence(left.kind, slices.Repeat(left.items, int(count)))
		}
	case *dict:
		if other, ok := right.(*dict); ok && sign == "|" {
			union := &dict{slices.Clone(left.keys), slices.Clone(left.values)}
			s.spend(int64(len(left.keys)))
			for i, key := range other.keys {
				s.store(union, key, other.values[i])
			}
			return union
		}
	case pointer:
		if other, ok := right.(pointer); ok && sign == "-" && other.of.Memory == left.of.Memory {
			return left.address - other.address
		}
		return opaque{}
	case string:
		if other, ok := right.(string); ok && sign == "+" && len(left+other) <= longestCode {
			return left + other
		}
		return opaque{}
	case function, none, *class, *closure: // a union of types
		return opaque{}
	}
	return nil
}

// ordered compares two sequences by the first items in which they differ.
func (s *Interpreter) ordered(sign string, left, right []value) value {
	for i := range min(len(left), len(right)) {
		if equal, _ := s.equal(left[i], right[i], 0); !equal {
			return s.binary(s.site.span, sign, left[i], right[i])
		}
	}
	return s.onNumbers(sign, int64(len(left)), int64(len(right)))
}

func (s *Interpreter) equal(left, right value, depth int) (equal, known bool) {
	s.spend(1)
	if depth > token.MaxNesting {
		s.site.FailTooDeep()
	}
	left, right = plainKnown(left), plainKnown(right)
	if isUnsettled(left) || isUnsettled(right) {
		return false, false
	}
	switch a := left.(type) {
	case *sequence:
		b, ok := right.(*sequence)
		if !ok || isList(a) != isList(b) || len(a.items) != len(b.items) {
			return false, true
		}
		for i := range a.items {
			equal, known = s.equal(a.items[i], b.items[i], depth+1)
			if !equal {
				return false, known
			}
		}
		return true, true
	case pointer:
		b, ok := right.(pointer)
		if !ok {
			return false, false
		}
		if !s.compare(a.of, b.of) {
			return false, false
		}
		return a.of.Memory == b.of.Memory && a.address == b.address, !a.of.Layout.Empty() && !b.of.Layout.Empty()
	case dtype:
		b, ok := right.(dtype)
		return a.DType == b.DType && a.library == b.library, ok && a.fields == nil && b.fields == nil
	case *dict:
		return left == right, left == right
	case function:
		b, ok := right.(function)
		return ok && a.builtin == b.builtin && a.name == b.name, true
	case string, none, dlpack.Device, ops.Format, ops.Ellipsis, *instance, *class, *closure:
		return left == right, true
	}
	result := s.onEquality(left, right)
	return result == true, result != nil || isNumber(left)
}

// onEquality tests two numbers, and remembers them in case an assertion fails.
func (s *Interpreter) onEquality(left, right value) value {
	s.compared[0], _ = left.(int64)
	s.compared[1], _ = right.(int64)
	return ops.Operator("==").Apply(left, right)
}

// compare records a question about the memory of two tensors. It makes no new value.
// It passes over two of which nothing can be known, and reports whether it can answer.
func (s *Interpreter) compare(first, second *object) (isKnown bool) {
	if s.maySecretlyShare(first, second) {
		s.skip(s.site.span, "What a stand-in shares is not known.")
		return false
	}
	s.needSteps(1)
	s.enter(s.site.span, first, span{})
	s.pairUp(first, second, false)
	step := s.addStep(View, "Compares the memory of two tensors. Nothing is made or copied.", nil)
	step.Result, s.latest = step.Input, first
	return true
}

// operand converts a value that is combined with a tensor.
func (s *Interpreter) operand(with *object, v value) ops.Array {
	_, v = s.settleOperands("*", with, v)
	if o, ok := v.(*object); ok && o.Scalar && with.IsTorch() && ops.IsFloating(o.DType()) { // as np.sqrt(n) gives
		v = opaque{}
	}
	if o, ok := v.(*object); ok {
		s.suspendGrad(o)
		return o.Array
	}
	if v == (opaque{}) { // a number whose value is not known
		return ops.Constant(0.0).Generate(constant(nil))
	}
	if scalar, ok := v.(numpyScalar); ok && !with.IsTorch() {
		return scalar.Array
	}
	if number := plainNumber(v); isNumber(number) {
		return ops.Constant(number)
	}
	if q, ok := v.(*sequence); ok && !with.IsTorch() {
		return s.literalArray(q, ops.Options{Library: with.Library})
	}
	s.site.Fail("This combines "+describe(with)+" with "+describe(v)+".", "Use a number or another tensor.")
	return ops.Array{}
}

// stored converts a value that is assigned to a tensor's elements.
func (s *Interpreter) stored(into *object, v value) ops.Array {
	if q, ok := v.(*sequence); ok && !into.IsTorch() {
		return s.literalArray(q, ops.Options{Library: into.Library, DType: into.DType()})
	}
	if scalar, ok := v.(numpyScalar); ok && into.IsTorch() && ops.IsFloating(scalar.DType()) && scalar.DType().Name() != "float64" {
		ops.Refuse("PyTorch does not store a NumPy %s. Convert it with `float`.", scalar.DType())
	}
	return s.operand(into, v)
}

func (s *Interpreter) onTensors(at span, sign string, lead *object, left, right value) value {
	s.enter(at, lead, span{})
	s.site.function = map[string]string{"@": "@"}[sign]
	s.site.other, _ = right.(*object)
	s.site.positional = []argument{{right, at}}
	if sign == "@" {
		return s.made(ops.MatMul(s.operand(lead, left), s.operand(lead, right)))
	}
	op := ops.Operator(sign)
	if op.Apply(int64(1), int64(1)) == nil {
		at.Fail("The operator "+prose.Quote(sign)+" is not supported on tensors.", "Leave it out; it does not change the layout's order.")
	}
	a, aTensor := left.(*object)
	b, bTensor := right.(*object)
	if aTensor && bTensor {
		s.pairUp(a, b, true)
	}
	return s.made(ops.Infix(op, s.operand(lead, left), s.operand(lead, right), aTensor && a.temporary, bTensor && b.temporary))
}
