package paste

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Shareable returns as little of the text as reads the same: what was used or must be
// named as unread, without the paths and host names around it.
func (p Paste) Shareable(reading Reading) string {
	if p.Code.HasBlocks && (!reading.Program || len(p.unread(reading)) > 0) {
		return p.whole
	}
	if reading.Program {
		return p.shareableCode(reading)
	}
	kept := slices.Concat(p.used, p.unread(reading))
	if p.Refusal != nil {
		kept = append(kept, p.Refusal.spans()...)
	}
	kept = joinSpans(kept)
	tail := ""
	if reading.Tail && p.Code.Tail != "" {
		tail = "\n" + Compact(p.Code.Tail)
	}
	for _, candidate := range []func([]span) string{p.s.excerpt, p.s.wholeLines} {
		text := candidate(kept) + tail
		if text == p.s.text {
			break
		}
		if again, err := Read(text); err == nil && again.sameAs(p, reading) {
			return text
		}
	}
	return p.s.text
}

// shareableCode returns the text's code alone, with any error message as a comment.
func (p Paste) shareableCode(reading Reading) string {
	if len(p.unread(reading)) > 0 {
		return p.s.text
	}
	code := Compact(p.Code.All)
	again, err := Read(code)
	if len(again.Layouts) > 0 && again.Layouts[0].Generated { // Without the print above it, a compiler's line would be read as one.
		return p.s.text
	}
	var added string
	if p.Refusal != nil && (err != nil || again.Refusal == nil) {
		added = "\n" + p.s.restate(p.Refusal)
	}
	if added += p.comparedOutput(); added != "" {
		again, err = Read(code + added)
	}
	// Without its prompts and its neighbours, a line may read as a print.
	if err != nil || !strings.HasPrefix(Compact(again.Code.All), code) || len(again.Layouts) > len(p.Layouts) {
		return p.s.text
	}
	return code + added
}

// Compact drops blank lines, and the space around the others unless that makes a block.
func Compact(code string) string {
	var lines []string
	hasBlock := false
	for line := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == '\n' || r == '\r' }) {
		trimmed := strings.TrimSpace(line)
		hasBlock = hasBlock || kindOf(trimmed) == definitionHead || kindOf(trimmed) == statementHead
		if trimmed != "" {
			lines = append(lines, strings.TrimRightFunc(line, unicode.IsSpace))
		}
	}
	for i := range lines {
		if !hasBlock {
			lines[i] = strings.TrimSpace(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

func (p Paste) sameAs(other Paste, reading Reading) bool {
	sameLayout := func(a, b Layout) bool {
		return a.identity() == b.identity() && (a.Placed() || a.HidesStrides == b.HidesStrides) && a.Allocation == b.Allocation
	}
	sameText := func(a, b Unread) bool { return a.Text == b.Text }
	sameTail := Compact(p.Code.Tail) == Compact(other.Code.Tail) || !reading.Tail && p.Code.Tail == ""
	becomesCode := p.Code.All != "" && p.Code.HoldsLayouts && (other.Code.All == "" || !other.Code.HoldsLayouts)
	return slices.EqualFunc(p.Layouts, other.Layouts, sameLayout) && sameTail && !becomesCode &&
		slices.EqualFunc(p.Unread(reading), other.Unread(reading), sameText) && slices.Equal(p.Notes, other.Notes) && p.Finding == other.Finding &&
		(p.Refusal == nil) == (other.Refusal == nil) && (p.Refusal == nil || p.Refusal.cause == other.Refusal.cause)
}

// joinSpans sorts spans and unites those that meet.
func joinSpans(spans []span) (joined []span) {
	for _, next := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.first, b.first) }) {
		switch last := len(joined) - 1; {
		case next.end <= next.first:
		case last >= 0 && next.first <= joined[last].end:
			joined[last].end = max(joined[last].end, next.end)
		default:
			joined = append(joined, next)
		}
	}
	return joined
}

// excerpt writes the tokens of the spans on their lines, with their prompts.
func (d *document) excerpt(spans []span) string {
	var text strings.Builder
	last := -1
	for _, at := range spans {
		for i := at.first; i < at.end; i++ {
			line := d.lines[d.lineOf(i)]
			if last >= 0 && d.lineOf(last) == d.lineOf(i) {
				text.WriteString(d.gap(last, i))
			} else {
				if last >= 0 {
					text.WriteByte('\n')
				}
				if line.lane != "" && strings.HasPrefix(line.lane, "[rank") {
					text.WriteString(line.lane + " ")
				}
				if line.prompt != "" {
					text.WriteString(strings.Replace(line.prompt, "in", ">>>", 1) + " ")
				}
			}
			text.WriteString(d.spelling(span{i, i + 1}))
			last = i
		}
	}
	return text.String()
}

// gap is what to write between two tokens of one line.
func (d *document) gap(last, next int) string {
	switch {
	case next > last+1 && d.word(last+1) == "," && !slices.Contains(closers, d.word(next)):
		return ", "
	case next == last+1 && d.touches(next), next > last+1 && (slices.Contains(closers, d.word(next)) || slices.Contains(openers, d.word(last))):
		return ""
	}
	return " "
}

// wholeLines writes each line that a span touches, as it was.
func (d *document) wholeLines(spans []span) string {
	var lines []string
	next := 0
	for _, at := range spans {
		for number := max(next, d.lineOf(at.first)); number <= d.lineOf(at.end-1); number++ {
			_, end := d.bytes(d.lines[number].span)
			lines, next = append(lines, d.text[d.lines[number].start:end]), number+1
		}
	}
	return strings.Join(lines, "\n")
}
