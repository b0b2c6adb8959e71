package script

import (
	"slices"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
)

// A script often ends on what other code gave back, which says nothing of its own tensors.

// OnlyPacked says that a script ends on what other code gave back, having given that code nothing strided, or is "".
func (s *Script) OnlyPacked() string {
	isStrided := func(step python.Step) bool { return step.Result != nil && !step.Result.Layout.CContiguous() }
	handsOwn := func(step python.Step) bool {
		return step.HandsOver && step.Input != nil && s.owns(step.Input)
	}
	last := s.run.Step()
	isLoneNumber := last.Result.Layout.Rank() == 0
	endsOutside := isLoneNumber && !s.owns(last.Result) || (isLoneNumber || handsOwn(last)) && IsProgram(s.code)
	if !endsOutside || !slices.ContainsFunc(s.run.Steps, handsOwn) || slices.ContainsFunc(s.run.Steps, isStrided) {
		return ""
	}
	packed := "Every tensor that the code makes and hands to other code is C-contiguous"
	if s.mentions("if ") {
		packed += ", on the branches that were taken"
	}
	return packed + ". What that code gives back need not be."
}

// EndsOnStandIn reports whether all that the report would describe is a stand-in, in code that was not all followed.
func (s *Script) EndsOnStandIn() bool {
	last := s.run.Step().Result
	isLast := func(step python.Step) bool { return step.StandsIn && step.Result.Allocation == last.Allocation }
	return last != nil && len(s.run.Skipped) > 0 && last.Layout.CContiguous() && (slices.ContainsFunc(s.run.Steps, isLast) || !s.isModel && !s.owns(last)) &&
		!s.copiesForLayout()
}

// EndsElsewhere reports whether an error's verdict on the last value would wrongly pass for one on the tensor that the error is about.
func (s *Script) EndsElsewhere() bool {
	if _, found := s.SuspectStep(); found {
		return false
	}
	isLoneNumber := s.last.Rank() == 0 && IsProgram(s.code) // such as a loss
	return isLoneNumber || s.EndsOnStandIn() && s.Suspect() == ""
}

// Doubt is what to say if the verdict that the text's error calls for accepts the code's last value.
func (s *Script) Doubt() string {
	if empty := s.emptyUse(); empty != "" {
		return empty
	}
	if s.last.Rank() > 1 && s.last.CContiguous() && s.last.FContiguous() {
		return "The code's last value has at most one axis longer than 1, so it is in both orders, and converting it changes no stride. " +
			"A check that compares the strides of the other axes may still refuse it. Otherwise the error is about another tensor."
	}
	return prose.Sentences(s.paste.Refusal.Note(), s.otherTensor())
}

func (s *Script) otherTensor() string {
	if use := s.Suspect(); use != "" && s.paste.Refusal.Consumer == "c-order" {
		return "The code's last value does not have that fault. " + use
	}
	if step, exists := s.lastStrided(); exists && s.paste.Refusal.Consumer == "c-order" {
		return "The code's last value does not have that fault, but " + step.Place() + " gives a tensor that does, with " + spell(step.Result) + "."
	}
	return "The code's last value does not have that fault, so the error is probably about another tensor, such as one made inside a call that is not followed."
}

// lastStrided returns the last step that makes a tensor out of C order from the code's own.
func (s *Script) lastStrided() (python.Step, bool) {
	for _, step := range slices.Backward(s.run.Steps) {
		if step.Result != nil && !step.HandsOver && !step.Result.Layout.CContiguous() && s.owns(step.Result) {
			return step, true
		}
	}
	return python.Step{}, false
}

// bystanders are the words of calls that read no array's memory.
var bystanders = []string{"append", "open", "read", "imread", "load", "loads", "loadtxt", "loadmat", "dict", "_like", "colorbar", "random"}

// Leads says what is known of code that ends on a stand-in: a step that gives a strided tensor whatever it is given, and the calls that get the stand-ins.
func (s *Script) Leads() string {
	const most = 3
	var strided string
	var calls, callees []string
	for _, step := range slices.Backward(s.run.Steps) {
		if strided == "" && step.Kind == python.View && !step.HandsOver && !step.Result.Layout.CContiguous() && step.Input != nil && step.Input.Layout.CContiguous() {
			strided = "From a contiguous tensor, " + step.Place() + " gives one that " + departure(step.Result.Layout) + "."
		}
		isNew := step.HandsOver && len(calls) < most && !slices.Contains(callees, step.Reason)
		if isNew && !s.owns(step.Input) && !isCheck(step.Reason) && !hasAny(step.Reason, bystanders...) {
			calls, callees = slices.Insert(calls, 0, step.Place()), append(callees, step.Reason)
		}
	}
	if calls == nil || s.isModel { // A model's layers take any strides.
		return strided
	}
	return prose.Sentences(strided, "Start with the arrays that go to "+prose.List(calls, "and")+": compiled code often takes C order for granted.")
}
