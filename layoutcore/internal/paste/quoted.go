package paste

// A text may have no error line of its own, and still show the error: in a comment beside the call that failed, or as the raise where its traceback is cut off.

// quotedMessages returns such errors, if their words point to a layout. Their lines stay what they were.
func (d *document) quotedMessages() (found []message) {
	// In a fragment, such a comment is likelier the reason for a line that works.
	isReport := d.hasWord("import") || d.hasWord("traceback")
	for number, line := range d.lines[:len(d.lines)-1] {
		var m message
		var isMessage bool
		switch {
		case number > 0 && d.isFrameLine(d.lines[number-1]):
			m, isMessage = d.raisedError(line.span)
		case isReport:
			m, isMessage = d.commentedError(line.span)
		}
		if isMessage && !d.documented[number] && d.inferFrom(m) != nil {
			found = append(found, m)
		}
	}
	return found
}

// commentedError reads a comment that opens with an exception, as "# ValueError: ..." does.
func (d *document) commentedError(line span) (m message, found bool) {
	c := d.cursor(d.beforeComment(line).end)
	for c.at < line.end && c.is("#", "-", ">", "<", "=") {
		c.at++
	}
	first := c.at
	found = c.at < line.end && d.isException(c.at) && d.word(c.at+1) == ":"
	return message{head: span{first, first + 2}, body: span{first + 2, line.end}}, found && first+2 < line.end
}

// raisedError reads the words of a raise that a frame quotes.
func (d *document) raisedError(line span) (m message, found bool) {
	name := line.first + 1
	found = d.word(line.first) == "raise" && name+2 < line.end && d.isException(name) && d.word(name+1) == "("
	return message{head: span{name, name + 2}, body: span{name + 2, line.end}}, found
}

func (d *document) isException(at int) bool {
	return namesError(d.word(at)) && d.isCapitalised(at) && d.word(at) != "error" && d.word(at) != "warning"
}
