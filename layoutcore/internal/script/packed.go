package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// A tensor that counts as contiguous can still differ from a fresh one: in its offset, its byte order, or the strides of its axes of extent 1.

// idlePacking tells code that looks at strides of the first call for a contiguous copy that left unusual ones, or is "".
func (s *Script) idlePacking() string {
	if s.isModel || !s.mentions(".stride", ".strides") {
		return ""
	}
	for _, step := range s.run.Steps {
		if step.Kind != python.View || step.Waste == "" || step.Result.Layout.Empty() || strings.Contains(step.Code, "channels_last") {
			continue
		}
		l, unit := step.Result.Layout, step.Result.Library.Unit()
		fresh, differs := tensor.FreshTwin(l)
		if !differs {
			continue
		}
		return fmt.Sprintf("%s does nothing: with %s the tensor is contiguous already, since the stride of an axis of extent 1 is never used. For %s, use `%s`.",
			step.Place(), unit.SpellLayout(l), unit.SpellStrides(fresh), step.Result.Library.FreshCopy())
	}
	return ""
}

// misalignedUse names, for a text that is about alignment, the first use of a view that starts off the 16 bytes which vector loads need, or is "".
func (s *Script) misalignedUse() string {
	refusal := s.paste.Refusal
	if (refusal == nil || refusal.Question != paste.Alignment) && !s.mentions("data_ptr() %", "ctypes.data %", "assume_aligned", "assumed_align") {
		return ""
	}
	for _, step := range s.run.Steps {
		if usesValues(step) && s.owns(step.Input) && step.Input.Layout.Offset()%tensor.VectorBytes != 0 {
			return fmt.Sprintf("%s is handed a view that starts %s into its buffer, so its address is not a multiple of %d. A copy would be aligned, and `contiguous()` may not make one.",
				step.Place(), prose.Count(step.Input.Layout.Offset(), "byte"), tensor.VectorBytes)
		}
	}
	return ""
}

// nearlyFreshUse names the first call that is not followed and is handed a C-contiguous view that a fresh array would differ from, or is "".
func (s *Script) nearlyFreshUse() string {
	if s.isModel {
		return ""
	}
	for _, step := range s.run.Steps {
		if !step.HandsOver || isCheck(step.Code) || step.Input.Layout.Count() < 2 || !step.Input.Layout.CContiguous() || !s.owns(step.Input) {
			continue
		}
		l := step.Input.Layout
		if l.Offset() > 0 {
			return fmt.Sprintf("%s is handed a view that starts %s into its buffer. Code that starts from the buffer, or counts that offset in another unit, reads other elements; a copy has no offset.",
				step.Place(), prose.Count(l.Offset(), "byte"))
		}
		if _, differs := tensor.FreshTwin(l); differs {
			return fmt.Sprintf("%s is handed %s. That is C-contiguous, but a fresh one has other strides on its axes of extent 1, which a call must not trust.",
				step.Place(), step.Input.Library.Unit().SpellLayout(l))
		}
	}
	return ""
}

// offsetOperand names, for an Apple GPU, the first arithmetic on a contiguous view that starts past its buffer's start, or is "".
func (s *Script) offsetOperand() string {
	if !s.mentions("mps") {
		return ""
	}
	for _, step := range s.run.Steps {
		if step.Pair == nil || !step.Pair.Broadcast {
			continue
		}
		for _, operand := range []*python.State{step.Pair.First, step.Pair.Second} {
			if s.owns(operand) && operand.Layout.Offset() > 0 {
				return fmt.Sprintf("%s is handed a view that starts %s into its buffer. A kernel that ignores that offset reads the first elements instead; `clone()` drops it.",
					step.Place(), prose.Count(operand.Layout.Offset(), "byte"))
			}
		}
	}
	return ""
}

