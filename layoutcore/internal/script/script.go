// Package script finds what a bug report's code is about.
//
// Such code makes a tensor, uses it, and ends on a print or a comparison, so its last value says little.
// Each finding here looks through the run's steps for one kind of trouble, and words it as a sentence.
package script

import (
	"cmp"
	"slices"
	"sync"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
)

// Script is code that has been run, with the text that it came in.
type Script struct {
	code  string
	paste paste.Paste
	run   *scene.Run
	// isModel and isTyped each read the whole code, and findings ask them of every step.
	isModel, isTyped bool
	// last is the layout of the code's last value.
	last layoutcore.Layout
	// roots gives the allocation that each was copied from in the end, or fromStandIn.
	roots map[int]int
	// makers gives the step that made each allocation.
	makers map[int]python.Step
	// uses, suspect and explanation are worked out once for the several findings and callers that read them.
	uses        func() []python.Step
	suspect     func() (use python.Step, sentence string)
	explanation func() string
}

const fromStandIn = -1

// New takes the code of a paste, and the scene that running it gave.
func New(code string, p paste.Paste, ran *scene.Scene) *Script {
	s := &Script{code: code, paste: p, run: ran.Run, last: ran.First.Layout, roots: map[int]int{}, makers: map[int]python.Step{}}
	for _, step := range s.run.Steps {
		s.noteAllocation(step)
	}
	s.isModel, s.isTyped = IsModel(code), isTyped(code, p)
	s.uses = sync.OnceValue(s.stridedUses)
	s.suspect = sync.OnceValues(s.findSuspect)
	s.explanation = sync.OnceValue(s.findExplanation)
	return s
}

// findings are said in this order. Each gives "" if it does not apply.
var findings = []func(*Script) string{
	(*Script).unmatchedStrides,
	(*Script).idlePacking,
	(*Script).idleConversion,
	(*Script).copyingReshape,
	(*Script).reachingView,
	(*Script).blindStrides,
	(*Script).slippedStrides,
	(*Script).movedAxis,
	(*Script).surprisingOrder,
	(*Script).overwriting,
	(*Script).lostSwap,
	(*Script).storedAlias,
	(*Script).surprisingWrites,
	(*Script).columnWiseReshape,
	(*Script).permutingReshape,
	(*Script).wideOffsets,
	(*Script).Explanation,
	(*Script).rearrangedPrint,
	(*Script).compilation,
}

// Findings says all that was found, or is "". What is particular to the script comes before what its error means in general.
func (s *Script) Findings() string {
	reproduced := s.reproduced()
	sentences := []string{reproduced}
	for _, find := range findings {
		sentences = append(sentences, find(s))
	}
	if refusal := s.paste.Refusal; refusal != nil && reproduced == "" {
		sentences = append(sentences, refusal.Note(), "That error is not reproduced here.")
	}
	return prose.Sentences(sentences...)
}

// explanations rival each other for one symptom, so only the first that applies is said.
var explanations = []func(*Script) string{
	(*Script).sharedOutput,
	(*Script).knownCall,
	(*Script).overlappingWrite,
	(*Script).writtenBack,
	(*Script).droppedCopy,
	(*Script).resultsOrder,
	(*Script).keptOrder,
	(*Script).roundedSum,
	(*Script).Suspect,
	(*Script).emptyUse,
	(*Script).repeatedTensor,
	(*Script).swappedUse,
	(*Script).recordUse,
	(*Script).lostPadding,
	(*Script).nearlyFreshUse,
	(*Script).offsetOperand,
	(*Script).repackedLine,
	(*Script).movedWrite,
	(*Script).compiledOffset,
	(*Script).changedInput,
	(*Script).writeAcrossCall,
	(*Script).slicedStandIn,
	(*Script).doubledArgument,
	(*Script).crossingReshape,
	(*Script).imageReshape,
	(*Script).stridedEnding,
	(*Script).broadcastGradient,
}

// Explanation gives the likeliest reason that a call fails or gives wrong values, or is "".
func (s *Script) Explanation() string { return s.explanation() }

func (s *Script) findExplanation() string {
	refusal := s.paste.Refusal
	if refusal != nil && refusal.Question == paste.Matching || s.misalignedUse() != "" {
		return ""
	}
	for _, explain := range explanations {
		if found := explain(s); found != "" {
			return found
		}
	}
	return ""
}

// Shows reports whether the steps show a cause, and not only the text's error.
func (s *Script) Shows() bool {
	return cmp.Or(s.Explanation(), s.surprisingWrites(), s.lostSwap(), s.storedAlias()) != ""
}

// reproduced describes the step that has the fault of the text's error, or whose own error the code catches, or is "".
func (s *Script) reproduced() string {
	if s.isModel {
		return s.misalignedUse()
	}
	return cmp.Or(s.misalignedUse(), s.run.Caught)
}

// Trap states a rule of some interface that the code calls and that is not followed, or is "".
func (s *Script) Trap() string {
	if len(s.run.Skipped) > 0 || s.paste.Refusal == nil && s.paste.HasMessage() || IsProgram(s.code) && s.last.Rank() == 0 {
		return s.paste.Trap(!slices.ContainsFunc(s.run.Skipped, makesView) || s.Explanation() != "")
	}
	return ""
}

// makesView reports whether a call that is not followed has the name of one that changes only strides.
func makesView(skipped python.Skip) bool {
	return hasAny(calleeOf(skipped.Code), ".transpose", ".permute", ".swapaxes", ".moveaxis", ".broadcast_to")
}

// DTypeOf gives the dtype of the last tensor that the code made with a print's shape, or "".
func (s *Script) DTypeOf(printed paste.Layout) string {
	shape, _ := paste.Constants(printed.Shape)
	for _, step := range slices.Backward(s.run.Steps) {
		if t := step.Result; t != nil && s.owns(t) && slices.Equal(t.Layout.Shape(), shape) {
			return t.Layout.DType().String()
		}
	}
	return ""
}

// owns reports whether the code made a tensor itself, so that its layout rests on no stand-in.
func (s *Script) owns(t *python.State) bool { return s.roots[t.Allocation] != fromStandIn }

func (s *Script) noteAllocation(step python.Step) {
	if step.Result == nil {
		return
	}
	own := step.Result.Allocation
	if _, seen := s.makers[own]; seen {
		return
	}
	s.makers[own], s.roots[own] = step, own
	switch {
	case step.StandsIn:
		s.roots[own] = fromStandIn
	case step.Input != nil && (step.Move != nil || !s.owns(step.Input)):
		s.roots[own] = s.roots[step.Input.Allocation]
	}
}
