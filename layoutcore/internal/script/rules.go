package script

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// These findings rest on a rule of one operation or library.

const inPlaceRule = "SciPy's BLAS and LAPACK wrappers work in place only on an array in Fortran order that has the routine's dtype: they copy any other, whatever `overwrite_` says."

// overwriting explains a call to SciPy's linear algebra, which works in place on Fortran order alone.
func (s *Script) overwriting() string {
	if !s.mentions("scipy") || !s.mentions("blas", "lapack", "linalg") || strings.Contains(s.run.Texts["text"], "timeit") {
		return ""
	}
	for _, step := range s.run.Steps {
		switch {
		case !step.HandsOver || strings.HasPrefix(step.Code, "np."):
		case strings.Contains(step.Code, "overwrite_") && !step.Input.Layout.FContiguous():
			return step.Place() + " is handed an array that is not F-contiguous. " + inPlaceRule
		case strings.Contains(step.Code, "overwrite_") && step.Input.Layout.Rank() < 2: // The matrix is another argument.
			return step.Place() + " is asked to overwrite an argument. " + inPlaceRule
		case step.Input.Layout.FContiguous() && !step.Input.Layout.CContiguous():
			return step.Place() + " is handed an F-contiguous array. Fortran routines can take that without a copy, so one that works in place may overwrite it."
		}
	}
	return ""
}

// wideOffsets names the first use of a tensor that 32 bits cannot index, in a script that fails or checks values.
func (s *Script) wideOffsets() string {
	if s.paste.Refusal == nil && !s.checksValues() {
		return ""
	}
	for _, step := range s.run.Steps {
		if step.Input == nil || !step.HandsOver && !usesValues(step) || !s.owns(step.Input) {
			continue
		}
		l := step.Input.Layout
		if reach := l.Span().Len()/l.ItemSize() - 1; reach > math.MaxInt32 {
			return fmt.Sprintf("%s is handed a tensor whose ends are %s elements apart, which overflows code that indexes in 32 bits.", step.Place(), prose.Grouped(reach))
		}
	}
	return ""
}

// idleConversion names the first `to` that is asked for C order and leaves a tensor out of it, or is "".
func (s *Script) idleConversion() string {
	for _, step := range s.run.Steps {
		if step.Function == "to" && step.Kind == python.View && strings.Contains(step.Code, "contiguous_format") && !step.Result.Layout.CContiguous() {
			return step.Place() + " does nothing: `to` copies only if the tensor is channels-last, or changes its dtype or device. Use `contiguous()`."
		}
	}
	return ""
}

// resultsOrder answers a script that looks at the layout of what a call returns, and at no value.
func (s *Script) resultsOrder() string {
	if s.isModel && !s.mentions("assert") || !s.looksAtLayout() || s.mentions(comparers...) || s.paste.Refusal != nil {
		return ""
	}
	last, uses := s.run.Step().Result, s.uses()
	if last == nil || s.owns(last) || len(uses) > 1 || s.nearlyFreshUse() != "" {
		return ""
	}
	for _, step := range slices.Backward(s.run.Steps) {
		isOnlyUse := len(uses) == 0 || uses[0].Result == step.Result
		if step.HandsOver && step.Consumer == "" && s.owns(step.Input) && isOnlyUse && s.isResultOf(last, step) {
			return fmt.Sprintf("The code looks at the layout of what %s returns, which is not followed. It is handed %s, but few functions promise their result an order: "+
				"it may be the input's, C order, or what suits the kernel, and it changes between devices and releases. Convert the result to the order that you need.", step.Place(), spell(step.Input))
		}
	}
	return ""
}

