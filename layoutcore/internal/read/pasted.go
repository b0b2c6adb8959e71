package read

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/fields"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// resolvePasted makes the scene's first tensor from a pasted layout, which the
// request's fields fill in or override, and lists what it guessed.
func (r *reader) resolvePasted(l paste.Layout, symbols *standIns) error {
	d, err := symbols.draft(l, r.request)
	if err != nil {
		return err
	}
	if l.Rank != nil && *l.Rank != int64(len(d.shape)) {
		return &layoutcore.Error{
			Field: "shape", Message: fmt.Sprintf("The text says rank %d, but the shape has rank %d.", *l.Rank, len(d.shape)),
			Hint: "Give one extent for each axis.",
		}
	}
	r.library = cmp.Or(r.library, l.Library)
	why, err := r.settleUnitAndDType(&d, l)
	if err != nil {
		return err
	}
	d.pastedStrides = !r.request.HasStrides()
	r.implyDevice(&d)
	t, err := d.tensor()
	if err != nil {
		return err
	}
	t.Library, t.Base, r.First = r.library, cmp.Or(t.Base, l.Base), &t
	if l.Pointer != 0 && r.request.Address == nil {
		t.Base = l.Pointer - uint64(t.Layout.Offset())
	}
	if r.request.Shape == nil && !r.request.HasStrides() && r.request.Offset == nil && r.unit == l.Unit {
		t.Memref = l.Memref
	}
	if len(d.shape) == len(l.Shape) {
		t.TensorMap = l.TensorMap
	}
	if why != "" && d.countsUnits() {
		r.assumeUnit(cmp.Or(d.packedInOtherUnit(t.Layout), why))
	}
	if d.offset == nil && !t.Layout.Empty() && (!l.Whole || t.Layout.Offset() != 0) {
		r.assumeOffset(t.Layout)
	}
	r.listGuesses(l)
	r.Notes = slices.Concat(r.Notes, l.Notes, contradictions(l, t.Layout))
	return nil
}

// settleUnitAndDType fills in the two, each of which bears on the other. If the unit is a guess, it returns the reason.
func (r *reader) settleUnitAndDType(d *draft, l paste.Layout) (why string, err error) {
	d.unit = cmp.Or(r.unit, l.Unit)
	if r.unit == "" {
		why = l.Doubt
	}
	guessed := cmp.Or(r.request.DType, l.DType) == ""
	if guessed {
		d.dtype = r.guessDType(*d, l)
	} else if d.dtype, d.recordFields, err = r.resolveDType(cmp.Or(r.request.DType, l.DType)); err != nil {
		return "", err
	}
	if d.unit == "" {
		d.unit, why = guessUnit(*d, r.request)
	}
	r.unit = d.unit
	if guessed {
		r.assumeDType(*d, l)
	} else if d.dtype.Size() == 1 {
		why = ""
	}
	return why, nil
}

func guessUnit(d draft, request fields.Request) (tensor.Unit, string) {
	switch {
	case request.Strides != nil || !slices.ContainsFunc(d.strides, func(stride int64) bool { return stride != 0 }):
		return tensor.Elements, "none was given"
	case allMultiples(d.strides, d.dtype.Size()):
		return tensor.Bytes, "no library is named, and every stride is a multiple of the item size"
	}
	return tensor.Elements, "no library is named, and some stride is not a multiple of the item size"
}

func allMultiples(strides []int64, size int64) bool {
	return !slices.ContainsFunc(strides, func(stride int64) bool { return stride%size != 0 })
}

// contradictions compares the flags and the item size that a text prints with those that its numbers give.
func contradictions(l paste.Layout, layout layoutcore.Layout) (notes []string) {
	check := func(order string, claim *bool, actual bool) {
		if claim != nil && *claim != actual {
			notes = append(notes, fmt.Sprintf("The text says that %s-contiguous is %t, but its numbers give %t. Check the dtype and the unit, and that both are of one array.",
				order, *claim, actual))
		}
	}
	if l.ItemSize > 0 && l.DType != "" && l.ItemSize != layout.ItemSize() {
		notes = append(notes, fmt.Sprintf("The text says that an item has %s, but %s has %d.", prose.Count(l.ItemSize, "byte"), layout.DType(), layout.ItemSize()))
	}
	check("C", l.CContiguous, layout.CContiguous())
	check("F", l.FContiguous, layout.FContiguous())
	return notes
}

// listGuesses lists the reader's own choices, except those that a field has since overridden.
func (r *reader) listGuesses(l paste.Layout) {
	for _, guess := range l.Guesses {
		if r.request.Has(guess.Field) {
			continue
		}
		var alternatives []scene.Edit
		if guess.Set != nil {
			alternatives = []scene.Edit{{Label: guess.Label, Set: guess.Set}}
		}
		r.assume(guess.Field, guess.Value, guess.Why, alternatives...)
	}
	if l.Shape != nil && !l.Placed() && !r.request.HasStrides() && r.First.Layout.Rank() > 0 {
		r.assume("strides", "C order", "none were given", r.columnMajor()...)
	}
}

func (r *reader) columnMajor() []scene.Edit {
	l := r.First.Layout
	packed, err := layoutcore.Packed(l.Shape(), layoutcore.FOrder(l.Rank()), l.DType())
	if err != nil || l.FContiguous() {
		return nil
	}
	strides, _ := packed.ElementStrides()
	return []scene.Edit{{Label: "F order", Set: map[string]string{"strides": prose.Join(strides, ","), "unit": string(tensor.Elements)}}}
}
