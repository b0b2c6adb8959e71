package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// comments holds what the comments of a source say about its code.
type comments struct {
	// heads holds where each def starts.
	heads  []int
	shapes map[commented][]string
	// exported are the functions that a comment hands to Pythran.
	exported []string
}

// commented is a name, in the code that follows so many defs.
type commented struct {
	heads int
	name  string
}

// shapeOf gives the extents that are stated for a name in the function around a byte, or nil.
func (c *comments) shapeOf(name string, offset int) []string {
	heads, _ := slices.BinarySearch(c.heads, offset+1)
	return c.shapes[commented{heads, name}]
}

func (s *Interpreter) exportsToPythran(function string) bool {
	return !s.source.hidden && slices.Contains(s.commentsOf(s.source).exported, function)
}

// commentsOf reads a source's comments once, however often Solve runs it.
func (s *Interpreter) commentsOf(source *Source) *comments {
	if s.comments == nil {
		s.comments = map[string]*comments{}
	}
	if s.comments[source.Text] == nil {
		s.comments[source.Text] = readComments(source.Text)
	}
	return s.comments[source.Text]
}

// readComments keeps the first shape that is stated for each name. Once the code assigns to a name, a comment is on that new value.
func readComments(text string) *comments {
	read := &comments{shapes: map[commented][]string{}}
	settle := func(name string, extents []string) {
		key := commented{len(read.heads), name}
		if _, isSettled := read.shapes[key]; !isSettled {
			read.shapes[key] = extents
		}
	}
	offset, inDocstring := 0, false
	for line := range strings.Lines(text) {
		quotes := strings.Count(line, `"""`) + strings.Count(line, "'''")
		code, remark, _ := strings.Cut(line, "#")
		if inDocstring || quotes > 0 {
			code, remark = "", line
		}
		if token.Next(code, 0).Text == "def" {
			read.heads = append(read.heads, offset)
		}
		for _, name := range assignedNames(code) {
			settle(name, nil)
		}
		if name, extents := statedShape(token.Scan(remark)); extents != nil {
			settle(name, extents)
		}
		if export, found := strings.CutPrefix(strings.TrimSpace(remark), "pythran export "); found {
			read.exported = append(read.exported, token.Next(export, 0).Text)
		}
		offset += len(line)
		inDocstring = inDocstring != (quotes%2 == 1)
	}
	return read
}

// assignedNames lists the a and b of a line such as "a, b = f(x)".
func assignedNames(code string) []string {
	targets, _, assigns := strings.Cut(code, " = ")
	if !assigns || strings.ContainsAny(targets, "(:") {
		return nil
	}
	return strings.Fields(strings.ReplaceAll(targets, ",", " "))
}

// statedShape reads a line that starts with a name and has one list of extents, right after the name or after a word such as "shape".
func statedShape(tokens []token.Token) (name string, extents []string) {
	first := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Kind == token.Word && t.Text != "param" })
	if first < 0 {
		return "", nil
	}
	introduced := true
	for at := first + 1; at < len(tokens); at++ {
		switch t := tokens[at]; {
		case t.Kind == token.Word:
			introduced = slices.Contains([]string{"shape", "size", "is"}, t.Text) || introduced && t.Text == "of"
		case t.Text == ">": // An arrow leads to a result.
			return "", nil
		case introduced && (t.Text == "(" || t.Text == "["):
			listed := listedExtents(tokens[at+1:])
			if listed != nil && extents != nil { // It allows either.
				return "", nil
			}
			if listed != nil {
				extents = listed
			}
		}
	}
	return tokens[first].Text, extents
}

// listedExtents reads "B, 3, H * W)" as B, 3 and "". It is nil for fewer than two, and for what is no list of sizes.
func listedExtents(tokens []token.Token) (extents []string) {
	const longestExtent = 7
	start := 0
	for at, t := range tokens {
		switch {
		case at-start > longestExtent, len(extents) == layoutcore.MaxRank:
			return nil
		case t.Text == "," || t.Text == ")" || t.Text == "]":
			written, isExtent := writtenExtent(tokens[start:at])
			if !isExtent {
				return nil
			}
			extents, start = append(extents, written), at+1
			if t.Text == "," {
				continue
			}
			if len(extents) < 2 {
				return nil
			}
			return extents
		}
	}
	return nil
}

// writtenExtent reads names and numbers with an operator between each two. It spells only a lone one.
func writtenExtent(tokens []token.Token) (written string, isExtent bool) {
	wantsOperand := true
	for _, t := range tokens {
		isOperand := t.Kind == token.Word || t.Kind == token.Number
		isOperator := t.Kind == token.Sign && strings.Contains("*+-/", t.Text)
		isType := slices.Contains([]string{"optional", "Optional", "Tensor", "ndarray", "int", "float"}, t.Text)
		if isType || isOperand != wantsOperand && t.Text != "/" || !isOperand && !isOperator {
			return "", false
		}
		wantsOperand = isOperator
	}
	if len(tokens) == 1 {
		written = tokens[0].Text
	}
	return written, !wantsOperand
}
