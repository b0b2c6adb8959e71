package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// A write surprises in two ways: it reaches another name, or it does not reach the tensor that it was meant for.

// surprisingWrites describes the first write of each kind in a script, or is "".
func (s *Script) surprisingWrites() string {
	var shared, lost string
	var namesView bool
	steps, checksCompiled := s.run.Steps, s.checksCompiled()
	for i, step := range steps {
		if step.Result == nil || !s.owns(step.Result) && (s.isModel || reachesOtherView(step)) { // A second name is one whatever it stands for.
			continue
		}
		maker := s.makers[step.Result.Allocation]
		storesBack := i+1 < len(steps) && steps[i+1].Kind == python.Write && steps[i+1].Start == step.Start // a[mask] += 1
		if step.Kind != python.Write || storesBack {
			continue
		}
		isMeant := checksCompiled && !reachesOtherView(step) // Eager code, which the script takes to be right, writes to its argument too.
		if len(step.Changed) > 1 && !isMeant && (shared == "" || !namesView && reachesOtherView(step)) && !s.isTyped {
			shared, namesView = describeSharedWrite(step), reachesOtherView(step)
			if namesView && s.makers[s.roots[step.Result.Allocation]].IsForeign {
				shared = "If its library makes views as NumPy does, " + shared + " If it does not change, that library copied instead."
			}
		}
		if lost == "" && s.owns(step.Result) && maker.Kind == python.Copy && (maker.ForLayout || maker.Function == "" && strings.HasSuffix(maker.Code, "]")) && maker.Pair == nil {
			lost = fmt.Sprintf("%s writes to a copy, which %s made, so the original stays as it was. %s", step.Place(), maker.Place(), maker.Reason)
		}
	}
	return prose.Sentences(shared, lost)
}

// reachesOtherView reports whether a write changes more than other names for its own tensor, as a parameter and its argument are.
func reachesOtherView(step python.Step) bool { return otherView(step) >= 0 }

func otherView(step python.Step) int {
	return slices.IndexFunc(step.Changed, func(c python.Change) bool {
		return c.Name != step.Input.Name && c.Name != writtenName(step) && !c.Layout.Equal(step.Input.Layout)
	})
}

func describeSharedWrite(step python.Step) string {
	at := otherView(step)
	if at < 0 {
		at = slices.IndexFunc(step.Changed, func(c python.Change) bool { return c.Name != writtenName(step) })
	}
	return fmt.Sprintf("%s changes `%s` too, since a view or a second name shares its memory. `%s` would keep them apart.",
		step.Place(), step.Changed[at].Name, plainCopy(step.Input))
}

// writtenName is the name that a write's code starts with.
func writtenName(step python.Step) string { return token.Next(step.Code, 0).Text }

// storedAlias describes the first write that changes an item of a list or a dict which it does not name, or is "".
func (s *Script) storedAlias() string {
	for _, step := range s.run.Steps {
		namesIt := len(step.Stored) == 1 && strings.HasPrefix(step.Stored[0], writtenName(step)+"[")
		if len(step.Stored) == 0 || namesIt || !s.owns(step.Input) || s.isModel {
			continue
		}
		const most = 3
		items := "`" + strings.Join(step.Stored[:min(len(step.Stored), most)], "`, `") + "`"
		return fmt.Sprintf("%s changes %s: a list or a dict holds the tensor itself, and not its values at the time. Store `%s`, or make a new one for each item.",
			step.Place(), items, plainCopy(step.Input))
	}
	return ""
}

// lostSwap describes the first two writes that exchange two views of one buffer, or is "".
func (s *Script) lostSwap() string {
	var earlier python.Step
	for _, step := range s.run.Steps {
		if step.Kind != python.Write || step.Move == nil || !s.owns(step.Input) {
			continue
		}
		back, forth := step.Move, earlier.Move
		buffer := step.Input.Allocation
		isOneBuffer := forth != nil && forth.FromAllocation == buffer && back.FromAllocation == buffer && earlier.Input.Allocation == buffer
		if isOneBuffer && back.From.Equal(forth.To) && back.To.Equal(forth.From) && !back.From.Equal(back.To) {
			return fmt.Sprintf("%s does not swap: its source is a view, which the write before it has overwritten, so both parts end up the same. Take `%s` of that source first.",
				step.Place(), plainCopy(step.Input))
		}
		earlier = step
	}
	return s.swapOfStandIn()
}

// swapOfStandIn finds "a[i], a[j] = a[j], a[i]" by its words, where the code does not show what a holds, or is "".
func (s *Script) swapOfStandIn() string {
	for _, step := range s.run.Steps {
		if step.Kind != python.Write || s.owns(step.Input) || s.isModel {
			continue
		}
		targets, values, _ := strings.Cut(strings.ReplaceAll(step.Code, " ", ""), "=")
		if first, second, isPair := strings.Cut(targets, "],"); isPair && values == second+","+first+"]" {
			return step.Place() + " swaps only single numbers, or copies. Rows and slices are views, so the first write overwrites what the second reads: take `" + plainCopy(step.Input) + "` of each source."
		}
	}
	return ""
}

// overlappingWrite names the first write that reads another part of its own buffer, or is "". PyTorch's own are hazards, and are said elsewhere.
func (s *Script) overlappingWrite() string {
	for i, step := range s.run.Steps {
		if step.Kind != python.Write || !s.owns(step.Input) {
			continue
		}
		if step.ReadsItself && i != s.run.Shown {
			return step.Place() + " reads memory that it also writes. NumPy copies the source first since 1.13; " +
				"older releases and other libraries may read what they have just written. Copy the source to be safe."
		}
	}
	return ""
}
