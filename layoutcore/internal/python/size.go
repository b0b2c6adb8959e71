package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// Sizes stay concrete, but remember the names that they were made from. That is what
// names the axes, and what shows a reshape that regroups them out of order.

// factor is one size with an identity: a variable's value, or the extent of an axis.
type factor struct {
	// name is empty until the code assigns the size to something.
	name  string
	value int64
	// remark is what a comment calls it, which serves while it has no name.
	remark string
	// whole and divisor are set on a quotient, such as C // heads.
	whole, divisor *size
	// guessed is set if it depends on a stand-in, and key if it is itself a stand-in tensor's extent.
	guessed bool
	key     string
	// literal is set on a number that was written in a product, as the 3 of 3 * C.
	literal bool
}

// size is a whole number that is the product of its factors.
type size struct {
	value   int64
	factors []*factor
}

// mostFactors bounds what a size remembers.
const mostFactors = 16

func sizeOf(f *factor) *size { return &size{f.value, []*factor{f}} }

// asSize reads any whole number.
func asSize(v value) (*size, bool) {
	if u, ok := v.(*unknown); ok && u.asTensor == nil {
		return u.number(), true
	}
	if known, ok := v.(*size); ok {
		return known, true
	}
	whole, ok := asInt(v)
	return sizeOf(&factor{value: whole, literal: true}), ok
}

func (a *size) isGuessed() bool {
	return slices.ContainsFunc(a.factors, func(f *factor) bool { return f.guessed })
}

// times multiplies without a check for overflow. A quotient and its divisor make the whole again.
func (a *size) times(b *size) *size {
	product := &size{a.value * b.value, slices.Concat(a.factors, b.factors)}
	for i, f := range product.factors {
		if f.whole == nil || f.value*f.divisor.value != f.whole.value {
			continue
		}
		if rest, divides := without(slices.Delete(slices.Clone(product.factors), i, i+1), f.divisor.factors); divides {
			return &size{product.value, append(rest, f.whole.factors...)}
		}
	}
	return product
}

// without removes each of the parts from the factors, if they are all there.
func without(factors, parts []*factor) (rest []*factor, found bool) {
	rest = slices.Clone(factors)
	for _, part := range parts {
		at := slices.IndexFunc(rest, func(f *factor) bool { return f == part || f.literal && part.literal && f.value == part.value })
		if at < 0 {
			return nil, false
		}
		rest = slices.Delete(rest, at, at+1)
	}
	return rest, true
}

// onSizes does arithmetic on whole numbers of which one remembers its names. It returns nil for anything else.
func (s *Interpreter) onSizes(sign string, left, right value) value {
	_, leftNamed := left.(*size)
	_, rightNamed := right.(*size)
	_, leftWhole := plainKnown(left).(int64)
	_, rightWhole := plainKnown(right).(int64)
	_, leftTyped := left.(numpyScalar)
	_, rightTyped := right.(numpyScalar)
	if !leftNamed && !rightNamed || leftTyped || rightTyped || !leftWhole || !rightWhole {
		return nil
	}
	a, _ := asSize(left)
	b, _ := asSize(right)
	result := s.onNumbers(sign, a.value, b.value)
	whole, isWhole := result.(int64)
	guessed := a.isGuessed() || b.isGuessed()
	if (sign == "//" || sign == "%") && guessed && b.value > 0 && a.value%b.value != 0 && !isOffset(a) {
		s.noteMisfit(misfit{sizes: [2]int64{a.value, b.value}, divides: true})
	}
	switch rest, divides := without(a.factors, b.factors); {
	case !isWhole:
		return result
	case sign == "*" && len(a.factors)+len(b.factors) <= mostFactors:
		return a.times(b)
	case sign == "**" && b.value == 2 && 2*len(a.factors) <= mostFactors:
		return a.times(a)
	case sign == "//" && divides && len(rest) > 0:
		return &size{whole, rest}
	case sign == "//":
		return sizeOf(&factor{value: whole, whole: a, divisor: b, guessed: guessed})
	}
	return sizeOf(&factor{value: whole, guessed: guessed, key: offsetKey})
}

// offsetKey marks a sum or a difference. Code rounds those on purpose, as in (n + 7) // 8.
const offsetKey = "+"

func isOffset(a *size) bool { return len(a.factors) == 1 && a.factors[0].key == offsetKey }

// loopCounter is a whole number that a loop assigns, and so is no size.
type loopCounter struct{ number int64 }

func counter(item value) value {
	if number, ok := item.(int64); ok {
		return loopCounter{number}
	}
	return item
}

// named returns the value to store under a name. A size that has no name yet takes this one.
func (s *Interpreter) named(name string, v value) value {
	if count, ok := v.(loopCounter); ok {
		return count.number
	}
	if s.source.hidden || strings.Trim(name, "_") == "" {
		return v
	}
	switch v := v.(type) {
	case int64:
		if v > 0 {
			return sizeOf(&factor{name: name, value: v})
		}
	case *size:
		if f := v.factors[0]; len(v.factors) == 1 && f.name == "" && !f.literal {
			f.name = name
			s.bindSymbol(f)
		}
	}
	return v
}

// bindSymbol lets the user's value for a name settle the stand-in extent that the code unpacks into it.
func (s *Interpreter) bindSymbol(f *factor) {
	wanted, given := s.StandIns.Given[f.name]
	_, isPinned := s.StandIns.pinned[f.key]
	if !given || !f.guessed && !isPinned || f.key == "" || f.key == offsetKey {
		return
	}
	s.UsedSymbols[f.name] = true
	if !isPinned {
		s.toPin = with(s.toPin, f.key, wanted)
	}
}

// label writes a factor as code, or is "" if it has no name.
func (f *factor) label(depth int) string {
	const deepest = 2
	switch {
	case f.name != "":
		return f.name
	case f.remark != "":
		return f.remark
	case f.literal:
		return strconv.FormatInt(f.value, 10)
	case f.whole == nil || depth == deepest || len(f.divisor.factors) > 1:
		return ""
	}
	whole, divisor := label(f.whole.factors, depth+1), f.divisor.factors[0].label(depth+1)
	if whole == "" || divisor == "" {
		return ""
	}
	return whole + " // " + divisor
}

// label writes a product as code. It is "" unless every factor has a name, or is a number beside one that has.
func label(factors []*factor, depth int) string {
	labels := make([]string, len(factors))
	for i, f := range factors {
		labels[i] = f.label(depth)
		if len(factors) > 1 && f.name == "" && f.whole != nil && labels[i] != "" {
			labels[i] = "(" + labels[i] + ")"
		}
	}
	if slices.Contains(labels, "") || !slices.ContainsFunc(factors, func(f *factor) bool { return !f.literal }) {
		return ""
	}
	return strings.Join(labels, " * ")
}

// stripped is a value as a library's function sees it: sizes are plain numbers.
func (s *Interpreter) stripped(v value, depth int) value {
	if depth > token.MaxNesting {
		s.site.FailTooDeep()
	}
	strip := func(items []value) []value {
		s.spend(int64(len(items)))
		plain := make([]value, len(items))
		for i, item := range items {
			plain[i] = s.stripped(item, depth+1)
		}
		return plain
	}
	switch v := settled(opened(v)).(type) {
	case *size:
		return v.value
	case *unknown:
		if v.asNumber != nil {
			return v.asNumber.value
		}
		return v
	case starArguments:
		return starArguments(strip(v))
	case *sequence:
		plain := *v
		plain.items = strip(v.items)
		return &plain
	default:
		return v
	}
}
