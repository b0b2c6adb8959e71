package ops

import (
	"slices"

	"github.com/stridescope/stridescope/internal/moves"
	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
)

// Write is a store into memory that exists already.
type Write struct {
	// Target is the array written to. Its Origin says what happened.
	Target Array
	// Racy is set if the elements overlap each other or their source, and the library does not notice.
	Racy bool
	// ReadsItself is set if the source is known to overlap the target, which NumPy allows for.
	ReadsItself bool
	// cells are the addresses written, if they are few.
	cells []int64
}

// Assign is a[subscripts] = source.
func (a Array) Assign(subscripts []Subscript, source Array) Write {
	if a.Scalar {
		Refuse("A NumPy scalar cannot be written to.")
	}
	a.checkWritable()
	if a.fillsUnknownMask(subscripts, source) {
		source.checkStorable(a)
		return a.somewhere()
	}
	s := a.locate(subscripts)
	if a.IsTorch() && wideUnsigned(a.DType()) && len(s.lookups) > 0 {
		unmodelled("PyTorch's write to "+a.DType().String()+" through an index array", "Convert to int64 first.")
	}
	if !a.IsTorch() && s.isElement(subscripts) && source.Rank() > 0 {
		Refuse("One element cannot be set to a sequence.")
	}
	g := source.geometry()
	for len(g.shape) > s.view.Rank() && g.shape[0] == 1 && len(s.lookups) == 0 {
		g.remove(0)
	}
	source = source.viewAs(g)
	switch {
	case len(s.lookups) > 0:
		return s.scatter(source)
	case a.IsTorch() && !source.weak && source.Rank() == 0:
		return s.view.Fill(source)
	case a.IsTorch() && !source.weak && !slices.Equal(source.Shape(), s.view.Shape()):
		// PyTorch views the source without its leading unit axes, which renews the strides of the others.
		shape := source.Shape()
		for len(shape) > 0 && shape[0] == 1 {
			shape = shape[1:]
		}
		source = source.Reshape(shape, C, Never).Broadcast(s.view.Shape())
	}
	return s.view.CopyFrom(source)
}

// fillsUnknownMask recognises a[mask] = number, which fits however many elements the mask has set.
func (a Array) fillsUnknownMask(subscripts []Subscript, source Array) bool {
	if len(subscripts) != 1 || source.Rank() > 0 || len(a.Layout.BroadcastAxes()) > 0 {
		return false
	}
	mask, isArray := subscripts[0].(Array)
	if !isArray || !isMask(mask) || mask.Rank() > a.Rank() || !slices.Equal(mask.Shape(), a.Shape()[:mask.Rank()]) {
		return false
	}
	_, known := mask.Values()
	return !known
}

// Fill stores one value in every element. PyTorch allows a Python number even where they repeat.
func (a Array) Fill(value Array) Write {
	a.checkWritable()
	if value.Rank() > 0 {
		Refuse("A fill takes one number, not shape %s.", prose.Tuple(value.Shape()))
	}
	if a.IsTorch() && !value.weak {
		a.checkNoRepeats()
	}
	value.checkStorable(a)
	a.take(value.viewAs(value.geometry().stretched(a.Shape())))
	return a.written("Fills")
}

// CopyFrom stores the source's elements, broadcast and cast.
func (a Array) CopyFrom(source Array) Write {
	a.checkWritable()
	if !a.identical(source) {
		a.checkNoRepeats()
	}
	source.checkStorable(a)
	stretched := source.viewAs(source.geometry().stretched(a.Shape()))
	racy := a.checkOverlap(source)
	a.take(stretched)
	if racy || a.overlapsItself() && source.Layout.Count() > 1 {
		a.setItems(func(int) []byte { return nil })
	}
	w := a.written("Writes")
	if source.DType() == a.DType() && !source.weak {
		w.Target.Origin.Transfer = &Transfer{moves.Move{From: stretched.Layout, To: a.Layout}, source.Memory}
	}
	a.Memory.Copied = a.Memory.Copied || source.Memory.given && !a.Memory.given
	return w.warnIf(racy).noteBuffering(source)
}

// CopyTo is np.copyto, which checks the cast.
func (a Array) CopyTo(source Array, rule string) Write {
	if a.ReadOnly && a.identical(source) {
		unmodelled("Copying a read-only array onto itself", "Leave it out.")
	}
	from := source.DType()
	if source.weak {
		from = resultType(a.Library, a, source)
	}
	if !CanCast(from, a.DType(), rule) {
		Refuse("The rule '%s' does not allow a cast from %s to %s.", rule, from, a.DType())
	}
	return a.Assign([]Subscript{Ellipsis{}}, source)
}

