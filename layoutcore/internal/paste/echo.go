package paste

import (
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// A script's output often stands under it with no mark, and some of its lines would pass for Python. It is known by the words that the script prints.

// wordPair is a word and the token after it.
type wordPair [2]string

// withoutEchoes blanks the output in a text's code. A paragraph of output opens with a line that is no Python and repeats some words of an earlier print.
// Its other lines need only one of those signs.
func withoutEchoes(text, code string) string {
	if !strings.Contains(code, "print(") {
		return code
	}
	rest, printed := []byte(code), map[wordPair]bool{}
	opensParagraph, isOutput := true, false
	for start := 0; start < len(text); {
		line, next := lineAt(text, start)
		if strings.HasPrefix(text[next-1:], "\r\n") {
			next++
		}
		line = strings.TrimSpace(line)
		switch _, arguments, prints := strings.Cut(line, "print("); {
		case prints:
			notePrinted(arguments, printed)
			isOutput = false
		case opensParagraph:
			isOutput = repeats(line, printed) && isNoPython(line)
		}
		if isOutput && (repeats(line, printed) || isNoPython(line)) {
			blankKeepingLines(rest[start:next])
		}
		start, opensParagraph = next, line == ""
	}
	return string(rest)
}

// notePrinted adds the pairs between the first quote and the last.
func notePrinted(arguments string, printed map[wordPair]bool) {
	first, last := strings.IndexAny(arguments, `"'`), strings.LastIndexAny(arguments, `"'`)
	if first < last {
		for _, pair := range wordPairs(arguments[first+1 : last]) {
			printed[pair] = true
		}
	}
}

func repeats(line string, printed map[wordPair]bool) bool {
	for _, pair := range wordPairs(line) {
		if printed[pair] {
			return true
		}
	}
	return false
}

func wordPairs(text string) (pairs []wordPair) {
	tokens := token.Scan(text)
	for i, t := range tokens[:len(tokens)-1] {
		if t.Kind == token.Word && tokens[i+1].Kind != token.End {
			pairs = append(pairs, wordPair{t.Text, tokens[i+1].Text})
		}
	}
	return pairs
}

// isNoPython is false for a line at a prompt, for one that needs the lines around it to parse, and for the start of a block.
func isNoPython(line string) bool {
	first := token.Next(line, 0)
	isOpen := strings.Count(line, "(") > strings.Count(line, ")") || strings.Count(line, "[") > strings.Count(line, "]")
	isPrompt := first.Text == "In" || first.Kind == token.Sign
	return !isOpen && !isPrompt && !strings.HasSuffix(line, ":") && kindOf(line) == plainLine && !parses(line)
}
