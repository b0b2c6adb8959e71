package paste

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// message is an error or a warning that a program reported, as opposed to code or prose that speaks of one.
type message struct {
	// head is what marks it as one, such as the exception's name. It is empty if that went with the line's prefix.
	head span
	// body is what it says. For a bare AssertionError, that is the assertion in its traceback.
	body span
}

// codeWords make a line code, whatever follows them.
var codeWords = []string{
	"raise", "assert", "except", "class", "def", "lambda", "if", "elif", "while", "case", "return", "throw", "catch", "import", "from",
}

// openingWords are the other keywords that can start two words of Python. Prose has them too often to rule out more.
var openingWords = []string{"for", "with", "del", "not", "yield", "async", "await", "global"}

// findMessages lists the messages, and marks their lines.
func (d *document) findMessages() {
	hasTraceback := d.hasWord("traceback")
	for number := 0; number < len(d.lines)-1; number++ {
		head, found := d.headOf(number, hasTraceback)
		if !found || d.documented[number] || d.lines[number].prompt != "" {
			continue
		}
		first := number
		if d.word(head.first+1) == "has" && number+2 < len(d.lines) { // a debugger puts the message under the exception's name
			number++
		}
		for d.continuesMessage(number+1, number > first) {
			number++
		}
		for i := first; i <= number; i++ {
			d.lines[i].reports = true
			// A numbered item is an overload's signature, whose shape is no tensor's.
			d.lines[i].quoted = i > first && d.tokens[d.lines[i].first].Kind == token.Number
		}
		m := message{head: head, body: span{head.end, d.lines[number].end}}
		if d.word(head.first) == "assertionerror" && m.body.first == m.body.end {
			m.body = d.failedAssertion(first)
		}
		d.messages = append(d.messages, m)
	}
	if d.messages == nil {
		d.messages = d.bareMessage()
	}
	if d.messages == nil {
		d.messages = d.quotedMessages()
	}
	d.messages = append(d.complaints(hasTraceback || slices.ContainsFunc(d.lines, d.isFrameLine)), d.messages...)
}

var (
	demands = vocabulary{"must", "should be", "needs to", "has to", "have to", "only support*", "not support*", "not allowed", "trying to", "expected", "requires", "cannot", "is not", "are not", "do not", "does not", "share memory", "can only", "violated"}
	persons = vocabulary{"i", "my", "we", "our", "why", "how"}
)

// bareMessage finds a message that was copied without its exception's name: a short text that opens with a demand in no person's voice.
func (d *document) bareMessage() []message {
	const mostLines = 10
	first := d.lines[0]
	isQuoted := d.word(0) == `"` && d.word(first.end-1) == `"` && d.token(1).Kind == token.Word && d.token(2).Kind == token.Word
	isWritten := strings.Contains(d.cleared, `"""`) || slices.ContainsFunc(d.tokens[:first.end], func(t piece) bool { return t.Text == `"` || t.Text == "?" })
	isLabelled := d.word(1) == ":" && !slices.ContainsFunc([]int{0, 2, 3, 4}, func(at int) bool { return d.token(at).Kind != token.Word || at >= first.end || d.isCodeToken(at) })
	if len(d.lines)-1 > mostLines || first.prompt != "" || !isQuoted && (!d.startsSentence(0) && !isLabelled || isWritten) {
		return nil
	}
	m := message{body: first.span}
	words := d.wordingOf(d.withSequel(m).body)
	_, isDemand := words.find(demands)
	if _, isPersonal := words.find(persons); isPersonal || !isDemand {
		return nil
	}
	return []message{m}
}

var failures = vocabulary{"error", "exception", "failed", "fatal", "aborted", "violated"}

// complaints finds the lines on which a program words a failure in a form of its own, and goes on to make a demand.
// In the log of a crash, whose lines may be mixed up, any sentence that makes one will do.
func (d *document) complaints(hasCrashed bool) (found []message) {
	const reach = 12
	for number, line := range d.lines[:len(d.lines)-1] {
		opening := span{line.first, line.first}
		for opening.end < min(line.end, line.first+reach) && !d.isCodeToken(opening.end) && d.word(opening.end) != "'" {
			opening.end++
		}
		isFailure := func(t piece) bool { return slices.Contains(failures, t.Text) }
		saysFailure := slices.ContainsFunc(d.tokens[opening.first:opening.end], isFailure) && !d.isStatementOpening(line.first)
		isSentence := hasCrashed && d.indent(number) == 0 && d.word(line.end-1) != ":" && (d.startsSentence(number) || d.isNamedCall(line.first))
		if line.reports || d.documented[number] || line.prompt != "" || !saysFailure && !isSentence {
			continue
		}
		words := d.wordingOf(line.span)
		_, isPersonal := words.find(persons)
		if _, isDemand := words.find(demands); isDemand && !isPersonal {
			found = append(found, message{head: span{line.first, line.first}, body: line.span})
		}
	}
	return found
}

