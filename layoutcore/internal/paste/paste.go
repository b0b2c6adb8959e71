// Package paste reads the layouts in what people copy from terminals, logs and bug reports.
//
// A text is cleared of noise and cut into tokens once. Each reader knows one grammar
// and turns what it matches into facts; facts that belong together make a record,
// and each record becomes a Layout. Nothing here fills in a missing dtype, unit or
// offset: a Layout holds what the text says, and leaves the rest to its caller.
package paste

import (
	"slices"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/memref"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// Paste is what a text holds.
type Paste struct {
	// Layouts are in written order. Incomplete ones are kept only if none is complete.
	Layouts []Layout
	// Refusal is a library's error message, if the text has one.
	Refusal *Refusal
	// Finding says how an operation in the text breaks its own rule, or is "".
	Finding string
	// Notes are remarks about the reading as a whole.
	Notes []string
	// Code is the Python in the text.
	Code Code

	s *scanner
	// whole is the text, if s has it without its blocks.
	whole  string
	blocks []Unread
	// sources are the records that the layouts depend on. used is their tokens, and repeated those of their repeats.
	sources        []*record
	used, repeated []span
}

// Layout is what a text says about one tensor. A field at its zero value was not given.
type Layout struct {
	Name string
	// Owned is set when the name is the tensor's own in code, as a is in a.shape.
	Owned bool
	Origin
	Shape, Strides []Number
	// Packing or Order implies the strides, when there are none.
	Packing     Packing
	Order       layoutcore.Order
	NullStrides bool
	// HidesStrides is set when missing strides are unknown, rather than those of C order.
	HidesStrides bool
	Rank         *int64

	DType    string
	ItemSize int64
	Offset   *Amount
	Buffer   *Amount
	Device   string
	ReadOnly bool
	// Pointer is the address of element [0, ..., 0], and Base that of the buffer.
	Pointer, Base uint64
	// Allocation names the buffer that the tensor lies in, when the text shows its making.
	Allocation string
	// Aliased is set when the text shows the tensor being made as a view of the one before it.
	Aliased bool
	// CContiguous and FContiguous are what the text claims.
	CContiguous, FContiguous *bool

	Memref    *memref.Type
	TensorMap *tensor.TMA
	Nesting   *Nesting
	// Operation is code, on x, that the text reports as attempted.
	Operation string
	// Broadcasts is set on the operands of a failed broadcast.
	Broadcasts bool

	Guesses []Guess
	Notes   []string
	Marks   []Mark
	// Fault says why the layout cannot be used, and Instead is a text that comes near it.
	Fault   *layoutcore.Error
	Instead string
}

// Packing is a packed order that suits any rank.
type Packing string

// The packings.
const (
	RowMajor    Packing = "C"
	ColumnMajor Packing = "F"
)

// Amount is an offset or a size. Its unit is empty if it is that of the strides.
type Amount struct {
	Number
	Unit tensor.Unit
}

// Guess is a choice that reading had to make.
type Guess struct {
	Field, Value, Why string
	// Label and Set describe the other reading, as a request's fields, if there is one.
	Label string
	Set   map[string]string
}

// Mark is the half-open range of bytes from which a field was read.
type Mark struct {
	Field      string
	Start, End int
}

// OfArray describes an array in C order on a CUDA device.
func OfArray(name string, shape []int64, dtype string) Layout {
	return Layout{Origin: whole(form(name, tensor.Elements, "")), Shape: constants(shape...), Packing: RowMajor, DType: dtype, Device: "cuda"}
}

// Complete reports whether the text gives both the shape and the strides.
func (l Layout) Complete() bool { return l.Shape != nil && l.Placed() }

// IsAsserted reports whether it comes from the assertion of a compiled graph.
func (l Layout) IsAsserted() bool { return l.Form == inductorAssert.Form }

// IsNumbaType reports whether it was written as array(float64, 2d, C).
func (l Layout) IsNumbaType() bool { return l.Form == numbaType.Form }

// Placed reports whether the text gives the strides, implies them or rules them out.
func (l Layout) Placed() bool {
	return l.Strides != nil || l.Packing != "" || l.Order != nil || l.Memref != nil
}

// Read finds the layouts, the error message and the code in a text.
func Read(text string) (Paste, error) {
	p, err := readPrints(text)
	if slices.ContainsFunc(p.Layouts, func(l Layout) bool { return l.Generated }) { // A compiler writes functions too.
		return p, err
	}
	text = undressed(text)
	p, err = readAroundBlocks(text, p, err)
	p.Code.All = withoutEchoes(text, p.Code.All)
	p.Code.IsCython = isCython(text)
	return p, err
}

func readPrints(text string) (Paste, error) {
	p, err := readLines(text, 0)
	if err != nil || slices.ContainsFunc(p.Layouts, Layout.Complete) {
		return p, err
	}
	for _, start := range p.s.gluedPrints() {
		if parted, err := readLines(text, start); err == nil && slices.ContainsFunc(parted.Layouts, Layout.Complete) {
			return parted, nil
		}
	}
	return p, nil
}

func readLines(text string, lineBreak int) (Paste, error) {
	d, err := newDocument(text, lineBreak)
	if err != nil {
		return Paste{}, err
	}
	s := &scanner{document: d}
	s.refusal = s.findRefusal()
	s.scan()
	return s.finish(), nil
}

// Lines counts those of the text that are not blank, outside its functions and classes.
func (p Paste) Lines() int { return len(p.s.lines) - 1 }
