package paste

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// Refusal is a library's error message, recognised by its words.
type Refusal struct {
	*cause
	// Speaker is the library that wrote it. Its Name is empty if nothing shows that.
	*Speaker
	// Inferred is set when the message is not a known one, and was classified by its vocabulary.
	Inferred bool
	// Detail is a sentence made from the numbers in the message or from what shows its library, or "".
	Detail string
	// InBackward is set when it was raised in PyTorch's backward pass, so that the tensor is probably a gradient.
	InBackward bool
	// InCompiler is set when torch.compile's backend raised it, so that the tensor may be one of the compiler's own.
	InCompiler bool
	// Multiple is what it says that strides must be a multiple of, or nil.
	Multiple *Amount
	Mark     Mark

	span span
	// context is what else an inference rests on, and body all of its message.
	context []span
	body    span
	vague   bool
	// others are the text's messages that make another objection.
	others []span
}

// Question is what a layout is asked, when a verdict alone does not answer an error.
type Question int

// The questions.
const (
	Broadcasting Question = iota + 1
	Sharing
	Alignment
	Bounds
	Merging
	Writing
	ByteOrder
	Matching
	Counting
)

// cause is what one error message means.
type cause struct {
	// speaker is the library that writes it, if it is a known message.
	speaker *Speaker
	// Meaning says in a sentence what the library objects to.
	Meaning string
	// Consumer is the verdict that makes the same check, or "".
	Consumer string
	Question Question
	// Example is a small request, written as in a link, that meets the same objection.
	Example string
	// Fix is set, in place of Example, when the strides are not at fault and no print would help.
	Fix string
	// anyOrder is set if it asks for packed memory without saying in which order.
	anyOrder bool
	// isWarning is set if the program goes on after it, so that any error in the text matters more.
	isWarning bool
	// phrases are its words. Spaces, signs and letter case do not count, so a wrapped line still matches.
	phrases []string
}

// Speaker is a library whose messages are known.
type Speaker struct {
	Name string
	// Unit and Library are those of a print found beside its message, if they follow from it.
	Unit    tensor.Unit
	Library tensor.Library
	// Print is the line that shows a layout in its language, if that is not Python.
	Print string
	// Request says what to paste instead, if its language has nothing to print.
	Request string
	// SaysTensor is set when an unknown library words its errors as PyTorch's extensions do.
	SaysTensor bool
}

// Form names the message as a source.
func (r *Refusal) Form() string {
	if r.Name == "" {
		return "Error message"
	}
	return r.Name + " error"
}

// Explanation says what the message means, and that it is an inference where it is one.
func (r *Refusal) Explanation() string {
	if r.Inferred {
		return prose.Sentences("Going by its words, this message probably asks for "+r.Meaning, r.Detail)
	}
	return prose.Sentences(r.Meaning, r.Detail)
}

// Note is the explanation as it stands beside a layout. It leaves out what a link does not carry.
func (r *Refusal) Note() string {
	if r.Inferred {
		return prose.Sentences("Going by its words, the text's message probably asks for "+r.Meaning, r.Fix)
	}
	return "The text has an error from " + r.Name + ". " + prose.Sentences(r.Explanation(), r.Fix)
}

// IsOpen reports whether the message's words leave open which layout it wants.
func (r *Refusal) IsOpen() bool { return r.vague || r.anyOrder }

// spans returns the tokens that are needed to find the message again.
func (r *Refusal) spans() []span { return append([]span{r.span}, r.context...) }

// restate writes a line that reads as the same message after code. Only a known one is found in a comment.
func (d *document) restate(r *Refusal) string {
	if r.Inferred {
		return "Error: " + strings.Join(strings.Fields(d.excerpt(joinSpans(r.spans()))), " ")
	}
	return "# " + strings.Join(strings.Fields(d.excerpt(r.spans())), " ")
}

