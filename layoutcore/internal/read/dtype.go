package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/npyheader"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

const defaultDType = "float32"

var (
	// offeredDTypes are the alternatives to a guess.
	offeredDTypes = []string{defaultDType, "float64", "float16", "uint8"}
	// usualDTypes has the likeliest dtype of each item size, the default first.
	usualDTypes = slices.Concat(offeredDTypes, []string{"complex128"})
)

// resolveDType reads a dtype's name or a record's list of fields, and lists what it guessed.
func (r *reader) resolveDType(spelling string) (layoutcore.DType, []tensor.Field, error) {
	if spelling == "" {
		r.assume("dtype", defaultDType, "none was given", dtypeEdits(offeredDTypes[1:]...)...)
		return knownDType(defaultDType), nil, nil
	}
	if strings.HasPrefix(strings.TrimSpace(spelling), "[") {
		return readRecord(spelling)
	}
	dtype, err := layoutcore.Dialect(r.library).ParseDType(spelling)
	if err != nil || r.library != "" {
		return dtype, nil, err
	}
	for _, dialect := range []layoutcore.Dialect{layoutcore.NumPy, layoutcore.MLIR} {
		if other, err := dialect.ParseDType(spelling); err == nil && other != dtype {
			r.assume("dtype", dtype.String(), "libraries read this spelling differently", dtypeEdits(other.String())...)
			break
		}
	}
	return dtype, nil, nil
}

func readRecord(spelling string) (layoutcore.DType, []tensor.Field, error) {
	dtype, recordFields, err := npyheader.ParseRecord(spelling)
	if err != nil {
		err = &layoutcore.Error{
			Field: "dtype", Message: "Unknown dtype " + prose.Quote(spelling) + ".", End: len(spelling),
			Hint: "Write a record as its `dtype.descr` prints: [('xyz', '<f4', (3,)), ('id', '|u1')].",
		}
	}
	return dtype, recordFields, err
}

func dtypeEdits(names ...string) []scene.Edit {
	edits := make([]scene.Edit, len(names))
	for i, name := range names {
		edits[i] = edit(name, "dtype", name)
	}
	return edits
}

func knownDType(name string) layoutcore.DType {
	dtype, _ := layoutcore.ParseDType(name)
	return dtype
}

// guessDType returns the code's dtype or the default, unless the text rules it out: by an item size, by
// byte strides that it does not divide, or by flags that only another size gives.
func (r *reader) guessDType(d draft, l paste.Layout) layoutcore.DType {
	if made, err := layoutcore.ParseDType(r.dtypeInCode); err == nil && (l.ItemSize == 0 || l.ItemSize == made.Size()) && d.stepsByWhole(made) {
		return made
	}
	for _, name := range usualDTypes {
		d.dtype = knownDType(name)
		if l.ItemSize > 0 || d.unit == tensor.Elements {
			if l.ItemSize == d.dtype.Size() || l.ItemSize == 0 {
				return d.dtype
			}
			continue
		}
		inBytes := d
		inBytes.unit = tensor.Bytes
		layout, err := inBytes.layout()
		fits := allMultiples(d.strides, d.dtype.Size())
		if !fits && d.unit == "" {
			break
		}
		if err == nil && fits && len(contradictions(l, layout)) == 0 {
			return d.dtype
		}
	}
	if void, err := layoutcore.ParseDType("V" + strconv.FormatInt(l.ItemSize, 10)); err == nil {
		return void
	}
	return knownDType(defaultDType)
}

// stepsByWhole reports whether each stride that is ever used could be a whole number of such items.
func (d draft) stepsByWhole(dtype layoutcore.DType) bool {
	for axis, stride := range d.strides {
		if d.unit != tensor.Elements && axis < len(d.shape) && d.shape[axis] > 1 && stride%dtype.Size() != 0 {
			return false
		}
	}
	return true
}

func (r *reader) assumeDType(d draft, l paste.Layout) {
	name, why := d.dtype.String(), "none was given"
	others := slices.DeleteFunc(slices.Clone(offeredDTypes), func(other string) bool { return other == name })
	switch packing := packingDType(d); {
	case name == r.dtypeInCode && name != defaultDType:
		r.tookDTypeFromCode = true
		why = "the print gives none, and the code makes a tensor of that shape with this one"
	case l.ItemSize > 0:
		why, others = "only its size, "+prose.Count(l.ItemSize, "byte")+", was given", nil
		if integer, err := layoutcore.ParseDType("int" + strconv.FormatInt(8*min(l.ItemSize, 32), 10)); err == nil && l.ItemSize&(l.ItemSize-1) == 0 {
			others = []string{integer.String()}
		}
	case name != defaultDType:
		why = "none was given, and the strides or flags do not fit " + defaultDType
	case packing != "":
		why += "; the strides would be packed with " + packing
		others = slices.Insert(slices.DeleteFunc(others, func(other string) bool { return other == packing }), 0, packing)
		r.Notes = append(r.Notes, "The text names no dtype. If it is "+packing+", or any of that size, the layout has no gaps.")
	}
	r.assume("dtype", name, why, dtypeEdits(others...)...)
}

// packingDType returns the dtype of another size that byte strides would be packed with, or "".
func packingDType(d draft) string {
	for _, name := range usualDTypes {
		d.dtype = knownDType(name)
		if layout, err := d.layout(); err == nil && layout.Dense() {
			if name == defaultDType {
				return ""
			}
			return name
		}
	}
	return ""
}
