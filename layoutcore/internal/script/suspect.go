package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
)

// A reproducer makes a strided tensor, uses it, and ends on a print or a comparison. This file finds the use.

// Suspect names the likeliest use of a strided tensor, or is "".
func (s *Script) Suspect() string {
	_, sentence := s.suspect()
	return sentence
}

// SuspectStep returns the step that hands the suspect to a call that is not followed, if that is the explanation and the code made that tensor.
func (s *Script) SuspectStep() (at int, found bool) {
	use, sentence := s.suspect()
	if sentence == "" || !use.HandsOver || use.Consumer != "" || !s.owns(use.Input) || sentence != s.Explanation() {
		return 0, false
	}
	at = slices.IndexFunc(s.run.Steps, func(step python.Step) bool { return step.Result == use.Result })
	return at, use.Result.Layout.Equal(use.Input.Layout)
}

func (s *Script) findSuspect() (use python.Step, sentence string) {
	// A model hands such tensors to its layers all the time, so only an error or a test makes that worth saying.
	if s.isModel && s.run.NeedsTensor && s.paste.Refusal == nil && !s.mentions("print(", "self.assert", "testing.") {
		return use, ""
	}
	if use, sentence = s.twins(); sentence != "" {
		return use, sentence
	}
	uses := s.worthNaming()
	if len(uses) == 0 {
		return use, ""
	}
	use = uses[0]
	onlyCompares := isCheck(use.Code) && !strings.Contains(use.Code, "cv2.imshow")
	if (onlyCompares || use.ForLayout) && s.owns(use.Input) { // Neither is at fault, so the call that is must be missing.
		return use, s.describeMade(use)
	}
	sentence = prose.Sentences(s.describeUse(use), s.originOf(use), otherUses(uses))
	if s.paste.Refusal != nil && s.paste.Refusal.Consumer != "" && s.paste.Refusal.Consumer != "c-order" { // The error says what it needs.
		return use, sentence
	}
	return use, sentence + " If it takes C order for granted, `" + use.Input.PackedCopy() + "` is the way around it."
}

// stridedUses returns the steps that use a tensor out of C order, the likeliest to be at fault first. Each has that tensor as its Input.
func (s *Script) stridedUses() (uses []python.Step) {
	// What a model makes of its input matters only beside an error.
	minds := !s.isModel || s.paste.Refusal != nil
	for _, step := range s.outerSteps() {
		if step.Operand != nil && step.Input.Layout.CContiguous() {
			step.Input = step.Operand
		}
		if usesValues(step) && !step.Input.Layout.CContiguous() && (s.owns(step.Input) || step.HandsOver && minds && !isCheck(step.Reason)) {
			uses = append(uses, step)
		}
	}
	slices.SortStableFunc(uses, func(a, b python.Step) int { return cmp.Compare(suspicion(b), suspicion(a)) })
	return uses
}

// outerSteps leaves out what one call does with views of its own making, as meshgrid copies those that it broadcast.
func (s *Script) outerSteps() (outer []python.Step) {
	type view struct{ allocation, start, end int }
	made := map[view]bool{}
	for _, step := range s.run.Steps {
		if step.Kind == python.View && !step.HandsOver && step.Result != nil {
			made[view{step.Result.Allocation, step.Start, step.End}] = true
		} else if step.Input != nil && made[view{step.Input.Allocation, step.Start, step.End}] {
			continue
		}
		outer = append(outer, step)
	}
	return outer
}

// stridedEnding explains a script that ends on a strided tensor, and has not been seen to use it, or is "".
func (s *Script) stridedEnding() string {
	last := s.run.Step().Result
	isWrite := s.run.Step().Kind == python.Write && !IsProgram(s.code)
	if s.isTyped || s.isModel || isWrite || len(s.run.Skipped) == 0 || last == nil || last.Layout.CContiguous() || !s.owns(last) {
		return ""
	}
	return s.describeMade(python.Step{Input: last})
}

