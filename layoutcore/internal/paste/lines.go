package paste

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// statements are the keywords with which two words in a row are Python, and not prose.
var statements = []string{
	"import", "from", "del", "assert", "async", "await", "for", "while", "if", "elif", "else", "try", "except", "finally", "def", "class", "with", "lambda", "return",
}

// typedLines returns the lines that a person may have written as code: in a session
// those at a prompt or added after it, and otherwise all that are not plainly output.
func (s *scanner) typedLines() (typed []span) {
	lastPrompt := -1
	for i, line := range s.lines {
		if isPython(line.prompt) {
			lastPrompt = i
		}
	}
	marksOutput := s.promptsMarkOutput()
	if marksOutput {
		lastPrompt = -1
	}
	output := s.outputLines()
	inScript := s.word(0) == "import" // A session may follow it.
	prints := s.hasWord("print")
	open, valuesEnd, inTraceback, wasRun := 0, 0, false, false
	for i, line := range s.lines[:len(s.lines)-1] {
		inTraceback = inTraceback && line.prompt == "" || s.word(line.first) == "traceback" || line.quoted
		inScript = inScript && line.prompt == ""
		wasRun = wasRun || typed != nil && s.runsScript(line.span)
		isTyped := false
		switch {
		case line.first < open: // within the brackets of the line before, or after its backslash
			isTyped = true
		case inTraceback:
			inTraceback = !s.isErrorLine(i)
		case line.prompt != "":
			isTyped = !marksOutput && (isPython(line.prompt) || line.prompt == "...")
		case wasRun, line.first < valuesEnd:
		case typed != nil && s.printsValues(line.first):
			valuesEnd = s.statementAt(line.first).end
		case typed != nil && (prints || s.token(line.first).Kind == token.Number) && s.isLabelledRow(line.span):
			valuesEnd = s.endOfBrackets(line.span)
		case (i > lastPrompt || inScript) && !output[i] && !s.isProse(i):
			isTyped = lastPrompt < 0 || inScript || s.isStatement(line.span) && !s.isRepr(line.first)
		}
		if !isTyped {
			if at := s.valuesIn(line.span); at >= 0 && line.first >= valuesEnd { // A label's values may run on over lines.
				valuesEnd = max(s.endOfValues(at), int(s.tokens[at-1].partner))
			}
			continue
		}
		typed = append(typed, line.span)
		open = max(open, s.endOfBrackets(line.span))
		if s.word(line.end-1) == `\` {
			open = max(open, line.end+1)
		}
	}
	return typed
}

// runsScript reports whether a line is a shell's command that runs a Python file, so that the rest is its output.
func (d *document) runsScript(line span) bool {
	has := func(prefix string) bool {
		return slices.ContainsFunc(d.tokens[line.first:line.end], func(t piece) bool { return strings.HasPrefix(t.Text, prefix) })
	}
	return d.word(line.first) == "$" && has("python") && d.word(line.end-1) == "py"
}

// printsValues reports whether a line opens as a printed array does, alone or in a tuple, and goes on to no method.
func (d *document) printsValues(first int) bool {
	c := d.cursor(first)
	c.acceptAny("(", "[")
	return c.acceptAny("array", "tensor") && c.is("(") && d.word(int(c.peek().partner)+1) != "."
}

// valuesIn returns the bracket that opens a printed array's values in a line, or -1.
func (d *document) valuesIn(line span) int {
	for at := line.first; at+2 < line.end; at++ {
		if c := d.cursor(at); c.acceptAny("array", "tensor") && c.accept("(", "[") {
			return at + 2
		}
	}
	return -1
}

// promptsMarkOutput reports whether a script writes >>> before its results: it opens with no prompt, and at none
// does it assign, import or use a name of its own.
func (s *scanner) promptsMarkOutput() bool {
	if s.lines[0].prompt != "" || s.word(0) != "import" && s.word(0) != "from" {
		return false
	}
	return !slices.ContainsFunc(s.lines, func(l line) bool {
		isValue := s.isRepr(l.first) || s.token(l.first).Kind != token.Word || s.isCapitalised(l.first) && !s.isAssignment(l.span) && s.dialogue.assignments[s.spelling(span{l.first, l.first + 1})] == 0
		return isPython(l.prompt) && !isValue
	})
}

func isPython(prompt string) bool {
	return prompt == ">>>" || prompt == "in" || prompt == "(pdb)" || prompt == "ipdb>"
}

// outputLines marks the lines that gave facts, other than in an assignment or a comment.
func (s *scanner) outputLines() []bool {
	output := make([]bool, len(s.lines))
	for _, r := range s.records {
		for _, f := range r.facts {
			line := s.lines[s.lineOf(f.first)]
			endsStatement := f.end == line.end || s.word(f.end) == "#" || s.word(f.end) == ";"
			assigns := s.isAssignment(line.span) && (f.first == line.first && endsStatement || r.start() > line.first && (s.builds || r.isOnlySetting()))
			before := s.tokens[max(line.first, f.first-longestFormula):f.first]
			remarks := slices.ContainsFunc(before, func(t piece) bool { return t.Text == "#" })
			output[s.lineOf(f.first)] = !assigns && !remarks
		}
	}
	return output
}

// isOnlySetting reports whether a record has nothing but what any call may be given, as dtype=torch.float16.
func (r *record) isOnlySetting() bool {
	return !slices.ContainsFunc(r.facts, func(f fact) bool { return f.field != "dtype" && f.field != "device" })
}

func (s *scanner) isAssignment(at span) bool {
	c := s.cursor(at.first)
	for c.peek().Kind == token.Word && c.at < at.end {
		if c.next(); !c.acceptAny(".", ",") {
			return c.is("=")
		}
	}
	return false
}

// magics are IPython's commands that set a notebook up.
var magics = []string{"matplotlib", "load_ext", "autoreload", "pylab", "config", "env", "cd", "pip", "conda", "wget", "git"}

func (s *scanner) isProse(number int) bool {
	line := s.lines[number]
	c := s.cursor(line.first)
	switch t := c.next(); {
	case s.isErrorLine(number), t.Text == "^", t.Text == "~" && c.peek().Kind != token.Word, t.Text == "/", t.Text == "$", t.Text == ":":
		return true
	case (t.Text == "%" || t.Text == "!") && c.touches(c.at) && (c.is("%") || slices.Contains(magics, c.peek().Text)):
		return true
	case s.isRule(line.span), s.isRowOfValues(line.span):
		return true
	case t.Text == "<" && s.word(line.end-1) == ">": // an object's repr
		return true
	case t.Kind != token.Word || c.atLineEnd():
		return false
	case slices.Contains(statements, t.Text), c.is("if"):
		return s.isCapitalised(line.first) // "With this code:", "If I run it"
	case c.is(":"):
		return !s.isAssignment(span{line.first + 2, line.end}) // x: Tensor = ...
	}
	if c.accept(",") && c.next().Kind == token.Word && c.peek().Kind == token.Word && c.onLine(number) && !c.is("if", "in") { // "Sorry, this array"
		return true
	}
	c.at = line.first + 1
	last := s.word(s.beforeComment(line.span).end - 1)
	return c.peek().Kind == token.Word || c.is("'") || last == ":" || last == "?"
}

// isRule reports whether a line opens with a row of dashes or the like, as IPython and pytest draw above a traceback.
func (d *document) isRule(line span) bool {
	opening := d.spelling(span{line.first, min(line.first+3, line.end)})
	return slices.ContainsFunc([]string{"---", "===", "***", "___"}, func(rule string) bool { return strings.HasPrefix(opening, rule) })
}

// isRowOfValues reports whether a line is numbers with no commas, as NumPy and pandas print them.
func (d *document) isRowOfValues(line span) bool {
	numbers := 0
	for _, t := range d.tokens[line.first:line.end] {
		if t.Kind == token.Number {
			numbers++
		} else if strings.Trim(t.Text, "[].-") != "" {
			return false
		}
	}
	return numbers > 1
}

// isLabelledRow reports whether a line is what print(label, values) writes: perhaps a name and a space, and then only numbers.
func (d *document) isLabelledRow(line span) bool {
	c := d.cursor(line.first)
	for c.at < line.end && c.peek().Kind == token.Word && !slices.Contains(statements, c.peek().Text) && !c.is("print") {
		if c.next(); !c.touches(c.at) || !c.accept(".") {
			break
		}
	}
	if c.at > line.first && (c.touches(c.at) || c.is("-", "+", ",")) {
		return false
	}
	rest := d.tokens[min(c.at, line.end):line.end]
	isNumber := func(t piece) bool { return t.Kind == token.Number }
	signs := "[].-+,:"
	if c.at == line.first { // After a name, round brackets may be a call's.
		signs += "()"
	}
	isOther := func(t piece) bool { return !isNumber(t) && strings.Trim(t.Text, signs) != "" }
	isSubscript := c.at > line.first && c.is("[") && parses(d.spelling(line)) // as in x [0, 1]
	return slices.ContainsFunc(rest, isNumber) && !slices.ContainsFunc(rest, isOther) && !isSubscript
}

// endOfBrackets returns where the brackets that a line opens have all closed.
func (d *document) endOfBrackets(line span) (end int) {
	for _, t := range d.tokens[line.first:line.end] {
		end = max(end, int(t.partner)+1)
	}
	return end
}

func (d *document) isCapitalised(at int) bool {
	t := d.tokens[at]
	return d.cleared[t.Start] != t.Text[0]
}

// isRepr reports whether a line that reads as a call is a printed value.
func (s *scanner) isRepr(at int) bool {
	c := s.cursor(at)
	return c.accept("torch", ".", "size") || c.acceptAny("array", "tensor", "dtype") && c.is("(")
}

// isStatement reports whether tokens look like the start of Python.
func (s *scanner) isStatement(line span) bool {
	c := s.cursor(line.first)
	for c.at < line.end && c.is("(", "~") {
		c.at++
	}
	switch t := c.next(); {
	case t.Text == ".":
		return c.peek().Kind == token.Word
	case t.Kind != token.Word || c.atLineEnd():
		return false
	case t.Text == "return":
		return !s.isCapitalised(line.first)
	case c.is(".", "[", "("):
		return c.touches(c.at) && c.touches(c.at+1)
	default:
		return t.Text == "import" || t.Text == "def" || c.is("=", "+", "*", "@", "-", ",")
	}
}