// Update is a op= operand, or an operator of one operand applied in place.
func (a Array) Update(op Operator, operand ...Array) Write {
	operands := append([]Array{a}, operand...)
	a.checkWritable()
	a.checkNoRepeats()
	last := operands[len(operands)-1]
	a.record(last)
	if leader(operands).Device != a.Device {
		Refuse("The tensors are on different devices, %s and %s.", a.Device, last.Device)
	}
	inner, dtype := op.types(a.Library, operands)
	op.checkOperands(a.Library, operands, inner, a.Shape())
	if category(dtype) > category(a.DType()) || !a.IsTorch() && !CanCast(dtype, a.DType(), "same_kind") {
		Refuse("The result is %s, which cannot be stored in place in %s.", dtype, a.DType())
	}
	stretched := last.viewAs(last.geometry().stretched(a.Shape()))
	racy := len(operand) > 0 && a.checkOverlap(last)
	sequential := a.IsTorch() && last.weak && a.Device == CPU && inner == a.DType()
	switch repeats := a.overlapsItself(); {
	case racy, repeats && !sequential:
		a.setItems(func(int) []byte { return nil })
	case repeats:
		// PyTorch reads each element as it comes to it, so a shared cell is updated again and again.
		values, _ := stretched.Values()
		cells := addresses(a.Layout)
		a.setItems(func(i int) []byte {
			return encode(op.applyIn(inner, decode(a.Memory.load(cells[i], dtype.Size()), dtype), values[i]), dtype)
		})
	default:
		values := op.compute(operands, a.Layout, inner)
		a.setItems(func(i int) []byte { return recode(encode(values[i], dtype), dtype, a.DType()) })
	}
	return a.written("Updates").warnIf(racy).noteBuffering(last)
}

// Overwrite is the in-place form of an operation, given the result of the other form and its other operands.
func (a Array) Overwrite(result Array, operands ...Array) Write {
	a.checkWritable()
	if len(a.Layout.BroadcastAxes()) > 0 || slices.ContainsFunc(operands, func(other Array) bool { return other.Memory == a.Memory }) {
		unmodelled("This in-place operation on a broadcast, or with an operand in the same buffer,", "Use the form that returns a new tensor.")
	}
	result.needShape("The result", a.Shape())
	if category(result.DType()) > category(a.DType()) {
		Refuse("The result is %s, which cannot be stored in place in %s.", result.DType(), a.DType())
	}
	a.record(result)
	a.take(result)
	if a.overlapsItself() {
		a.setItems(func(int) []byte { return nil })
	}
	return a.written("Updates")
}

// somewhere is a write whose positions are not followed.
func (a Array) somewhere() Write {
	a.setItems(func(int) []byte { return nil })
	a.Origin = Origin{}
	return Write{Target: a.Because("Writes in place, at positions that are not followed, so any element counts as changed.")}
}

// Scramble stores values that are not known, as normal_ does.
func (a Array) Scramble() Write {
	a.checkWritable()
	a.checkNoRepeats()
	a.setItems(func(int) []byte { return nil })
	return a.written("Overwrites")
}

func (s selection) scatter(source Array) Write {
	a, p := s.view, s.spread()
	a.checkWritable()
	source.checkStorable(a)
	cells, known := s.addresses(p)
	if source.Rank() > len(p.source.shape) || source.Memory == a.Memory && a.IsTorch() {
		unmodelled("This write through an index array", "Write through slices, or from another tensor with no extra axes.")
	}
	size, stretched := a.Layout.ItemSize(), source.viewAs(source.geometry().stretched(p.source.shape))
	if !known {
		return a.somewhere()
	}
	for i, item := range stretched.items() {
		if slices.Contains(cells[:i], cells[i]) && source.Layout.Count() > 1 {
			item = nil // Which of the values lands last is not promised.
		}
		a.Memory.store(cells[i], size, recode(item, source.DType(), a.DType()))
	}
	return Write{Target: a.Because("Writes %s in place.", prose.Count(int64(len(cells)), "element")), cells: append([]int64{}, cells...)}
}

func (a Array) identical(other Array) bool {
	return a.Memory == other.Memory && a.Layout.Equal(other.Layout)
}

func (a Array) checkWritable() {
	switch {
	case a.Memory.scalar:
		unmodelled("Writing to a NumPy scalar or a view of one", "Make it an array with np.array first.")
	case a.ReadOnly && !a.IsTorch():
		Refuse("The array is read-only, as NumPy's broadcasts, diagonals and sliding windows are, and files mapped for reading. Write to its `.copy()`.")
	case a.Grad && a.Memory.leaf:
		Refuse("A leaf tensor that requires a gradient cannot be changed in place, nor can a view of it.")
	case a.Grad:
		a.checkRecordable()
	}
}

// InPlace checks that the array's own layout may be replaced, as t_ does.
func (a Array) InPlace(result Array) Array {
	a.checkWritable()
	return result
}

// checkNoRepeats is PyTorch's check for internal overlap, which sees only a stride of 0.
func (a Array) checkNoRepeats() {
	if axes := a.Layout.BroadcastAxes(); a.IsTorch() && len(axes) > 0 {
		panic(&Refusal{Axes: axes, First: ".clone()",
			Reason: "PyTorch will not write in place where elements share a cell, and stride 0 on " + prose.Axes(axes) + " makes them. " +
				"A clone can be written to, but is another tensor, so keep it in this one's place."})
	}
}

