package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// Compiled code is followed as if eager, and eager code takes any strides. So where a script checks the one against the other,
// the most that can be said is which steps rest on memory being as the code has it.

func (s *Script) usesTorchCompile() bool { return s.mentions("torch.compile(", "@torch.compile") }

// checksCompiled reports whether the script looks at the values that compiled code gives, with no error to explain.
func (s *Script) checksCompiled() bool {
	return s.usesTorchCompile() && s.checksValues() && s.paste.Refusal == nil
}

// isEager reports whether a step is PyTorch's own and at the top level, so that nothing has compiled it.
func isEager(step python.Step) bool {
	isOwn := step.Function == "" || step.Function == "@" || strings.HasPrefix(step.Code, "torch.") && !strings.HasPrefix(step.Code, "torch.compile")
	return isOwn && !step.InFunction && !step.HandsOver
}

// compilation warns a script that asks about strides that those of compiled code are not foreseen, or is "".
func (s *Script) compilation() string {
	if !s.usesTorchCompile() || !s.mentions("stride", "strides", "strided", "is_contiguous") {
		return ""
	}
	return "`torch.compile` is followed as if eager. The compiler may choose other strides for the tensors that it makes: run `" +
		tensor.Torch.Print() + "` on the eager one and the compiled one, and paste both lines alone to compare them."
}

// EagerNote warns that the values of compiled code are not foreseen either, or is "".
func (s *Script) EagerNote() string {
	if !s.checksCompiled() {
		return ""
	}
	return "Compiled code is followed as if eager, so the values here are eager's, and a difference between the two is not reproduced."
}

// writtenBack names the first write of a copy into the buffer that it was made from, or is "".
func (s *Script) writtenBack() string {
	at := slices.IndexFunc(s.run.Steps, func(step python.Step) bool {
		return step.Kind == python.Write && s.owns(step.Input) && s.writesBack(step)
	})
	if at < 0 || !s.mentions("compile") {
		return ""
	}
	return s.run.Steps[at].Place() + " writes a copy of a buffer's own elements back into it. If a compiler drops that copy, the two views may overlap, and the write reads what it has just written."
}

// writesBack reports whether a write's source was made from other elements of the buffer that it goes to.
func (s *Script) writesBack(write python.Step) bool {
	var source int
	switch {
	case write.Move != nil:
		source = write.Move.FromAllocation
	case write.Operand != nil:
		source = write.Operand.Allocation
	default:
		return false
	}
	maker := s.makers[source]
	if source == write.Input.Allocation || maker.Input == nil || maker.Input.Allocation != write.Input.Allocation {
		return false
	}
	return !maker.Input.Layout.Equal(write.Input.Layout) || maker.Function == "flip" || maker.Function == "roll"
}

// droppedCopy names the first plain copy that a function makes for a call that is not followed, or is "".
func (s *Script) droppedCopy() string {
	if !s.checksCompiled() {
		return ""
	}
	for _, step := range s.run.Steps {
		if !step.HandsOver || !step.InFunction || isCheck(step.Code) {
			continue
		}
		maker := s.makers[step.Input.Allocation]
		if maker.InFunction && maker.Kind == python.Copy && slices.Contains([]string{"contiguous", "clone"}, maker.Function) {
			return fmt.Sprintf("%s is handed the copy that %s makes. If only compiled code gets it wrong, that may have dropped the copy, and handed over the original's strides or its very memory.",
				step.Place(), maker.Place())
		}
	}
	return ""
}

// movedWrite names the last write in place that a function makes to memory which it has read before, or is "".
func (s *Script) movedWrite() string {
	if !s.checksCompiled() {
		return ""
	}
	var found string
	firstReads := map[int]python.Step{}
	for _, step := range s.run.Steps {
		if !step.InFunction || step.Input == nil {
			continue
		}
		read, wasRead := firstReads[step.Input.Allocation]
		switch {
		case wasRead && writesInPlace(step):
			found = fmt.Sprintf("%s writes in place to memory that %s reads. If only compiled code gets it wrong, that may have put the read off or made it a view, "+
				"so that it sees the new values. Write to a clone, or compute out of place.", step.Place(), read.Place())
		case !wasRead && !writesInPlace(step) && (step.Kind != python.View || step.HandsOver):
			firstReads[step.Input.Allocation] = step
		}
	}
	return found
}

// writesInPlace goes by PyTorch's trailing underscore for a call that is not followed.
func writesInPlace(step python.Step) bool {
	return step.Kind == python.Write || step.HandsOver && strings.HasSuffix(calleeOf(step.Code), "_")
}

// compiledOffset names, in compiled code that checks values, the first step on a view that starts past its buffer's start,
// or else the first in a function that makes one, or is "".
func (s *Script) compiledOffset() string {
	checksGradients := s.mentions(".backward(", "autograd.grad") // Those come from a graph that is not followed.
	if !s.mentions("compile", "compiled") || !s.checksValues() || checksGradients {
		return ""
	}
	describe := func(step python.Step, view *python.State) string {
		if view == nil || !s.owns(view) || view.Layout.Offset() == 0 || isCheck(s.lineAround(step)) {
			return ""
		}
		return fmt.Sprintf("%s works on a view that starts %s into its buffer. If only compiled code gets it wrong, that may have dropped the offset, or kept an earlier call's; `%s` has none.",
			step.Place(), prose.Count(view.Layout.Offset(), "byte"), plainCopy(view))
	}
	var made string
	for _, step := range s.run.Steps {
		if used := describe(step, step.Input); used != "" {
			return used
		}
		if made == "" && step.InFunction {
			made = describe(step, step.Result)
		}
	}
	return made
}