// keptOrder answers a script that looks at layouts and at no value, by the last computation that keeps its input out of C order, or is "".
func (s *Script) keptOrder() string {
	mayDiffer := s.mentions(compilers...) || s.mentions("assert")
	if !mayDiffer || !s.looksAtLayout() || s.mentions(comparers...) || s.paste.Refusal != nil {
		return ""
	}
	for _, step := range slices.Backward(s.run.Steps) {
		computes := (step.Kind == python.Copy || step.Kind == python.New) && step.Move == nil && !step.ForLayout && step.Function != "" && step.Input != nil
		if computes && s.owns(step.Input) && !step.Input.Layout.CContiguous() && !step.Result.Layout.CContiguous() {
			return fmt.Sprintf("%s follows its input's order, and gives %s by the rules of the CPU. Compiled code, another device or another release may give it another order: "+
				"convert the result to the one that you need.", step.Place(), spell(step.Result))
		}
	}
	return ""
}

// isResultOf reports whether a stand-in was made for a call's result.
func (s *Script) isResultOf(standIn *python.State, call python.Step) bool {
	made := s.makers[standIn.Allocation]
	return made.StandsIn && made.Start == call.Start && made.End == call.End
}

// broadcastGradient warns a script that runs the backward pass of a sum through code that is not followed, or is "".
func (s *Script) broadcastGradient() string {
	isCall := func(step python.Step) bool {
		return step.HandsOver && !strings.Contains(step.Code, "backward") && !isCheck(step.Code)
	}
	if !s.mentions(".sum()") || !s.mentions(".backward()") || s.paste.Refusal == nil && !slices.ContainsFunc(s.run.Steps, isCall) {
		return ""
	}
	return "The gradient of `sum()` is one element, broadcast with stride 0 on every axis. A backward pass that needs it contiguous fails or misreads it, " +
		"whatever the inputs were. Give `backward` a gradient of your own, as `y.backward(torch.ones_like(y))`."
}

// surprisingOrder names, in code that looks at layouts, the first computation that takes a tensor out of C order unasked, or is "".
func (s *Script) surprisingOrder() string {
	at := slices.IndexFunc(s.run.Steps, func(step python.Step) bool {
		computes := step.Kind == python.Copy && step.Move == nil && step.Operand == nil && step.Pair == nil && !hasAny(step.Code, "order", "format", "'F'", `"F"`)
		return computes && step.Input != nil && step.Input.Layout.CContiguous() && !step.Result.Layout.CContiguous() && s.owns(step.Input)
	})
	if at < 0 || !s.looksAtLayout() || s.isModel || s.isTyped {
		return ""
	}
	return s.run.Steps[at].Place() + " gives a result that is not C-contiguous, though its input is. " + s.run.Steps[at].Reason
}

// movedAxis names the first index whose arrays' axis goes to the front, or is "".
func (s *Script) movedAxis() string {
	at := slices.IndexFunc(s.run.Steps, func(step python.Step) bool { return step.MovesIndexed })
	if at < 0 || s.isModel {
		return ""
	}
	step := s.run.Steps[at]
	return fmt.Sprintf("%s gives shape %s. When a slice parts two arrays in an index, their axis goes first, and NumPy counts an integer as such an array. "+
		"Index in two steps to keep the order.", step.Place(), prose.Tuple(step.Result.Layout.Shape()))
}

// roundedSum explains a script whose only use of a strided array is to add its floats up in NumPy, or is "".
func (s *Script) roundedSum() string {
	uses := s.uses()
	isOther := func(step python.Step) bool {
		adds := step.Function == "sum" || step.Function == "mean"
		return !adds || step.Input.Library != tensor.NumPy || step.Input.Layout.DType().Kind() != layoutcore.Float
	}
	if len(uses) == 0 || slices.ContainsFunc(uses, isOther) || !s.checksValues() || s.mentions(compilers...) || s.mentions("cupy", "cp.") {
		return ""
	}
	return s.describeUse(uses[0]) + " NumPy adds pairwise only along the axis that is fastest in memory, and one by one along the others, " +
		"so the order of the data changes the rounding. Pass `dtype=np.float64`, or make the summed axis the fastest."
}
