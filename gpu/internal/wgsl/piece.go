package wgsl

import (
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/strided"
)

// piece is a box with the ranges of the two buffers that are bound for it.
type piece struct {
	box
	srcRange, dstRange layoutcore.Span
}

func (t Target) pieceLimits() strided.Limits {
	// A binding starts on an aligned byte before the span, and ends on a whole vector.
	longest := t.bindingSize() - t.bindingAlignment() - vector
	return strided.Limits{Src: longest, Dst: longest}
}

func (t Target) split(plan strided.Plan, srcSize int64) strided.Limits {
	if whole := t.bind(newBox(plan), srcSize); max(whole.srcRange.Len(), whole.dstRange.Len()) <= t.bindingSize() {
		return strided.Limits{}
	}
	return t.pieceLimits()
}

func (t Target) bind(b box, srcSize int64) piece {
	from, to := b.srcSpan(), b.dstSpan()
	srcEnd := max(roundUp(from.End, word), min(roundUp(from.End, vector), roundDown(srcSize, word)))
	from = layoutcore.Span{Start: roundDown(from.Start, t.bindingAlignment()), End: srcEnd}
	to = layoutcore.Span{Start: roundDown(to.Start, t.bindingAlignment()), End: roundUp(to.End, word)}
	b.src, b.dst = b.src-from.Start, b.dst-to.Start
	return piece{b, from, to}
}

// firstPiece takes a plan that is not empty.
func (t Target) firstPiece(plan strided.Plan, srcSize int64) (first piece) {
	for part := range plan.Split(t.split(plan, srcSize)) {
		return t.bind(newBox(part), srcSize)
	}
	return first
}
