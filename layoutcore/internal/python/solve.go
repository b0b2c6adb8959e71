package python

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// Stand-ins must be such that the code runs. There is no algebra here: the code is run with
// defaults, and where it fails, run again with one stand-in changed. A failure that names two
// sizes says by what ratio. The choices that get furthest are changed first.

// The search is bounded by counts, so that every machine gives the same answer.
const (
	maxAttempts    = 400
	maxRepeats     = 8
	maxSearchWork  = 600_000
	largestStandIn = 1 << 16
)

// misfit is a fault that the code would run past, such as a division of sizes with a remainder.
type misfit struct {
	// at is the progress that the run had made.
	at    int64
	sizes [2]int64
	// divides is set if the first size must be a multiple of the second, rather than equal to it.
	divides bool
}

// fit is what a run shows of how its stand-ins suit the code.
type fit struct {
	// evaluated counts the expressions of the user's code, as a measure of how far it got.
	evaluated int64
	// met lists the stand-ins that it depended on, and defaults holds the first value of each number.
	met      []standIn
	wasMet   map[metKey]bool
	defaults map[string]int64
	misfit   *misfit
	// compared holds the last two whole numbers that were tested for equality.
	compared [2]int64
	// refusedSizes are those of its refusal. refusedForLayout is set if that is about strides.
	refusedSizes     [2]int64
	refusedForLayout bool
	// toPin holds the extents that turned out to have a name which the user set.
	toPin map[string]int64
	// followedComment is set if a stand-in took its shape from one.
	followedComment bool
	// wantedRank is set if it failed to unpack a shape into that many names.
	wantedRank int64
}

func (s *Interpreter) noteMisfit(found misfit) {
	if s.misfit == nil {
		found.at += s.evaluated * layoutcore.MaxRank
		s.misfit = &found
	}
}

// checkRoom notes a view that its stand-in is too small for: one that runs past the end, or a crop that leaves nothing.
func (s *Interpreter) checkRoom(input *object, view ops.Array) {
	const growth = 32
	switch {
	case !s.NeedsTensor || input == nil || input.Memory != view.Memory:
	case view.Buffer != nil && view.Layout.Span().End > *view.Buffer:
		s.noteMisfit(misfit{sizes: [2]int64{*view.Buffer, view.Layout.Span().End}})
	case view.Layout.Empty() && !input.Layout.Empty() && s.site.function == "":
		// Each axis that has room counts as progress, which is why that goes in steps of the largest rank.
		s.noteMisfit(misfit{at: int64(slices.Index(view.Shape(), 0)), sizes: [2]int64{1, growth}, divides: true})
	}
}

// attempt is one run.
type attempt struct {
	*Interpreter
	err     error
	changes int
}

// failed reports whether the code stopped for a reason that other stand-ins might remove.
// That two axes cannot merge is a finding, whatever the sizes.
func (a attempt) failed() bool {
	return a.err != nil || a.Refused() && (!a.refusedForLayout || a.isStrained())
}

// isStrained reports whether the result of an unknown call was given an unlikely shape, which may itself be what cannot merge.
func (a attempt) isStrained() bool {
	return slices.ContainsFunc(a.met, func(met standIn) bool {
		_, changed := a.StandIns.numbers[met.key]
		return changed && met.reluctance() == unlikely
	})
}

func (a attempt) sound() bool { return !a.failed() && a.misfit == nil }

// progress is how far the run got before its first fault.
func (a attempt) progress() int64 {
	if a.misfit != nil {
		return a.misfit.at
	}
	return (a.evaluated + 1) * layoutcore.MaxRank
}

// Solve calls run with fresh interpreters until the stand-ins suit the code, and returns the best.
func Solve(start StandIns, budget *layoutcore.Budget, run func(*Interpreter) error) (*Interpreter, error) {
	programs, defaults := map[string]syntax.Block{}, map[string]int64{}
	commentsByText, followedComment := map[string]*comments{}, false
	try := func(choices StandIns, untraced bool) attempt {
		for repeats := 0; ; repeats++ {
			s := &Interpreter{StandIns: choices, Budget: budget, programs: programs, comments: commentsByText, untraced: untraced, fit: fit{defaults: defaults}}
			err := run(s)
			followedComment = followedComment || s.followedComment
			if s.toPin == nil || repeats == maxRepeats {
				s.remarkOnPackings()
				return attempt{Interpreter: s, err: err}
			}
			maps.Copy(s.toPin, choices.pinned)
			choices.pinned = s.toPin
		}
	}
	first := try(start, false)
	if first.sound() || len(first.met) == 0 {
		return first.Interpreter, first.err
	}
	best, spent := search(first, func(choices StandIns) attempt { return try(choices, true) })
	if best.failed() && followedComment { // A comment may be stale, or its names may not mean one size.
		start.ignoresComments = true
		return Solve(start, budget, run)
	}
	if best.Interpreter != first.Interpreter {
		best = try(best.StandIns, false)
	}
	best.Unsolved, best.Costly = best.failed(), spent > maxSearchWork/4
	return best.Interpreter, best.err
}

func search(first attempt, run func(StandIns) attempt) (best attempt, spent int64) {
	best, open := first, []attempt{first}
	seen := map[string]bool{}
	exhausted := func() bool { return len(seen) >= maxAttempts || spent > maxSearchWork }
	try := func(choices StandIns) (attempt, bool) {
		key := fmt.Sprint(choices.numbers, choices.ranks, choices.tensors, choices.dtypes)
		if seen[key] || exhausted() {
			return attempt{}, false
		}
		seen[key] = true
		next := run(choices)
		spent += next.work + 10*int64(len(next.Steps))
		return next, true
	}
	for len(open) > 0 && !exhausted() {
		from := open[0]
		open = open[1:]
		for _, choices := range from.changed() {
			next, isNew := try(choices)
			if !isNew {
				continue
			}
			next = next.refitted(from.progress(), try)
			next.changes = from.changes + 1
			if next.sound() {
				return next, spent
			}
			if next.failed() == best.failed() && next.evaluated > best.evaluated || best.failed() && !next.failed() {
				best = next
			}
			open = append(open, next)
			if next.progress() > from.progress() {
				open = append(open, from) // Its other changes can wait.
				break
			}
		}
		slices.SortStableFunc(open, func(a, b attempt) int {
			return cmp.Or(cmp.Compare(b.progress(), a.progress()), cmp.Compare(a.changes, b.changes))
		})
	}
	return best, spent
}

// refitted mends an attempt that fell back, by letting equal sizes and the results of unknown calls follow the change.
func (a attempt) refitted(goal int64, try func(StandIns) (attempt, bool)) attempt {
	const mostResults = 2
	changed := a.StandIns.changed
	for improved := true; improved && a.progress() < goal && !a.sound(); {
		improved = false
		results := slices.DeleteFunc(a.lastMet(aNumber), func(met standIn) bool { return !met.adapts })
		for _, choices := range slices.Concat(a.matched(), a.scaled(results[:min(len(results), mostResults)], 1)) {
			if choices.changed == changed {
				continue
			}
			if next, isNew := try(choices); isNew && next.progress() > a.progress() {
				a, improved = next, true
				break
			}
		}
	}
	return a
}
