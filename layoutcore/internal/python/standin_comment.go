package python

import "strconv"

// Model code tends to give its inputs' shapes in comments and docstrings, as in "x: (B, C, H, W)". A stand-in starts from that.

// commentedSizes returns the shape that a comment gives an input, or nil. Solve may still change it, since comments go stale.
func (s *Interpreter) commentedSizes(u *unknown) (sizes []*size) {
	if u.like != nil || u.source.hidden || s.StandIns.ignoresComments {
		return nil
	}
	extents := s.commentsOf(u.source).shapeOf(u.path, u.at.Start)
	if rank, ranked := s.StandIns.ranks[u.path]; ranked && int(rank) != len(extents) {
		return nil
	}
	for axis, extent := range extents {
		s.followedComment = true
		sizes = append(sizes, s.commentedExtent(u, axis, extent))
	}
	return sizes
}

// commentedExtent takes a number, a name, or "" for anything longer. Extents with one name start out equal,
// and a name that the code has used without defining it is that very size.
func (s *Interpreter) commentedExtent(u *unknown, axis int, written string) *size {
	if written == "" {
		return s.standInExtent(u, axis, s.small(ExtentSymbol(u.path, axis)))
	}
	if number, err := strconv.ParseInt(written, 10, 64); err == nil {
		return s.standInExtent(u, axis, min(max(number, 1), largestStandIn))
	}
	if same, isUsed := s.undefined.values[written].(*unknown); isUsed && same != u && same.asTensor == nil {
		return same.number()
	}
	extent := s.standInExtent(u, axis, s.chosen(written, s.small(written)))
	extent.factors[0].remark = written
	return extent
}
