package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// StandIns holds the choices for what the code leaves undefined. The zero value makes them all by default.
type StandIns struct {
	// Given are the user's own values, by the names that the code uses.
	Given map[string]int64
	// Library is that of a tensor whose use does not show one.
	Library tensor.Library

	// ignoresComments is set once the shapes that they state have been tried, and did not suit the code.
	ignoresComments bool
	// pinned holds the extents that Given sets under another name, as B in B, T = x.shape.
	pinned map[string]int64
	// The rest are what Solve has chosen in place of the defaults, by each unknown's path.
	numbers map[string]int64
	ranks   map[string]int64
	tensors map[string]bool
	dtypes  map[string]string
	// changed is the number that Solve set last.
	changed string
}

// usualRank is that of a stand-in whose use shows none.
const usualRank = 3

type standInKind int

const (
	aNumber standInKind = iota
	aFlag
	aTensor
	// undecided is an unknown that could have been a number or a tensor.
	undecided
	// optional is a parameter that was left at None.
	optional
)

// standIn is one choice that a run depended on.
type standIn struct {
	key  string
	kind standInKind
	// value is a number's, 0 or 1 for a flag, and a tensor's rank.
	value int64
	// factor is a number's identity, and of is the tensor whose extent it is, if any.
	factor *factor
	of     *unknown
	// adapts is set on the extent of a call's result that is likeliest to differ from its input's.
	adapts bool
	// about says what a flag decides.
	about string
	shape []int64
}

func (s *Interpreter) meet(met standIn) {
	if key := (metKey{met.key, met.kind}); !s.wasMet[key] {
		s.wasMet[key] = true
		s.met = append(s.met, met)
	}
}

type metKey struct {
	key  string
	kind standInKind
}

// small returns a stand-in's default, which no earlier one has as long as there are few.
// It stays the same from one attempt to the next, so that a change in one place moves nothing else.
func (s *Interpreter) small(key string) int64 {
	const smallest, distinct = 2, 8
	if strings.HasSuffix(key, "get_rank()") || key == "rank" && strings.Contains(s.source.Text, "init_process_group") { // Only this process is sure to exist.
		return 0
	}
	if s.defaults == nil {
		s.defaults = map[string]int64{}
	}
	if s.defaults[key] == 0 {
		s.defaults[key] = smallest + int64(len(s.defaults)%distinct)
	}
	return s.defaults[key]
}

// chosen returns a stand-in's value.
func (s *Interpreter) chosen(key string, otherwise int64) int64 {
	if value, ok := s.StandIns.Given[key]; ok {
		s.UsedSymbols[key] = true
		return value
	}
	if value, ok := s.StandIns.pinned[key]; ok {
		return value
	}
	if value, ok := s.StandIns.numbers[key]; ok {
		return value
	}
	return otherwise
}

func (s *Interpreter) standInNumber(key string, otherwise int64) *size {
	f := &factor{name: key, value: s.chosen(key, otherwise)}
	f.guessed = !s.UsedSymbols[key]
	if f.guessed {
		s.meet(standIn{key: key, kind: aNumber, value: f.value, factor: f})
	}
	return sizeOf(f)
}

// guessFlag decides what the code leaves open. By default it is false.
func (s *Interpreter) guessFlag(key, about string) bool {
	value := s.chosen(key, 0)
	if !s.UsedSymbols[key] {
		s.meet(standIn{key: key, kind: aFlag, value: value, about: about})
	}
	return value != 0
}

// ExtentSymbol is the symbol that sets one extent of a stand-in tensor.
func ExtentSymbol(name string, axis int) string { return name + ".shape[" + strconv.Itoa(axis) + "]" }

// standInExtent makes one extent of a tensor that stands in for u.
func (s *Interpreter) standInExtent(u *unknown, axis int, otherwise int64) *size {
	key := ExtentSymbol(u.path, axis)
	f := &factor{value: s.chosen(key, otherwise), key: key}
	_, isPinned := s.StandIns.pinned[key]
	f.guessed = !s.UsedSymbols[key] && !isPinned
	if f.guessed {
		s.meet(standIn{key: key, kind: aNumber, value: f.value, factor: f, of: u})
	}
	return sizeOf(f)
}

// hasOpenShape reports whether nothing has settled an unknown tensor's shape yet, so that its use may suggest one.
func (s *Interpreter) hasOpenShape(u *unknown) bool {
	_, ranked := s.StandIns.ranks[u.path]
	return !ranked && u.asTensor == nil && u.like == nil && s.given == nil
}

