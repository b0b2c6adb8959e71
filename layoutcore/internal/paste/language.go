package paste

import (
	"slices"
	"strings"
)

// Language is a library whose code is not Python, so that it can be asked only for a print.
type Language struct {
	// Print is "" if its arrays come from Python, and are best printed there.
	Name, Print string
	// Unknown is set if nothing shows how to print its arrays.
	Unknown bool
	// signs are the library's names, in lower case.
	signs []string
}

// scopedLanguages write paths as a::b. The first whose sign is in the text is taken.
var scopedLanguages = []Language{
	{Name: "C++ with nanobind", signs: []string{"nb::", "nanobind"}},
	{Name: "C++ with pybind11", signs: []string{"py::", "pybind11"}},
	{Name: "Rust with PyO3", signs: []string{"pyo3", "pyarray1", "pyarray2", "pyarray3", "pyarraydyn", "pyreadonlyarray"}},
	{Name: "C++ with Eigen", Print: eigenPrint, signs: []string{"eigen::", "<eigen/"}},
	{Name: "C++ with LibTorch", Print: libtorchPrint, signs: []string{"torch::", "at::tensor", "c10::"}},
	{Name: "C++ with OpenCV", Print: opencvPrint.Print, signs: []string{"cv::", "opencv2/"}},
	{Name: "C++ with xtensor", Print: xtensorPrint, signs: []string{"xt::"}},
	{Name: "Rust with candle", Print: candle.Print, signs: []string{"candle"}},
	{Name: "Rust with ndarray", Print: rustDebug.Print, signs: []string{"ndarray", "from_shape_vec", "into_shape", "permuted_axes", "array2", "array3", "arrayview2"}},
}

var (
	juliaCode  = Language{Name: "Julia", Print: juliaPrint.Print, signs: []string{"linearalgebra", "permutedims(", "permuteddimsarray", "@view", "println(", "@test ", "@inbounds", "array{float", "array{int", "subarray{", "cuarray{", "using base", "mul!(", "mul_b!("}}
	ggmlCode   = Language{Name: "C with ggml", Print: ggmlPrint.Print, signs: []string{"ggml_"}}
	numpyCCode = Language{Name: "C with NumPy's API", signs: []string{"pyarray_", "pyarrayobject", "py_buffer"}}
	otherCode  = Language{Name: "another language", Unknown: true}
	cythonCode = Language{Name: "Cython"}
)

const (
	eigenPrint    = `std::cout << "shape=(" << x.rows() << ", " << x.cols() << ") strides=(" << x.rowStride() << ", " << x.colStride() << ") unit=elements\n";`
	libtorchPrint = `std::cout << "shape=" << x.sizes() << " strides=" << x.strides() << " unit=elements\n";`
	xtensorPrint  = `std::cout << "shape=" << xt::adapt(x.shape()) << " strides=" << xt::adapt(x.strides()) << " unit=elements\n";`
)

// Language returns what the text's code seems to be written in, or nil. Python may use the same words, so ask only of text that did not run.
func (p Paste) Language() *Language {
	d := p.s.document
	if p.Code.IsCython {
		return &cythonCode
	}
	if p.Code.HasBlocks && parses(p.whole) || d.hasWord("traceback") {
		return nil
	}
	text := lowerASCII([]byte(d.cleared))
	isUsed := func(l Language) bool {
		return slices.ContainsFunc(l.signs, func(sign string) bool { return hasSign(text, sign) })
	}
	if at := slices.IndexFunc(scopedLanguages, isUsed); at >= 0 && strings.Contains(text, "::") && d.hasTerminatedLine() {
		return &scopedLanguages[at]
	}
	for _, language := range []*Language{&ggmlCode, &numpyCCode} {
		if isUsed(*language) && d.hasTerminatedLine() {
			return language
		}
	}
	if isUsed(juliaCode) && !strings.Contains(text, ":=") && !d.hasWord("import") && !d.hasForeignStatements() || strings.Contains(d.text, "julia>") {
		return &juliaCode
	}
	isGo := strings.Contains(text, "package main") || strings.Count(text, " := ") > 1 && !parses(d.cleared)
	isMLIR := strings.Contains(text, "func.func @")
	if isGo || isMLIR || d.hasForeignStatements() && !d.hasPythonImport() {
		return &otherCode
	}
	return nil
}

// hasPythonImport passes over Java's and JavaScript's, which end in a semicolon.
func (d *document) hasPythonImport() bool {
	return slices.ContainsFunc(d.lines, func(l line) bool {
		return slices.ContainsFunc(d.tokens[l.first:l.end], func(t piece) bool { return t.Text == "import" }) && !d.isTerminated(l.span)
	})
}

// hasSign takes a namespace only whole, so that xt:: is not found in context::.
func hasSign(text, sign string) bool {
	for before, after, found := strings.Cut(text, sign); found; before, after, found = strings.Cut(after, sign) {
		if !strings.HasSuffix(sign, "::") || strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz") == before {
			return true
		}
	}
	return false
}

// isCython reports whether a line starts with one of that language's keywords.
func isCython(text string) bool {
	for line := range strings.Lines(text) {
		if first, _, more := strings.Cut(strings.TrimSpace(line), " "); more && slices.Contains([]string{"cdef", "cpdef", "cimport", "ctypedef"}, first) {
			return true
		}
	}
	return false
}

// hasTerminatedLine tells code in C++ or Rust from a message that names one of its types.
func (d *document) hasTerminatedLine() bool {
	for _, line := range d.lines {
		if d.isTerminated(line.span) {
			return true
		}
	}
	return false
}

// hasForeignStatements reports whether several lines end or start as those of C, Rust, JavaScript or Fortran do.
func (d *document) hasForeignStatements() bool {
	count := 0
	for _, line := range d.lines[:len(d.lines)-1] {
		declares := slices.Contains([]string{"var", "local", "let", "const", "auto", "call", "integer", "real", "subroutine"}, d.word(line.first)) && !d.isCapitalised(line.first)
		if !d.isTerminated(line.span) {
			if declares {
				count++
			}
			continue
		}
		count++
		if code := d.spelling(line.span); strings.Contains(code, "->") || strings.HasPrefix(code, "std::") {
			count++ // No Python has these and ends so.
		}
	}
	return count > 1
}

// isTerminated reports whether a line ends in a semicolon, but for a closing brace or a comment.
func (d *document) isTerminated(line span) bool {
	for at := line.first; at < line.end; at++ {
		if d.word(at) == ";" && (at+1 == line.end || d.word(at+1) == "}" || d.word(at+1) == "/") {
			return true
		}
	}
	return false
}
