package paste

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// inductorState is what earlier lines of Inductor's output said about its buffers.
type inductorState struct {
	byName map[string]*record
	// views are the calls of reinterpret_tensor, with the buffer that each is taken from.
	views []inductorView
	// latestBase names the buffer of the last of them.
	latestBase string
	// asserts are the calls of assert_size_stride, for a failed assertion to find its own.
	asserts []*record
	// failure holds the actual and the expected layout of a failed assertion.
	failure []*record
}

type inductorView struct {
	*record
	base *record
}

// inductorCall reads a call whose arguments are a shape and strides, perhaps after a tensor.
func (s *scanner) inductorCall(c *cursor) bool {
	first, function := c.at, c.peek().Text
	takesTensor := function == "assert_size_stride" || strings.TrimPrefix(function, "_") == "reinterpret_tensor"
	device, allocates := strings.CutPrefix(function, "empty_strided_")
	if allocates = allocates || function == "rand_strided" || function == "empty_strided" && s.word(first-1) != "."; !takesTensor && !allocates {
		return false
	}
	if c.next(); !c.accept("(") {
		return false
	}
	closer, subject := int(s.token(first+1).partner), ""
	if takesTensor {
		subject = s.spelling(span{c.at, c.at + 1})
		if c.next(); !c.accept(",") {
			return false
		}
	}
	shape, ok := c.listFact("shape")
	if !ok || !c.accept(",") {
		return false
	}
	strides, ok := c.listFact("strides")
	if !ok {
		return false
	}
	facts := append([]fact{shape, strides}, c.inductorArguments(!allocates)...)
	if device == "cuda" || device == "xpu" {
		facts = append(facts, fact{field: "device", text: device, span: span{first, first + 1}})
	}
	r := s.notation(inductorCode, c.since(first), facts...)
	if closer >= c.at {
		r.context = append(r.context, span{closer, closer + 1})
	}
	s.inductor.remember(r, function, subject)
	return true
}

func (c *cursor) inductorArguments(mayOffset bool) (facts []fact) {
	for range 2 {
		after := *c
		if !after.accept(",") {
			break
		}
		if after.is("#") {
			after.at = after.lines[after.lineOf(after.at)].end
		}
		first := after.at
		f, ok := fact{}, false
		if after.accept("device", "=") {
			f, ok = after.device()
		} else if after.accept("dtype", "=") || after.is("torch") {
			f, ok = after.evidentDType()
		} else if offset, isNumber := after.formula(); isNumber && mayOffset {
			f, ok = fact{field: "offset", numbers: []Number{offset}, unit: tensor.Elements, span: after.since(first), flaw: after.flaw}, true
		}
		if !ok {
			break
		}
		*c, facts = after, append(facts, f)
	}
	return facts
}

func (state *inductorState) remember(r *record, function, subject string) {
	if state.byName == nil {
		state.byName = map[string]*record{}
	}
	switch {
	case function == "assert_size_stride":
		r.label, state.asserts = subject, append(state.asserts, r)
	case subject != "":
		r.label = cmp.Or(r.label, subject+" view")
		r.more().Aliased = state.latestBase == subject || state.byName[subject] != nil
		state.latestBase = subject
		state.views = append(state.views, inductorView{r, state.byName[subject]})
	case r.label != "":
		r.more().Allocation = r.label
	}
	// An input is asserted where it is used, and made, with its dtype, at the end of the file.
	if earlier := state.byName[r.label]; earlier != nil && sameNumbers(earlier, r, "shape") && sameNumbers(earlier, r, "strides") {
		earlier.inherit(r)
		r.inherit(earlier)
		return
	}
	state.byName[r.label] = r
}

func sameNumbers(a, b *record, field string) bool {
	return reflect.DeepEqual(a.find(field).numbers, b.find(field).numbers)
}

// inherit takes what is true of a whole buffer from another record of it.
func (r *record) inherit(other *record) {
	for _, field := range []string{"dtype", "device"} {
		if f := other.find(field); f != nil && !r.has(field) {
			r.facts, r.context = slices.Insert(r.facts, 1, *f), append(r.context, other.context[:min(len(other.context), 2)]...)
		}
	}
	r.more().Allocation = cmp.Or(r.more().Allocation, other.more().Allocation)
}

// settle gives each view its buffer's dtype, and adds its offset to the buffer's own.
func (state *inductorState) settle() {
	for _, view := range state.views {
		if view.base == nil || view.base.more().Allocation == "" {
			view.guess(Guess{Field: "offset", Value: "from 0", Why: "`reinterpret_tensor` adds to the offset of its input, which the text does not give"})
		}
		if view.base == nil {
			continue
		}
		view.inherit(view.base)
		if own, base := view.find("offset"), view.base.find("offset"); own != nil && base != nil {
			own.numbers = []Number{sum(base.numbers[0], own.numbers[0])}
		}
	}
}

// sum adds two numbers. It keeps a chain of views from making a formula of any depth.
func sum(a, b Number) Number {
	const safe = 1 << 62
	switch {
	case a.Constant() && b.Constant() && max(a.Value, -a.Value, b.Value, -b.Value) < safe:
		return Number{Value: a.Value + b.Value}
	case a.operands != nil && a.operands[0].operands != nil:
		return Number{Symbol: Unknown}
	}
	return combine(a, "+", b)
}