// isFrameLine reports whether a line opens as a frame of Python's traceback does.
func (d *document) isFrameLine(l line) bool {
	return d.word(l.first) == "file" && d.word(l.first+1) == `"`
}

// isNamedCall reports whether a line opens as "resize():" does, which is how C++ libraries sign a message.
func (d *document) isNamedCall(first int) bool {
	c := d.cursor(first)
	return c.next().Kind == token.Word && c.accept("(", ")", ":")
}

// isStatementOpening reports whether a line starts with a call or an attribute, as log.error(...) does.
func (d *document) isStatementOpening(first int) bool {
	return d.token(first).Kind == token.Word && d.touches(first+1) && (d.word(first+1) == "(" || d.word(first+1) == ".")
}

// withSequel lengthens a message by the sentences right under it, if they make a demand in no person's voice.
func (d *document) withSequel(m message) message {
	const mostLines = 6
	if m.body.first == m.body.end {
		return m
	}
	first := d.lineOf(m.body.end-1) + 1
	longer := m
	for number := first; number < min(first+mostLines, len(d.lines)-1); number++ {
		line := d.lines[number]
		gap := d.text[d.tokens[line.first-1].End:line.start]
		_, isPersonal := d.wordingOf(line.span).find(persons)
		if strings.Count(gap, "\n") > 1 || isPersonal || line.reports || line.quoted || line.prompt != "" || !d.startsSentence(number) {
			break
		}
		longer.body.end = line.end
	}
	if _, isDemand := d.wordingOf(longer.body).find(demands); !isDemand {
		return m
	}
	return longer
}

// headOf finds the start of a message on a line. A file's name or a few words may come first, but no code.
func (d *document) headOf(number int, hasTraceback bool) (head span, found bool) {
	const reach = 80
	line := d.lines[number].span
	if d.hasLevel(number, hasTraceback) {
		return span{line.first, line.first}, true
	}
	if d.startsCode(line.first) {
		return span{}, false
	}
	end := min(line.end, line.first+reach)
	for at := line.first; at < end && !d.isCodeToken(at); at++ {
		if head, found := d.headAt(at, line); found {
			return head, true
		}
		if d.tokens[at].partner > int32(at) {
			at = int(d.tokens[at].partner)
		}
	}
	return span{}, false
}

// hasLevel reports whether "error:" or a logger's level was cleared from a line as its prefix.
// Loggers put their level before every line of a traceback, so a level counts only before a sentence, and with no traceback.
func (d *document) hasLevel(number int, hasTraceback bool) bool {
	line := d.lines[number]
	prefix := strings.ToLower(strings.TrimSpace(d.text[line.start:d.tokens[line.first].Start]))
	if strings.HasSuffix(prefix, "error:") || strings.HasSuffix(prefix, "warning:") {
		return true
	}
	isLevel := strings.Contains(prefix, "error") || strings.Contains(prefix, "warn") || hasGlogLevel(prefix) ||
		strings.HasPrefix(prefix, "[w]") || strings.HasPrefix(prefix, "[e]")
	return isLevel && !hasTraceback && d.startsSentence(number)
}

// hasGlogLevel knows glog's W0314, E0314 and F0314: a warning, an error and a fatal one.
func hasGlogLevel(prefix string) bool {
	word, _, _ := strings.Cut(prefix, " ")
	return len(word) == len("w0314") && strings.Contains("wef", word[:1]) && isDigits(word[1:])
}

// startsSentence reports whether a line opens with two words, as no code does but for its keywords.
func (d *document) startsSentence(number int) bool {
	first := d.lines[number].first
	twoWords := d.token(first).Kind == token.Word && d.token(first+1).Kind == token.Word && d.lineOf(first+1) == number
	return twoWords && !d.isCodeToken(first) && !d.isCodeToken(first+1) && !slices.Contains(openingWords, d.word(first))
}

// startsCode reports whether a line opens with a string, a C comment, or the number of a quoted line.
func (d *document) startsCode(first int) bool {
	c := d.cursor(first)
	if c.peek().Kind == token.Number {
		return !d.touches(first + 1)
	}
	c.acceptAny("f", "r", "b")
	return c.is("'") || c.accept("/", "*")
}