// slicedStandIn names the first call that is not followed and is handed a slice of a stand-in, which its small sizes happen to leave contiguous, or is "".
func (s *Script) slicedStandIn() string {
	for _, step := range s.run.Steps {
		if step.HandsOver && !s.isModel && !s.owns(step.Input) && step.Input.Layout.Offset() > 0 && step.Input.Layout.Rank() > 1 && !isCheck(step.Code) && s.isCrop(step.Input) {
			return step.Place() + " is handed a slice. Unless that keeps whole rows, it has the row stride of what it was cut from, and so has gaps. " +
				"If the call takes C order for granted, `" + step.Input.PackedCopy() + "` is the way around it."
		}
	}
	return ""
}

// isCrop reports whether a view was made by slicing several axes, or with a step.
func (s *Script) isCrop(t *python.State) bool {
	return slices.ContainsFunc(s.run.Steps, func(step python.Step) bool {
		makesIt := step.Kind == python.View && !step.HandsOver && step.Result.Allocation == t.Allocation && step.Result.Layout.Equal(t.Layout)
		return makesIt && (strings.Contains(step.Code, "::") || strings.Contains(step.Code, ":") && strings.Contains(step.Code, ","))
	})
}

// lostPadding names the first move to a device or a dtype that packs a view with gaps, in code that goes on to a call that is not followed, or is "".
func (s *Script) lostPadding() string {
	if len(s.run.Skipped) == 0 {
		return ""
	}
	for _, step := range s.run.Steps {
		converts := step.Kind == python.Copy && slices.Contains([]string{"cuda", "to", "half", "bfloat16"}, step.Function)
		if converts && s.owns(step.Input) && !step.Input.Layout.Dense() && !overlaps(step.Input.Layout) {
			return fmt.Sprintf("%s packs a view that had gaps, from %s to %s. If those were padding for alignment, convert first and slice afterwards.",
				step.Place(), tensor.Elements.SpellStrides(step.Input.Layout), tensor.Elements.SpellStrides(step.Result.Layout))
		}
	}
	return ""
}

// swappedUse names the first call that is not followed and is handed a big-endian array, or is "".
func (s *Script) swappedUse() string {
	for _, step := range s.run.Steps {
		if step.HandsOver && step.Input.Layout.DType().BigEndian() {
			return step.Place() + " is handed a big-endian array, which compiled code often mishandles."
		}
	}
	return ""
}

// recordUse names the first call that is not followed and is handed an array of records, or is "".
func (s *Script) recordUse() string {
	for _, step := range s.run.Steps {
		if !step.HandsOver || len(step.Input.Fields) < 2 || isCheck(step.Code) {
			continue
		}
		size := step.Input.Layout.ItemSize()
		sentence := fmt.Sprintf("%s is handed an array of records. Each field is a view that steps over the whole record of %s, so it has gaps.", step.Place(), prose.Count(size, "byte"))
		isUnaligned := func(f tensor.Field) bool { return f.Offset%f.DType.Alignment() != 0 || size%f.DType.Alignment() != 0 }
		if at := slices.IndexFunc(step.Input.Fields, isUnaligned); at >= 0 {
			sentence += " The field " + prose.Quote(step.Input.Fields[at].Name) + " is also off its alignment."
		}
		return sentence + " If the call takes the fields to be packed, hand it a copy of each."
	}
	return ""
}

// emptyUse names the first call that is not followed and is handed an empty tensor of the script's own, or is "".
func (s *Script) emptyUse() string {
	for _, step := range s.run.Steps {
		if !step.HandsOver || !step.Input.Layout.Empty() || !s.owns(step.Input) || step.Input.Layout.Rank() < 2 || s.isModel {
			continue
		}
		sentence := step.Place() + " is handed an empty tensor, with " + spell(step.Input) + "."
		emptied := slices.IndexFunc(s.run.Steps, func(other python.Step) bool {
			return other.Kind == python.View && other.Input != nil && !other.Input.Layout.Empty() && other.Result.Layout.Equal(step.Input.Layout)
		})
		if emptied >= 0 {
			sentence += " " + s.run.Steps[emptied].Place() + " selects nothing, so check its bounds."
		}
		return sentence + " An empty tensor counts as contiguous whatever its strides, but a call may still check or use them: treat that case apart."
	}
	return ""
}