// findRefusal returns the text's error: a known one if there is any, or else one that can be classified, or else a known warning.
func (d *document) findRefusal() *Refusal {
	known := d.knownRefusals()
	found := d.raised(known)
	if found == nil || found.isWarning {
		found = cmp.Or(d.inferRefusal(known), found)
	}
	if found != nil {
		found.others = d.otherErrors(found, known)
		found.InBackward = d.isInBackward()
		found.InCompiler = slices.ContainsFunc([]string{"backendcompilerfailed", "inductorerror", "loweringexception"}, d.hasWord)
		found.Mark.Field = "consumer"
		found.Mark.Start, found.Mark.End = d.bytes(found.span)
	}
	return found
}

// isInBackward reports whether a traceback passes through autograd's engine, or through a function's backward.
func (d *document) isInBackward() bool {
	return d.hasWord("run_backward") || slices.ContainsFunc(d.lines, func(l line) bool {
		return l.quoted && d.word(l.end-2) == "in" && d.word(l.end-1) == "backward"
	})
}

// knownRefusals returns the last occurrence of each known phrase.
func (d *document) knownRefusals() (known []*Refusal) {
	var words strings.Builder
	starts := make([]int32, len(d.tokens))
	for i, t := range d.tokens {
		if starts[i] = int32(words.Len()); t.Kind != token.Sign {
			words.WriteString(t.Text)
		}
	}
	for i := range causes {
		for _, phrase := range causes[i].phrases {
			phrase = strings.ReplaceAll(phrase, " ", "")
			if !strings.Contains(words.String(), phrase) { // far quicker than searching backwards
				continue
			}
			at := strings.LastIndex(words.String(), phrase)
			afterFirst, _ := slices.BinarySearch(starts, int32(at+1))
			end, _ := slices.BinarySearch(starts, int32(at+len(phrase)))
			known = append(known, &Refusal{cause: &causes[i], Speaker: causes[i].speaker, span: span{afterFirst - 1, end}})
		}
	}
	return known
}

// raised returns the last of the known messages, which in a traceback is the one that was raised, or nil.
func (d *document) raised(known []*Refusal) (found *Refusal) {
	for _, next := range known {
		if found == nil || d.outranks(next, found) {
			found = next
		}
	}
	switch {
	case found == nil:
	case found.Question == Counting:
		d.readCounts(found)
	default:
		found.readDetail(d.cursor(found.span.end))
	}
	return found
}

// outranks prefers an error to a warning, and then the later of two phrases. Within a line, one that names a verdict is the more exact.
func (d *document) outranks(a, b *Refusal) bool {
	if a.isWarning != b.isWarning {
		return b.isWarning
	}
	if d.shareLine(a.span, b.span) && (a.Consumer == "") != (b.Consumer == "") {
		return a.Consumer != ""
	}
	return a.span.first > b.span.first
}

func (d *document) shareLine(a, b span) bool {
	return d.lineOf(a.first) <= d.lineOf(b.end-1) && d.lineOf(b.first) <= d.lineOf(a.end-1)
}

// readDetail reads the messages that go on to name one axis, which is too little for a layout.
func (r *Refusal) readDetail(c cursor) {
	var numbers []any
	number := func(before ...string) bool {
		if !c.accept(before...) {
			return false
		}
		value, ok := c.integer()
		numbers = append(numbers, value)
		return ok && c.flaw == nil
	}
	switch {
	case r.Speaker == dali && number(".", "dimension") && number("has", "stride") &&
		number("whereas", "densely", "packed", "data", "of", "this", "shape", "would", "have", "a", "stride"):
		r.Detail = fmt.Sprintf("Axis %d has stride %d where packed data has %d: in bytes from a buffer or the CUDA array interface, in elements from DLPack.", numbers...)
	case r.Speaker == dynamo && number() && number(".", "expected") && number(",", "actual"):
		r.Detail = fmt.Sprintf("On axis %d the graph was compiled for %d, and this tensor has %d.", numbers...)
	default:
		return
	}
	r.span.end = c.at
}