func (d *document) isCodeToken(at int) bool {
	word := d.word(at)
	isComment := word == "#" || word == "/" && d.word(at+1) == "/" && !d.touches(at)
	standsAlone := d.cleared[d.tokens[at].Start] == word[0] && !d.touches(at)
	return isComment || word == `"` || word == "=" || standsAlone && slices.Contains(codeWords, word)
}

// headAt knows the heads of Python, compilers, Rust, Go, C++ and C's assertions.
func (d *document) headAt(at int, line span) (head span, found bool) {
	c := d.cursor(at)
	switch word := c.next().Text; {
	case word == "assertionerror" && at == line.first && c.at == line.end:
		return c.since(at), true
	case word == "ggml_assert" && c.is("(") && d.word(line.end-1) != ";":
		return c.since(at), true
	case word == "exception" && c.accept("has", "occurred", ":"):
		return c.since(at), true
	case namesError(word) && at == line.first && c.accept("(") && c.acceptAny("'", `"`): // an exception's repr
		return c.since(at), true
	case namesError(word), word == "panic", word == "ggml_assert":
		if c.at = at + 1; c.is("[") && c.touches(c.at) { // Rust's error[E0308]
			c.skipGroup()
		}
		if c.peek().Kind == token.Number && word == "error" { // a status code
			c.next()
		}
		// With nothing after it, "I get this error:" is prose.
		first := min(at, d.pathBefore(at+1))
		found = (c.accept(":") || at == line.first && word == "warning" && c.accept(",")) && !c.is(":") && (c.at < line.end || first == line.first)
		return c.since(first), found
	case strings.Contains(word, "_error_") && d.isCapitalised(at): // a status, which may be all the message
		return span{at, at}, true
	case word == "what":
		found = c.accept("(", ")", ":")
		return c.since(at), found
	case word == "panicked":
		found = c.accept("at")
		return c.since(at), found
	case word == "failed":
		check := slices.IndexFunc(d.tokens[line.first:at], namesCheck)
		return span{line.first + check, line.first + check + 1}, check >= 0
	}
	return span{}, false
}

func namesCheck(t piece) bool {
	return t.Text == "assertion" || t.Text == "check" || strings.HasSuffix(t.Text, "_assert")
}

// continuesMessage reports whether a line goes on with the message before it: as words after a colon, or as an item of a list that one opened.
func (d *document) continuesMessage(number int, opened bool) bool {
	line := d.lines[number]
	if line.first == line.end || line.prompt != "" || d.isCodeToken(line.first) {
		return false
	}
	c := d.cursor(line.first)
	if c.accept("(", "0", ")") && c.onLine(number) { // the first of TensorFlow's root errors
		return true
	}
	c.at = line.first
	first := c.next()
	isItem := first.Text == "-" && !c.touches(c.at) || first.Kind == token.Number && c.is(".") && !c.touches(c.at+1)
	isOverload := d.indent(number) > 0 && c.is("(") && d.word(int(c.peek().partner)+1) == ":" // as PyQt lists them
	isItem = isItem || isOverload
	afterColon := d.word(line.first-1) == ":"
	return isItem && (opened || afterColon) || afterColon && d.startsSentence(number)
}

// failedAssertion returns the assert statement that a traceback quotes just before a line, or nothing.
func (d *document) failedAssertion(number int) span {
	above := number - 1
	if above > 0 && slices.Contains([]string{"^", "~"}, d.word(d.lines[above].first)) {
		above--
	}
	if above < 0 || d.word(d.lines[above].first) != "assert" {
		return span{}
	}
	return d.lines[above].span
}

// docstringLines marks the lines between two triple quotes, and the one under a docstring's "Raises".
func (d *document) docstringLines() []bool {
	documented := make([]bool, len(d.lines))
	opened, quote := -1, ""
	for at := 0; at < len(d.tokens)-1; at++ {
		word, number := d.word(at), d.lineOf(at)
		if word == "raises" && d.startsLine(at) {
			documented[number+1] = true
		}
		isTriple := (word == `"` || word == "'") && d.word(at+1) == word && d.word(at+2) == word
		switch {
		case !isTriple:
			continue
		case opened < 0:
			opened, quote = number, word
		case word == quote:
			for i := opened + 1; i <= number; i++ {
				documented[i] = true
			}
			opened = -1
		}
		at += 2
	}
	return documented
}

// HasMessage reports whether the text has an error, a warning or a crash, about layouts or not.
func (p Paste) HasMessage() bool {
	return len(p.s.messages) > 0 || slices.ContainsFunc(p.s.lines, func(l line) bool { return l.quoted }) ||
		slices.ContainsFunc([]string{"traceback", "segmentation", "sigsegv", "exc_bad_access"}, p.s.hasWord)
}
