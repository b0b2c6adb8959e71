package python

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Source is code to run.
type Source struct {
	// Field is the request field that holds the text, or "" for code that the user did not write.
	Field string
	Text  string
	// AnyName lets the code call the given tensor by a name other than x.
	AnyName bool

	// hidden is set on the interpreter's own Python.
	hidden bool
	// breaks holds where each line ends, once that has been asked.
	breaks []int
}

// line returns the number of the line that a byte is on, from 1.
func (source *Source) line(offset int) int {
	if source.breaks == nil {
		source.breaks = []int{}
		for at, c := range []byte(source.Text) {
			if c == '\n' || c == '\r' && !strings.HasPrefix(source.Text[at:], "\r\n") {
				source.breaks = append(source.breaks, at)
			}
		}
	}
	before, _ := slices.BinarySearch(source.breaks, offset)
	return before + 1
}

// place words a part of the source as a step's place is worded.
func (source *Source) place(at span) string {
	return Step{Code: source.excerpt(at), Line: source.line(at.Start)}.Place()
}

// excerpt is a part of the source, cut short if it is long.
func (source *Source) excerpt(at span) string {
	end := min(at.End, at.Start+longestCode)
	if end == at.End {
		return source.Text[at.Start:end]
	}
	for end > at.Start && !utf8.RuneStart(source.Text[end]) {
		end--
	}
	return source.Text[at.Start:end] + "…"
}
