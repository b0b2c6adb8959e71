package script

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
)

// What a script is about shows partly in the words of its code, such as the name of a device.

// IsProgram tells code that runs by itself from a model's class or a few typed lines.
func IsProgram(code string) bool {
	return hasAny(code, "import ") && !hasAny(code, "def forward")
}

// IsModel reports whether the code is, or is cut from, a model's class. A test's method has a self too.
func IsModel(code string) bool {
	return hasAny(code, "def forward") || hasAny(code, "self.") && !hasAny(code, "def test")
}

// isTyped reports whether code is so short that it was most likely written to ask about its last value.
func isTyped(code string, p paste.Paste) bool {
	const mostLines = 3
	return !IsProgram(code) && p.Refusal == nil && strings.Count(paste.Compact(code), "\n") < mostLines
}

// comparers are the words of calls that look at a tensor's values, and change nothing.
var comparers = []string{"close", "allclose", "isclose", "equal", "equals", "Equal", "imshow"}

// isCheck reports whether the code compares, asserts or displays something.
func isCheck(code string) bool {
	return hasAny(code, comparers...) || hasAny(code, "assert", "plot", "pyplot")
}

// calleeOf returns a call's code up to its bracket.
func calleeOf(code string) string {
	callee, _, _ := strings.Cut(code, "(")
	return callee
}

func (s *Script) looksAtLayout() bool {
	return s.mentions("stride(", ".strides", "is_contiguous", ".flags")
}

// compilers are the words of code that another implementation runs.
var compilers = []string{"jit", "njit", "compile", "compiled", "pythran"}

func (s *Script) mentions(words ...string) bool { return hasAny(s.code, words...) }

// hasAny reports whether the text has one of these as whole words.
// The words of a name count, so "equal" is in `assert_equal` and "assert" in `assertTrue`, but "mps" is not in `dumps`.
func hasAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		for from := 0; ; {
			skipped := strings.Index(text[from:], word)
			if skipped < 0 {
				return false
			}
			start := from + skipped
			if !splitsWord(text, start) && !splitsWord(text, start+len(word)) {
				return true
			}
			from = start + 1
		}
	})
}

func splitsWord(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	isLower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	isUpper := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	return isLower(text[at]) && (isLower(text[at-1]) || isUpper(text[at-1]))
}

// lineAround returns the line of the text's code on which a step starts.
func (s *Script) lineAround(step python.Step) string {
	if step.Field != "text" {
		return step.Code
	}
	start := strings.LastIndexAny(s.code[:step.Start], "\r\n") + 1
	line := s.code[start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end]
	}
	return line
}

// isStatement reports whether a step opens its line, so that nothing takes its result.
func (s *Script) isStatement(step python.Step) bool {
	return strings.HasPrefix(strings.TrimSpace(s.lineAround(step)), strings.TrimSuffix(step.Code, "…"))
}
