package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/script"
)

// script is the code that has been run, as a bug report's.
func (r *reader) script(p paste.Paste) *script.Script { return script.New(r.code, p, &r.Scene) }

// explainRun says what a bug report's code is about, where its last value would not.
func (r *reader) explainRun(p paste.Paste) {
	s := r.script(p)
	if note := s.EagerNote(); note != "" {
		r.Notes = append(r.Notes, note)
	}
	if r.showSuspect(s, p.Refusal) {
		return
	}
	if r.ConsumerFromError && !r.Run.Chosen {
		r.Unreproduced = prose.Sentences(s.Doubt(), askUnlessPrinted(p), "As for that last value:")
	}
	if r.Consumer != "" && !r.ConsumerFromError && r.request.Consumer == "" && p.Refusal != nil { // The verdict is on a hand-over, and need not be what the error is about.
		r.Finding = p.Refusal.Note()
	}
	if r.Consumer != "" || r.hasOwnQuestion() {
		return
	}
	if r.Run.NeedsTensor {
		_, run := layoutLines.choose("", r.First.Library)
		r.Notes = append(r.Notes, "A stand-in is contiguous, and your tensor may not be. "+run+", and paste its output above the code.")
	}
	rest := "The rest is about the code's last value."
	if s.EndsOnStandIn() {
		rest = "The code does not make its last value, so that layout is not known. Its stand-in:"
	}
	_, run := layoutLines.choose("", "")
	ask := run + ", and paste its output alone."
	switch found, packed, trap := s.Findings(), s.OnlyPacked(), s.Trap(); {
	case p.Refusal != nil && s.Explanation() == "" && p.Refusal.Question != paste.Alignment:
		r.Finding = prose.Sentences(found, trap, askUnlessPrinted(p), rest)
	case found != "":
		r.Finding = prose.Sentences(found, trap, rest)
	case packed != "":
		r.Finding = prose.Sentences(packed, trap, ask, rest)
	case s.EndsOnStandIn():
		r.Finding = prose.Sentences("The code that is followed does not make its last value, so that layout is not known.", trap, s.Leads(), ask, "Its stand-in:")
	case p.Refusal == nil && p.HasMessage() && r.First.Layout.CContiguous():
		r.Finding = prose.Sentences("No step that is followed explains the text's error.", trap, ask, rest)
	case r.First.Layout.Rank() == 0 && len(r.Run.Skipped) > 0 && !script.IsModel(r.code):
		r.Finding = prose.Sentences("The code ends on a single value, and no step that is followed points to a layout.", trap, ask, rest)
	case trap != "":
		r.Finding = prose.Sentences(trap, rest)
	case strings.Contains(r.code, ".stride") && !script.IsModel(r.code):
		r.Finding = unusualUnitStrides(r.First)
	}
}

// hasOwnQuestion reports whether the request or a faulty step settles what the report is about.
func (r *reader) hasOwnQuestion() bool {
	isFault := func(step python.Step) bool { return step.Kind == python.Refusal || step.Scramble != "" || step.Racy }
	return r.Run.Chosen || r.request.Then != "" || slices.ContainsFunc(r.Run.Steps, isFault)
}

// showSuspect makes the report about the strided tensor that a script hands to other code, in place of its last value.
func (r *reader) showSuspect(s *script.Script, refusal *paste.Refusal) (shown bool) {
	at, found := s.SuspectStep()
	endsOnVerdict := r.Run.Step().Consumer != "" && !r.ConsumerFromError
	if !found || endsOnVerdict || r.hasOwnQuestion() || r.amended || r.request.Other != nil {
		return false
	}
	r.Finding = prose.Sentences(s.Findings(), s.Trap(), fmt.Sprintf("The tensor of line %d:", r.Run.Steps[at].Line))
	if r.ConsumerFromError { // The verdict says what the error means.
		r.Finding = s.Explanation()
		r.Unreproduced = prose.Sentences(r.Finding, refusal.Note(), lacksFault)
	}
	r.Second, r.Run.ShowsSuspect = nil, true
	r.showStep(at)
	return true
}

// askUnlessPrinted asks for the print that settles the text's error, or is "" if the text has one or needs none.
func askUnlessPrinted(p paste.Paste) string {
	if countComplete(p.Layouts) > 0 || p.Refusal.Fix != "" {
		return ""
	}
	return askAfterError(new(scene.Problem), p.Refusal).Cause.Hint
}
