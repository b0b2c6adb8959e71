package python

import (
	"slices"
	"strconv"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
)

// A stand-in must be larger than what an index cuts from it. Otherwise the slice would be all of it, and so contiguous, as the real one is not.

// indexedSizes returns the shape that the subscripts on an unknown tensor point to, or nil.
func (s *Interpreter) indexedSizes(u *unknown, subscript value) (sizes []*size) {
	items := []value{subscript}
	if q, ok := subscript.(*sequence); ok {
		items = q.items
	}
	if _, ranked := s.StandIns.ranks[u.path]; ranked || u.like != nil || s.given != nil || len(items) > layoutcore.MaxRank {
		return nil
	}
	addsAxes := slices.Contains(items, value(none{}))
	items = slices.DeleteFunc(slices.Clone(items), func(item value) bool { return item == none{} })
	rest := slices.Index(items, value(ops.Ellipsis{}))
	listsEveryAxis := rest < 0 && len(items) > 0 && (len(items) >= usualRank || addsAxes && isSequence(subscript))
	if !listsEveryAxis {
		if !slices.ContainsFunc(items, func(item value) bool { return isSlice(item) && roomFor(item) > 0 }) {
			return nil
		}
		items = withWholeAxes(items, rest, usualRank)
	}
	for axis, item := range items {
		extent := s.small(ExtentSymbol(u.path, axis))
		switch room := roomFor(item); {
		case isSlice(item) && room > 0:
			extent = room
		case isSlice(item) && listsEveryAxis && u.nameHas([]string{"mask", "bias"}): // It is there to be broadcast.
			extent = 1
		default:
			extent = max(extent, room)
		}
		sizes = append(sizes, s.standInExtent(u, axis, extent))
	}
	return sizes
}

// withWholeAxes spells out the ... at a place, or the one that is implied at the end if that is -1.
func withWholeAxes(items []value, at, rank int) []value {
	before, after := items, []value(nil)
	if at >= 0 {
		before, after = items[:at], items[at+1:]
	}
	whole := slices.Repeat([]value{ops.Slice{}}, max(rank-len(before)-len(after), 0))
	return slices.Concat(before, whole, after)
}

// roomFor returns an extent that a position lies in, or that a slice leaves some of. It is 0 if any will do.
func roomFor(item value) int64 {
	const spare = 2
	switch item := plainKnown(item).(type) {
	case int64:
		return min(item, largestStandIn) + 1
	case ops.Slice:
		if item.Stop != nil && *item.Stop > 0 {
			return min(*item.Stop, largestStandIn) + spare
		}
		if item.Stop == nil && item.Start != nil && *item.Start < -1 {
			return -max(*item.Start, -largestStandIn) + spare
		}
	}
	return 0
}

// checkBounds notes a slice with guessed bounds, as in top:bottom, that is too short to show its gaps.
func (s *Interpreter) checkBounds(start, stop value) {
	const shortest = 2
	if quotient, ok := stop.(*size); ok && start == (none{}) && quotient.isGuessed() && quotient.value == 1 && s.function == nil { // as in :h // 2
		s.noteMisfit(misfit{sizes: [2]int64{1, shortest}})
	}
	low, isLowUnknown := start.(*unknown)
	high, isHighUnknown := stop.(*unknown)
	if !isLowUnknown || !isHighUnknown || low == high || s.function != nil {
		return
	}
	if from, to := low.number(), high.number(); to.isGuessed() && to.value-from.value < shortest && from.value < largestStandIn {
		s.noteMisfit(misfit{sizes: [2]int64{to.value, from.value + shortest}})
	}
}

// checkCuts notes the first slice that takes all or just one element of a guessed extent only because that is so small.
// In a function, such a slice is mostly meant to fit an input of any size.
func (s *Interpreter) checkCuts(o *object, subscripts []ops.Subscript) {
	if !s.NeedsTensor || s.function != nil {
		return
	}
	var items []value
	for _, item := range subscripts {
		if _, addsAxis := item.(ops.NewAxis); !addsAxis {
			items = append(items, item)
		}
	}
	items = withWholeAxes(items, slices.Index(items, value(ops.Ellipsis{})), o.Rank())
	for axis, item := range items[:min(len(items), o.Rank())] {
		if slice, ok := item.(ops.Slice); ok {
			s.checkCut(o, axis, slice)
		}
	}
}

func (s *Interpreter) checkCut(o *object, axis int, slice ops.Slice) {
	extent := o.size(axis)
	_, step, count := slice.Resolve(extent.value)
	isNamed := slices.ContainsFunc(extent.factors, func(f *factor) bool { return f.name != "" })
	var wanted int64
	switch step = max(step, -step); {
	case !extent.isGuessed() || isNamed:
	case step > 1 && step <= largestStandIn && extent.value <= step:
		wanted = 2 * step
	case count == extent.value && step == 1:
		wanted = roomFor(slice)
	}
	if wanted > extent.value {
		s.noteMisfit(misfit{at: int64(axis), sizes: [2]int64{extent.value, wanted}})
	}
}

// checkPieces notes a split whose length is written as a number, and leaves a guessed extent whole.
func (c *call) checkPieces(length int64) {
	extent := c.a.size(c.a.Axis(c.intOr("axis", 0)))
	isWritten := c.source.excerpt(c.arg("at").span) == strconv.FormatInt(length, 10)
	if c.Interpreter.function == nil && isWritten && extent.isGuessed() && extent.value <= length && length <= largestStandIn {
		c.noteMisfit(misfit{sizes: [2]int64{extent.value, 2 * length}})
	}
}
