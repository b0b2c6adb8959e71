package paste

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

func (d *document) markTracebacks() {
	inIPython := false
	for i := range d.lines[:len(d.lines)-1] {
		c := d.cursor(d.lines[i].first)
		if d.isFrameLine(d.lines[i]) || d.isUnquotedFrame(i) {
			d.lines[i].quoted = true
			d.lines[i+1].quoted = !d.isErrorLine(i+1) && d.showsSource(i+1)
		}
		d.lines[i].quoted = d.lines[i].quoted || d.isNativeFrame(i)
		if d.isWarningLine(i) && d.indent(i+1) >= len("  ") {
			d.lines[i+1].quoted = d.showsSource(i + 1)
		}
		d.markArrowedLines(i)
		// IPython's opens with the exception's name, and quotes many lines of each frame.
		if namesError(c.next().Text) && c.accept("traceback", "(") || d.isIPythonFrame(i) {
			inIPython = true
		}
		inIPython = inIPython && !d.isErrorLine(i) && !d.opensPrint(i)
		d.lines[i].quoted = d.lines[i].quoted || inIPython
	}
}

// markArrowedLines marks the numbered source around IPython's "--> 12", whose frame may have been cut off.
func (d *document) markArrowedLines(number int) {
	c := d.cursor(d.lines[number].first)
	for c.is("-") {
		c.at++
	}
	if c.at == d.lines[number].first || !c.accept(">") || c.peek().Kind != token.Number {
		return
	}
	d.lines[number].quoted = true
	for _, step := range []int{-1, 1} {
		for i := number + step; i >= 0 && !d.lines[i].quoted && d.token(d.lines[i].first).Kind == token.Number; i += step {
			d.lines[i].quoted = true
		}
	}
}

// isUnquotedFrame knows Spyder's "File lib/io.py:365 in f", and a frame that has lost its start to the copy.
func (d *document) isUnquotedFrame(number int) bool {
	line := d.lines[number]
	const ending = 7 // the tokens of: ", line 365, in f
	if line.end-line.first < ending || d.word(line.end-2) != "in" {
		return false
	}
	c := d.cursor(line.end - ending)
	isCut := c.accept(`"`, ",", "line") && c.next().Kind == token.Number
	return isCut || d.word(line.first) == "file" && d.token(line.end-3).Kind == token.Number && d.word(line.end-4) == ":"
}

// isNativeFrame knows the "[bt] (3) lib.so(f+0x4c)" of MXNet, TVM and XGBoost.
func (d *document) isNativeFrame(number int) bool {
	c := d.cursor(d.lines[number].first)
	return c.accept("[", "bt", "]", "(")
}

// isIPythonFrame knows "File lib/io.py:365, in f" and "lib/io.py in f(a)", which may be copied without the traceback's first line.
// The numbered lines of source under it tell it from prose.
func (d *document) isIPythonFrame(number int) bool {
	line, next := d.lines[number], d.cursor(d.lines[number+1].first)
	if next.peek().Kind != token.Number && !next.accept("-", "-") {
		return false
	}
	for at := line.first; at < line.end; at++ {
		c := d.cursor(at)
		if c.accept(".") && c.acceptAny("py", "pyc", "pyx") && (c.is("in") || c.accept(":") && c.next().Kind == token.Number && c.accept(",", "in")) {
			return true
		}
	}
	return false
}

// showsSource reports whether the line after a file's name is from that file. Python has none to show for
// code typed at a prompt, and a traceback may be cut short, so what follows can be a print or the user's own code.
func (d *document) showsSource(number int) bool {
	return d.lines[number].prompt == "" && !d.opensPrint(number) && d.indent(number) >= d.indent(number-1)
}

// opensPrint reports whether a line starts as a printed shape does.
func (d *document) opensPrint(number int) bool {
	c := d.cursor(d.lines[number].first)
	if c.accept("torch", ".", "size", "(") || c.is("(") && d.numberAt(c.at+1) {
		return true
	}
	return c.next().Kind == token.Word && c.accept(".", "shape", "=") && d.touches(c.at-1) && d.touches(c.at)
}