// suggestedSizes returns the shape that the first method called on an unknown tensor points to, or nil.
func (s *Interpreter) suggestedSizes(u *unknown, method string, positional []argument) (sizes []*size) {
	var items []value
	for _, given := range positional {
		if q, ok := given.value.(*sequence); ok {
			items = append(items, q.items...)
		} else {
			items = append(items, given.value)
		}
	}
	if method == "item" && len(items) == 0 {
		return []*size{}
	}
	if !s.hasOpenShape(u) || len(items) > layoutcore.MaxRank {
		return nil
	}
	switch {
	case method == "permute", method == "transpose" && len(items) > 2:
		return s.freeSizes(u, len(items))
	case method == "t":
		return s.freeSizes(u, 2)
	case method == "unfold" && len(items) == 3:
		return s.windowedSizes(u, items)
	case method != "view" && method != "reshape":
		return nil
	}
	for axis, item := range items {
		extent, ok := asSize(item)
		switch {
		case !ok:
			return nil
		case extent.value == -1:
			extent = s.standInExtent(u, axis, s.small(ExtentSymbol(u.path, axis)))
		}
		// In view(B, T, heads, C // heads), the last two were one axis.
		if last := len(sizes) - 1; last >= 0 && len(sizes[last].times(extent).factors) < len(sizes[last].factors)+len(extent.factors) {
			sizes[last] = sizes[last].times(extent)
		} else {
			sizes = append(sizes, extent)
		}
	}
	return sizes
}

// windowedSizes leaves room for two of unfold's windows, which is what shows whether they overlap.
func (s *Interpreter) windowedSizes(u *unknown, items []value) []*size {
	const longest = 1 << 12
	var given [3]int64
	for i, item := range items {
		var known bool
		if given[i], known = plainKnown(item).(int64); !known || given[i] < 0 || given[i] > longest {
			return nil
		}
	}
	axis := int(given[0])
	if axis >= usualRank {
		return nil
	}
	sizes := make([]*size, usualRank)
	for i := range sizes {
		extent := s.small(ExtentSymbol(u.path, i))
		if i == axis {
			extent = given[1] + given[2]
		}
		sizes[i] = s.standInExtent(u, i, extent)
	}
	return sizes
}

// vectorSizes gives an unknown tensor one axis, or is nil if its shape is settled otherwise.
func (s *Interpreter) vectorSizes(u *unknown) []*size {
	if !s.hasOpenShape(u) {
		return nil
	}
	const room = 2 // for the slices that tend to follow a difference
	return []*size{s.standInExtent(u, 0, s.small(ExtentSymbol(u.path, 0))+room)}
}

func (s *Interpreter) freeSizes(u *unknown, rank int) []*size {
	sizes := make([]*size, rank)
	for axis := range sizes {
		sizes[axis] = s.standInExtent(u, axis, s.small(ExtentSymbol(u.path, axis)))
	}
	return sizes
}

// sizesLike gives the result of an unknown call its input's shape. An axis of features is the likeliest to differ.
func (s *Interpreter) sizesLike(u *unknown) []*size {
	sizes, order := make([]*size, u.like.Rank()), layoutcore.FOrder(u.like.Rank())
	if len(order) == 4 { // NCHW
		order = layoutcore.Order{0, 2, 3, 1}
	}
	keepsAxes := !u.mayRearrange
	for _, axis := range order { // Solve tries the latest first.
		own := u.like.Layout.Extent(axis)
		sizes[axis] = s.standInExtent(u, axis, own)
		// Only a change of the last axis is surely one of features: an image may have them first or last.
		keepsAxes = keepsAxes && (sizes[axis].value == own || axis == len(order)-1)
	}
	for axis, extent := range sizes {
		if keepsAxes && extent.value == u.like.Layout.Extent(axis) {
			sizes[axis] = u.like.size(axis)
		}
	}
	if last := len(s.met) - 1; len(order) > 0 && last >= 0 && s.met[last].of == u {
		s.met[last].adapts = true
	}
	return sizes
}

