package python

import (
	"slices"

	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// looseSlice is a start, a stop and a step that are not all integers. No tensor takes one, but np.mgrid and a table's labels do.
type looseSlice struct{ bounds []argument }

// slice evaluates low:high:step.
func (s *Interpreter) slice(n *syntax.Slice) value {
	var bounds []argument
	for _, part := range []syntax.Expr{n.Low, n.High, n.Step} {
		if part == nil {
			bounds = append(bounds, argument{value: none{}})
		} else {
			bounds = append(bounds, argument{s.eval(part), part.Where()})
		}
	}
	if slices.ContainsFunc(bounds, isLooseBound) {
		return &looseSlice{bounds}
	}
	slice := ops.Slice{Start: sliceBound(bounds[0]), Stop: sliceBound(bounds[1]), Step: sliceBound(bounds[2])}
	s.checkBounds(bounds[0].value, bounds[1].value)
	return slice
}

func isLooseBound(a argument) bool {
	switch plainKnown(a.value).(type) {
	case float64, complex128, string:
		return true
	}
	return false
}

func sliceBound(a argument) *int64 {
	if a.value == (none{}) {
		return nil
	}
	whole, ok := asInt(a.value)
	if !ok {
		a.Fail("A slice takes integers, not "+describe(a.value)+".", "Divide with // rather than /.")
	}
	return &whole
}

// refuseLooseSlice fails at the first bound that is no integer, if the value is such a slice.
func refuseLooseSlice(v value) {
	if loose, ok := v.(*looseSlice); ok {
		for _, bound := range loose.bounds {
			sliceBound(bound)
		}
	}
}

func isSlice(v value) bool {
	_, ok := v.(ops.Slice)
	return ok
}

// hasLabels reports whether an index has strings, alone, in a list or in a slice, as one of a table's rows or columns does.
func hasLabels(subscript value) bool {
	var parts []value
	switch subscript := subscript.(type) {
	case string:
		return true
	case *sequence:
		parts = subscript.items
	case *looseSlice:
		for _, bound := range subscript.bounds {
			parts = append(parts, bound.value)
		}
	}
	return slices.ContainsFunc(parts, func(part value) bool { return !isSequence(part) && hasLabels(part) })
}

// boundsOf gives the start, the stop and the step of a slice of either kind.
func boundsOf(c *call) any {
	var bounds []value
	switch slice := c.arg("of").value.(type) {
	case *looseSlice:
		for _, bound := range slice.bounds {
			bounds = append(bounds, bound.value)
		}
	case ops.Slice:
		for _, bound := range []*int64{slice.Start, slice.Stop, slice.Step} {
			if bound == nil {
				bounds = append(bounds, none{})
			} else {
				bounds = append(bounds, *bound)
			}
		}
	default:
		c.site.Fail("A grid is indexed with slices, not "+describe(slice)+".", "Write it as np.mgrid[0:4, 0:3].")
	}
	if bounds[1] == (none{}) {
		c.site.Fail("A grid's slice needs a stop.", "Write it as np.mgrid[0:4, 0:3].")
	}
	return c.sequence(tupleKind, bounds)
}