// indent counts the spaces just before a line's first token.
func (d *document) indent(number int) int {
	before := d.text[d.lines[number].start:d.tokens[d.lines[number].first].Start]
	return utf8.RuneCountInString(before[len(strings.TrimRightFunc(before, unicode.IsSpace)):])
}

// isWarningLine reports whether a line starts as Python's warnings do: "train.py:12: UserWarning:".
func (d *document) isWarningLine(number int) bool {
	const reach = 80
	line := d.lines[number]
	for at := line.first; at < min(line.end, line.first+reach); at++ {
		if strings.HasSuffix(d.word(at), "warning") && d.word(at+1) == ":" && d.word(at) != "warning" {
			return true
		}
	}
	return false
}

// isErrorLine reports whether a line is part of a message, or starts as Python's report of an exception does.
func (d *document) isErrorLine(number int) bool {
	if d.lines[number].reports {
		return true
	}
	c := d.cursor(d.lines[number].first)
	name := c.next().Text
	for c.accept(".") && c.onLine(number) {
		name = c.next().Text
	}
	return namesError(name) && c.is(":")
}

func namesError(word string) bool {
	return strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception") || strings.HasSuffix(word, "warning")
}

// gluedPrints returns the bytes at which a print may start on the last error's line. A
// traceback is often copied without its final line break, and the next paste then continues it.
func (d *document) gluedPrints() (starts []int) {
	number := len(d.lines) - 2
	for number >= 0 && !d.isErrorLine(number) {
		number--
	}
	if number < 0 {
		return nil
	}
	from, to := d.bytes(d.lines[number].span)
	line := d.cleared[from:to]
	openings := []string{"torch.Size(", "shape=", "(("}
	if beforeStrides, _, found := strings.Cut(line[max(strings.Index(line, ".shape"), 0):], ".stride"); found {
		owner := beforeStrides[strings.LastIndexByte(beforeStrides, ' ')+1:]
		openings = slices.Insert(openings, 0, owner+".shape")
	}
	for _, opening := range openings {
		if at := strings.Index(line, opening); at > 0 && line[at-1] != ' ' {
			starts = append(starts, from+at)
		}
	}
	for at := d.lines[number].first + 1; at < d.lines[number].end; at++ {
		if d.word(at) == "(" && d.touches(at) && d.numberAt(at+1) {
			return append(starts, d.tokens[at].Start)
		}
	}
	return starts
}

// OwnLine returns the last line of source that a traceback quotes from outside any installed package, or "".
func (p Paste) OwnLine() string {
	d := p.s.document
	isInstalled := func(t piece) bool { return t.Text == "packages" || t.Text == "lib" || t.Text == "frozen" }
	for number := len(d.lines) - 2; number > 0; number-- {
		frame, source := d.lines[number-1], d.lines[number]
		isFrame := frame.quoted && d.word(frame.first) == "file" && !slices.ContainsFunc(d.tokens[frame.first:frame.end], isInstalled)
		if isFrame && source.quoted && d.word(source.first) != "raise" && d.isCall(source.span) && !strings.Contains(d.spelling(source.span), "**kwargs") {
			return strings.Join(strings.Fields(d.written(source.span)), " ")
		}
	}
	return ""
}

// isCall reports whether a line of a traceback's source calls something with arguments.
func (d *document) isCall(line span) bool {
	for at := line.first; at < line.end && d.word(line.first) != "file"; at++ {
		if d.word(at) == "(" && d.word(at+1) != ")" {
			return true
		}
	}
	return false
}

// EndsInTraceback reports whether the text stops among a traceback's frames, before the error that they lead to.
func (p Paste) EndsInTraceback() bool {
	const reach = 3 // The last lines may be cut too short to know.
	lines := p.s.lines[:len(p.s.lines)-1]
	last := lines[max(len(lines)-reach, 0):]
	return slices.ContainsFunc(last, func(l line) bool { return l.quoted }) && !slices.ContainsFunc(last, func(l line) bool { return l.reports })
}