// checkStorable refuses a Python number that the target's dtype cannot take.
func (a Array) checkStorable(target Array) {
	dtype := target.DType()
	values, _ := a.Values()
	switch {
	case a.IsTorch() && target.IsTorch():
		target.record(a)
	case !a.weak && a.Library != target.Library && target.IsTorch():
		Refuse("A NumPy array cannot be stored in a tensor; wrap it in `torch.from_numpy`.")
	case !a.weak && a.IsTorch() && !target.IsTorch():
		a.ToNumPy()
	case !a.weak:
	case a.IsComplex() && category(dtype) < complexed && category(dtype) != boolean:
		Refuse("A complex number cannot be stored in %s.", dtype)
	case target.IsTorch() && dtype.Kind() == layoutcore.Uint && category(a.DType()) == integral:
		// PyTorch lets a negative number wrap around.
		if whole, _ := AsInt(values[0]); !fits(-whole, dtype) {
			a.checkFits(dtype)
		}
	default:
		a.checkFits(dtype)
	}
}

// checkOverlap is PyTorch's check of a source against its target. It reports an overlap that the check misses.
func (a Array) checkOverlap(source Array) (missed bool) {
	l, other := a.Layout, source.Layout
	if !a.IsTorch() || a.Memory != source.Memory || !l.Span().Meets(other.Span()) {
		return false
	}
	strides, _ := l.ElementStrides()
	otherStrides, _ := other.ElementStrides()
	if l.Dense() && other.Dense() && a.storage == source.storage && (l.Span() != other.Span() || !slices.Equal(strides, otherStrides)) {
		Refuse("PyTorch will not write to a tensor from another that partly overlaps it. Use the source's `.clone()`.")
	}
	return !l.SameAddresses(other) && (!small(l) || !small(other) || l.Shares(other).Answer != layoutcore.No)
}

func (a Array) overlapsItself() bool {
	return small(a.Layout) && a.Layout.Overlap().Answer != layoutcore.No
}

func (a Array) written(verb string) Write {
	a.Origin = Origin{}
	w := Write{Target: a.Because("%s %s in place.", verb, prose.Count(a.Layout.Count(), "element"))}
	if small(a.Layout) {
		w.cells = append([]int64{}, addresses(a.Layout)...)
	}
	if a.overlapsItself() && verb != "Fills" {
		w.Racy = true
		w.Target.Origin.Reason += " Some of them share a cell, which " + a.LibraryName() + " does not notice: it runs silently, and writes such a cell more than once."
	}
	return w
}

func (w Write) warnIf(racy bool) Write {
	if racy {
		w.Racy = true
		w.Target.Origin.Reason += " The source's span crosses the target's, which PyTorch does not notice here; where they overlap, the result depends on the order of its loops."
	}
	return w
}

// noteBuffering says why a source that overlaps its target does no harm in NumPy.
func (w Write) noteBuffering(source Array) Write {
	a := w.Target
	if a.IsTorch() || source.Memory != a.Memory || a.identical(source) {
		return w
	}
	if small(a.Layout) && small(source.Layout) {
		w.ReadsItself = a.Layout.Shares(source.Layout).Answer == layoutcore.Yes
	} else {
		w.ReadsItself = a.Layout.Dense() && source.Layout.Dense() && a.Layout.Span().Meets(source.Layout.Span())
	}
	if w.ReadsItself && a.Device == CPU {
		w.Target.Origin.Reason += " The source overlaps the target. Since 1.13 NumPy acts as if it had copied the source first; before, it could read what it had just written."
	}
	return w
}

// Reaches says whether the write changed an element of the alias, and which if they are few.
func (w Write) Reaches(alias Array, budget *layoutcore.Budget) (indices [][]int64, answer layoutcore.Answer) {
	l, size := alias.Layout, w.Target.Layout.ItemSize()
	switch {
	case alias.Memory != w.Target.Memory || !l.Span().Meets(w.Target.Layout.Span()):
		return nil, layoutcore.No
	case w.cells == nil:
		return nil, budget.Shares(l, w.Target.Layout).Answer
	case !small(l):
		return w.reachesLarge(l, budget)
	}
	cells := slices.Sorted(slices.Values(w.cells))
	answer = layoutcore.No
	for position, address := range addresses(l) {
		if next, _ := slices.BinarySearch(cells, address-size+1); next < len(cells) && cells[next] < address+l.ItemSize() {
			indices, answer = append(indices, unravel(int64(position), l.Shape())), layoutcore.Yes
		}
	}
	return indices, answer
}

func (w Write) reachesLarge(l layoutcore.Layout, budget *layoutcore.Budget) ([][]int64, layoutcore.Answer) {
	whole := budget.Shares(l, w.Target.Layout).Answer
	if whole == layoutcore.No || int64(len(w.cells)) == w.Target.Layout.Count() && len(w.cells) > 1 {
		return nil, whole
	}
	size := w.Target.Layout.ItemSize()
	for _, cell := range w.cells {
		if answer := budget.Touches(l, layoutcore.Span{Start: cell, End: cell + size}); answer != layoutcore.No {
			if len(w.cells) > 1 || l.ItemSize() < size {
				return nil, answer
			}
			indices, _ := budget.IndicesAt(l, cell, nil, 16)
			return indices, answer
		}
	}
	return nil, layoutcore.No
}