// worthNaming drops the uses that NumPy and PyTorch get right, or that the summary would describe anyway.
func (s *Script) worthNaming() []python.Step {
	uses, checks, last := slices.Clone(s.uses()), s.checksValues(), s.run.Step()
	if last.HandsOver && !last.Result.Layout.CContiguous() && !checks && s.isTyped {
		return nil
	}
	// In another implementation even a copy or an index may misread strides. In the usual one, an operator does not, nor does what follows a computation.
	isElsewhere := s.run.NeedsTensor || s.mentions(compilers...) || s.mentions("mps", "xpu") || s.paste.HasMessage()
	if uses == nil && checks && (isElsewhere || s.mentions("cuda", "cupy")) {
		uses = slices.DeleteFunc(s.outerSteps(), func(step python.Step) bool {
			return !readsMemory(step) || step.Input.Layout.CContiguous() || !s.owns(step.Input) || !isElsewhere && (step.Kind != python.Copy || step.ForLayout)
		})
	}
	if s.checksCompiled() {
		uses = slices.DeleteFunc(uses, isEager)
	}
	// A fragment's copies are the news about it, and a model's layers take any strides.
	isFragment := s.run.NeedsTensor && !s.mentions("import ") && (s.copiesForLayout() || s.isModel) && s.paste.Refusal == nil
	return slices.DeleteFunc(uses, func(step python.Step) bool {
		isPlain := operationOf(step) == "" || !step.HandsOver && step.Input.Copied && s.roots[step.Input.Allocation] == step.Input.Allocation
		return !checks && (!step.HandsOver || isFragment) || isPlain && !isElsewhere && !s.mentions("cuda", "cupy")
	})
}

// checksValues reports whether the script goes on to look at values, rather than at strides.
func (s *Script) checksValues() bool {
	shows := s.mentions("print(", "mps", "xpu") && !s.looksAtLayout()
	compares := IsProgram(s.code) && strings.Contains(s.run.Step().Code, "==") || isCheck(s.code)
	return shows || compares || s.last.Rank() == 0 || s.paste.HasMessage() && s.paste.Refusal == nil
}

func (s *Script) copiesForLayout() bool {
	return slices.ContainsFunc(s.run.Steps, func(step python.Step) bool { return step.ForLayout })
}

// usesValues reports whether a step computes with its input, or hands it to what may.
func usesValues(step python.Step) bool {
	computes := step.Kind == python.Copy && step.Move == nil && !step.ForLayout || step.Kind == python.Write && (step.Function != "" || step.Operand != nil)
	return readsMemory(step) && (computes || step.HandsOver && step.Consumer != "dlpack" && !hasAny(step.Reason, "contiguous") && !wantsIt(step))
}

// wantsIt reports whether a call asks for the very order that it is handed.
func wantsIt(step python.Step) bool {
	return hasAny(step.Reason, "_scaled_mm") && step.Input.Layout.FContiguous()
}

// readsMemory is false for a step that needs no element, as ones_like and transpose do not, and for an == that only looks at a result.
func readsMemory(step python.Step) bool {
	compares := step.Kind == python.Copy && step.Function == "" && strings.Contains(step.Code, "==")
	movesAxes := step.Kind == python.View && !step.HandsOver && hasAny(step.Function, "transpose", "permute", "swapaxes")
	return step.Input != nil && step.Kind != python.New && !movesAxes && !compares
}

// suspicion ranks a use: code that is not followed is the likeliest to be at fault, NumPy's own less so, and a check the least.
func suspicion(step python.Step) (rank int) {
	if overlaps(step.Input.Layout) || step.Kind == python.Write {
		rank++
	}
	switch {
	case isCheck(step.Code):
		return rank
	case step.HandsOver && !strings.HasPrefix(step.Code, "np."):
		return rank + 6
	case step.HandsOver:
		return rank + 4
	}
	return rank + 2
}

// operationOf names what a step calls, or is "" for an operator.
func operationOf(step python.Step) string {
	if step.HandsOver {
		return step.Reason
	}
	return step.Function
}
