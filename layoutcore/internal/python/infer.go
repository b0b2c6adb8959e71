package python

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// Infer says whose tensor the code takes x, of this rank, to be, by the first thing in it that only one library
// has. If nothing shows, it is PyTorch's in what reads as a model, and otherwise NumPy's.
func Infer(code string, rank int) (library tensor.Library, shown bool) {
	lines, _ := syntax.Scan(code) // Running the code reports any fault in its syntax.
	likeliest := tensor.NumPy
	var imported []string
	for _, line := range lines {
		lexemes := line.Lexemes
		if lexemes[0].Text == "import" || lexemes[0].Text == "from" {
			imported = append(imported, otherModules(lexemes)...)
			continue
		}
		// A statement may leave out its x, and the dot too.
		before := []syntax.Lexeme{{}}
		if lexemes[0].IsName && lexemes[1].Text == "(" && predefined(lexemes[0].Text) == nil {
			before = append(before, syntax.Lexeme{Text: "."})
		}
		padded := slices.Concat(before, lexemes, make([]syntax.Lexeme, lookAhead))
		for i := 0; i <= len(lexemes); i++ {
			if library := libraryOf(padded[i:], rank); library != "" && !slices.Contains(imported, padded[i].Text) {
				return library, true
			}
			if slices.Contains([]string{"self", "forward", "rearrange", "repeat", "reduce"}, padded[i].Text) && padded[max(i-1, 0)].Text != "." {
				likeliest = tensor.Torch
			}
		}
	}
	return likeliest, false
}

// otherModules lists the names in an import that has nothing to do with NumPy or PyTorch. Their functions are no tensor's methods.
func otherModules(lexemes []syntax.Lexeme) (names []string) {
	for _, l := range lexemes {
		if slices.Contains([]string{"torch", "numpy", "cupy", "pandas", "xarray"}, l.Text) {
			return nil
		}
		if l.IsName {
			names = append(names, l.Text)
		}
	}
	return names
}

// lookAhead is the length of owner.transpose(-1, -2), in lexemes.
const lookAhead = 10

// libraryOf judges lexemes that may read owner.name(first.
func libraryOf(lexemes []syntax.Lexeme, rank int) tensor.Library {
	owner, name, first := lexemes[0].Text, lexemes[2].Text, lexemes[4]
	switch lexemes[1].Text {
	case "sliding_window_view", "as_strided":
		return tensor.NumPy
	case ".":
	default:
		return ""
	}
	called, ofNumPy := lexemes[3].Text == "(", slices.Contains([]string{"np", "numpy", "cp", "cupy"}, owner)
	numbered := called && (isNumber(first.Literal) || first.Text == "-" || first.Text == "*")
	inNumPy, inTorch := members()[".numpy"][name] != nil, members()[".torch"][name] != nil
	switch {
	case owner == "self", owner == "math", name == "data", ofNumPy && slices.Contains([]string{"sqrt", "prod", "log", "pi", "inf", "ceil", "floor"}, name):
		return ""
	case owner == "pd", owner == "xr":
		return tensor.NumPy
	case owner == "F", owner == "nn":
		return tensor.Torch
	case owner == "torch" && slices.Contains([]string{"from_numpy", "from_dlpack", "as_tensor", "tensor"}, name):
		return tensor.NumPy
	case owner == "torch", ofNumPy && name == "from_dlpack":
		return tensor.Torch
	case ofNumPy, inNumPy && !inTorch:
		return tensor.NumPy
	case inTorch && !inNumPy, name == "size" && called, name == "flatten" && numbered, called && slices.Contains([]string{"dim", "start_dim"}, first.Text):
		return tensor.Torch
	case name == "view" && called && (numbered || first.Text == "(" || first.IsName && !namesDType(lexemes[4:])):
		return tensor.Torch
	case name == "repeat" && called && lexemes[5].Text == "," && lexemes[7].Text == ",": // NumPy's takes a count and an axis.
		return tensor.Torch
	case name == "transpose" && numbered && rank != 2 && (owner == "x" || owner == ""):
		// NumPy's transpose would list every axis.
		unsigned := slices.DeleteFunc(slices.Clone(lexemes[4:lookAhead]), func(l syntax.Lexeme) bool { return l.Text == "-" })
		if len(unsigned) > 3 && unsigned[1].Text == "," && unsigned[3].Text == ")" {
			return tensor.Torch
		}
	}
	return ""
}

// namesDType reports whether an argument that starts with a name may be a dtype.
func namesDType(lexemes []syntax.Lexeme) bool {
	name := lexemes[0].Text
	return lexemes[1].Text == "." && !slices.Contains([]string{"shape", "size", "numel"}, lexemes[2].Text) ||
		slices.Contains(pythonTypes, name) || strings.HasPrefix(name, "dt")
}