// standInTensor makes a contiguous tensor for an unknown, as a step of its own.
func (s *Interpreter) standInTensor(u *unknown, library tensor.Library, sizes []*size) *object {
	o := ops.Options{Library: cmp.Or(library, s.StandIns.Library, tensor.NumPy), DType: ops.DTypeNamed("float32"), Device: ops.CPU}
	if u.like != nil {
		o = u.like.Options()
		if slices.Contains([]string{"tensor", "Tensor", "to_tensor", "as_tensor", "from_numpy"}, u.lastName()) { // Libraries that say so follow PyTorch's spelling.
			o.Library = tensor.Torch
		}
	} else {
		s.NeedsTensor = true
	}
	switch chosen := s.StandIns.dtypes[u.path]; {
	case chosen != "":
		o.DType = ops.DTypeNamed(chosen)
	case u.like == nil && u.nameHas(indexWords):
		o.DType = ops.DTypeNamed("int64")
	case o.Library == tensor.Torch && !ops.IsFloating(o.DType): // most likely an embedding
		o.DType = ops.DTypeNamed("float32")
	}
	o.Format = ops.C
	assumed := "taken to be contiguous"
	commented := s.commentedSizes(u)
	switch rank, ranked := s.StandIns.ranks[u.path]; {
	case commented != nil:
		sizes, assumed = commented, "shaped after its comment and "+assumed
	case u.ordered != nil && !ranked:
		sizes, o.DType, o.Format = u.ordered.sizes, cmp.Or(u.ordered.dtype, o.DType), u.ordered.format
	case ranked:
		sizes = s.freeSizes(u, int(rank))
	case u.isFramesArray():
		sizes, o.Format = s.freeSizes(u, 2), ops.F
		assumed = "taken to be column-major, as a frame's values mostly are"
	case sizes == nil && u.like != nil:
		sizes = s.sizesLike(u)
	case sizes == nil:
		sizes = s.freeSizes(u, usualRank)
	}
	shape := make([]int64, len(sizes))
	for axis, extent := range sizes {
		shape[axis] = extent.value
	}
	made := &object{Array: ops.Empty(shape, o).Because("A stand-in for `%s`, %s.", u.path, assumed), name: u.path, axes: axesOf(sizes)}
	s.meet(standIn{key: u.path, kind: aTensor, value: int64(len(shape)), shape: shape, of: u})
	outer, outerSite := s.frame, s.site
	s.source, s.silent, s.site = u.source, false, site{span: u.at}
	step := s.record(New, made)
	step.idle, step.StandsIn, step.IsForeign = true, u.ordered == nil, u.ordered != nil
	s.frame, s.site = outer, outerSite
	return made
}

// standInUnder returns the unknown in whose stand-in's buffer a tensor lies, or nil.
func (s *Interpreter) standInUnder(o *object) *unknown {
	for _, met := range s.met {
		if met.kind == aTensor && met.of.asTensor != nil && met.of.asTensor.Memory == o.Memory {
			return met.of
		}
	}
	return nil
}

// maySecretlyShare reports whether two buffers are apart only because one is a stand-in's. Two inputs may be views of each other, and so may a call's result and anything.
func (s *Interpreter) maySecretlyShare(a, b *object) bool {
	first, second := s.standInUnder(a), s.standInUnder(b)
	isResult := func(u *unknown) bool { return u != nil && u.like != nil }
	return a.Memory != b.Memory && (first != nil && second != nil || isResult(first) || isResult(second))
}

// hasInvented reports whether an axis is that of an input's stand-in, which the code does not name and Solve made to fit.
func (s *Interpreter) hasInvented(axes []axis) bool {
	return slices.ContainsFunc(s.met, func(met standIn) bool {
		isInvented := met.factor != nil && met.factor.name == "" && met.of != nil && met.of.like == nil
		_, changed := s.StandIns.numbers[met.key]
		return isInvented && changed && slices.ContainsFunc(axes, func(a axis) bool { return slices.Contains(a.factors, met.factor) })
	})
}

// Guess is a stand-in, for the report to list.
type Guess struct {
	// Name is the symbol that sets a number or a flag, or the path of a tensor.
	Name  string
	Value int64
	// Decides is set for a flag, and says what it does.
	Decides string
	// Shape is set for a tensor, and IsResult if that comes from a call which was not followed.
	Shape    []int64
	IsResult bool
	// Open lists the axes of Shape that are worth setting. A result's others follow its input.
	Open []int
}

// Guesses lists the stand-ins that the run depended on, in order.
func (s *Interpreter) Guesses() (guesses []Guess) {
	listed, adapts := map[string]bool{}, map[string]bool{}
	for _, met := range s.met {
		adapts[met.key] = met.adapts
		guess := Guess{Name: met.key, Value: met.value, Decides: met.about, Shape: met.shape}
		switch {
		case met.kind == undecided, met.kind == optional:
			continue
		case met.kind == aTensor:
			guess.IsResult = met.of.like != nil
			for axis := range met.shape {
				key := ExtentSymbol(met.key, axis)
				if _, changed := s.StandIns.numbers[key]; changed || !guess.IsResult || adapts[key] {
					guess.Open = append(guess.Open, axis)
				}
			}
		case met.of != nil: // An extent is listed with its tensor, unless the code names it.
			guess.Name = met.factor.name
		}
		if guess.Name != "" && !listed[guess.Name] {
			listed[guess.Name] = true
			guesses = append(guesses, guess)
		}
	}
	return guesses
}
