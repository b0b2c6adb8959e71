package python

import (
	"slices"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
)

// A stand-in must be larger than what an index cuts from it. Otherwise the slice would be all of it, and so contiguous, as the real one is not.

// indexedSizes returns the shape that the subscripts on an unknown tensor point to, or nil.
func (s *Interpreter) indexedSizes(u *unknown, subscript value) (sizes []*size) {
	const usualRank = 3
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

// checkBounds notes a slice between two stand-ins, as in top:bottom, that is too short to show its gaps.
func (s *Interpreter) checkBounds(start, stop value) {
	const shortest = 2
	low, isLowUnknown := start.(*unknown)
	high, isHighUnknown := stop.(*unknown)
	if !isLowUnknown || !isHighUnknown || low == high || s.function != nil {
		return
	}
	if from, to := low.number(), high.number(); to.isGuessed() && to.value-from.value < shortest && from.value < largestStandIn {
		s.noteMisfit(misfit{sizes: [2]int64{to.value, from.value + shortest}})
	}
}

// checkSteps notes a slice whose step leaves one element of a stand-in's axis, and so hides the gaps that it makes.
func (s *Interpreter) checkSteps(input *object, view ops.Array) {
	before, after := input.Layout.Strides(), view.Layout.Strides()
	for axis, extent := range view.Shape() {
		if extent != 1 || before[axis] == 0 || !input.size(axis).isGuessed() {
			continue
		}
		ratio := after[axis] / before[axis]
		if step := max(ratio, -ratio); step > 1 && step <= largestStandIn && input.Layout.Extent(axis) <= step {
			s.noteMisfit(misfit{at: int64(axis), sizes: [2]int64{input.Layout.Extent(axis), 2 * step}})
		}
	}
}
