// Package python interprets the Python that people write about layouts. It knows
// NumPy's and PyTorch's operations through package ops, and can run nothing else.
//
// Errors inside it are raised by panic, as in ops, and recovered once, in Interpreter.Run.
package python

import (
	"cmp"
	"errors"
	"slices"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// span is a range of the source, in bytes.
type span = syntax.Span

// Interpreter runs pieces of code that share their names. The zero value is ready.
type Interpreter struct {
	StandIns StandIns
	// Budget is the work limit for questions of overlap, which several runs may share.
	Budget *layoutcore.Budget

	Steps []Step
	// Notes say what the code printed, and what of it did not run.
	Notes []string
	// Caught describes the first refusal that another layout would have avoided and that the code catches, or is "".
	Caught string
	// Repeated is the place of the first list that holds one tensor several times and is given a name, or "".
	Repeated string
	// Skipped lists the code that was not followed.
	Skipped []Skip
	// NeedsTensor is set when the code used a tensor that it neither made nor was given.
	NeedsTensor bool
	// Unsolved is set when the code fails with every choice of stand-ins that was tried.
	Unsolved bool
	// Costly is set when that search took a good part of the work that it may.
	Costly bool
	// UsedSymbols holds those of StandIns.Given that the code has.
	UsedSymbols map[string]bool

	frame
	// globals holds the user's names, hidden the interpreter's own, and undefined those that stand in.
	globals, hidden, undefined *scope
	// starred are the modules whose members were all imported.
	starred  []module
	returned value
	programs map[string]syntax.Block
	comments map[string]*comments

	// given is the tensor that the code was given, until the code first mentions it.
	given  *object
	latest *object
	// site is the operation under way, which an error or a refusal is blamed on.
	site        site
	allocations map[*ops.Memory]int
	// unwritten counts the steps that only introduce a tensor.
	unwritten int
	// untraced is set when only the final tensor and the bytes copied are wanted.
	untraced bool
	// inNumba is set while the body of a function that Numba compiles is run.
	inNumba bool
	// imports is set once the code has imported something, as a script does.
	imports bool

	definitions []definition
	wasRun      map[*syntax.Function]bool
	instances   map[*class]*instance
	wasSkipped  map[Skip]bool
	callsOf     map[string]int
	// unknownCalls is their sum.
	unknownCalls int

	fit
	work               int64
	turns, aliasChecks int
}

// prepare readies the interpreter for a source's top level.
func (s *Interpreter) prepare(source *Source) {
	if s.globals == nil {
		s.globals, s.hidden, s.undefined = newScope(nil), newScope(nil), newScope(nil)
		s.UsedSymbols, s.callsOf, s.wasMet = map[string]bool{}, map[string]int{}, map[metKey]bool{}
		s.wasRun, s.wasSkipped = map[*syntax.Function]bool{}, map[Skip]bool{}
		s.allocations, s.instances = map[*ops.Memory]int{}, map[*class]*instance{}
	}
	s.frame, s.site = frame{source: source, scope: s.globals}, site{}
}

// parse reads a text once, however often Solve runs it.
func (s *Interpreter) parse(text string) (syntax.Block, error) {
	if program, ok := s.programs[text]; ok {
		return program, nil
	}
	program, err := syntax.Parse(text)
	if err == nil && s.programs != nil {
		s.programs[text] = program
	}
	return program, err
}

// Skip is a piece of code that was not followed.
type Skip struct {
	Field, Code, Why string
	// Start and End count bytes.
	Start, End int
}

func (s *Interpreter) skip(at span, why string) {
	source, at := s.written(at)
	skipped := Skip{Field: source.Field, Code: source.excerpt(at), Why: why, Start: at.Start, End: at.End}
	if !s.wasSkipped[skipped] {
		s.wasSkipped[skipped] = true
		s.Skipped = append(s.Skipped, skipped)
	}
}

func (s *Interpreter) note(sentence string) {
	if len(s.Notes) < maxNotes && !slices.Contains(s.Notes, sentence) {
		s.Notes = append(s.Notes, sentence)
	}
}

func (s *Interpreter) budget() *layoutcore.Budget {
	s.Budget = cmp.Or(s.Budget, new(layoutcore.Budget))
	return s.Budget
}

// Give starts the run from a tensor named x.
func (s *Interpreter) Give(x tensor.Tensor) {
	s.start(New, ops.Adopt(x).Because("The layout that was given."))
}

// NameAxes gives names to the axes of the last value, and lets the code use each as a size.
func (s *Interpreter) NameAxes(names []string) {
	s.latest.nameAxes(names)
	for axis, name := range names[:min(len(names), s.latest.Rank())] {
		if name != "" {
			s.undefined.set(name, s.latest.size(axis))
		}
	}
}

// Amend replaces the last value by another tensor in the same memory, named x.
func (s *Interpreter) Amend(x tensor.Tensor) {
	amended := ops.Adopt(x).Because("The other fields override what the code made.")
	amended.Memory = s.latest.Memory
	s.start(View, amended)
}

func (s *Interpreter) start(kind Kind, x ops.Array) {
	s.prepare(new(Source))
	s.unwritten++
	step := s.record(kind, &object{Array: x})
	step.Code, step.idle = "x", true
	s.NameLatest()
}

// NameLatest calls the last value x.
func (s *Interpreter) NameLatest() {
	s.prepare(new(Source))
	s.given = s.latest
	if s.latest != nil {
		s.bind("x", s.latest)
	}
}

// Latest returns the last value, if there is one.
func (s *Interpreter) Latest() (ops.Array, bool) {
	if s.latest == nil {
		return ops.Array{}, false
	}
	return s.latest.Array, true
}

// Refused reports whether a library has refused a step, after which nothing more runs.
func (s *Interpreter) Refused() bool {
	return len(s.Steps) > 0 && s.Steps[len(s.Steps)-1].Kind == Refusal
}

// Run runs code. A library's refusal is a step, not an error, unless there is no tensor yet to show.
func (s *Interpreter) Run(source Source) error {
	s.prepare(&source)
	program, err := s.parse(source.Text)
	var ended jump
	if err == nil && !s.Refused() {
		err = ops.Catch(func() {
			earlier := len(s.Steps)
			for len(program) > 0 && ended == "" {
				statement := program[0]
				program = program[1:]
				ended = s.execute(statement)
			}
			s.finishDefinitions(earlier)
		})
	}
	if refusal, ok := errors.AsType[*ops.Refusal](err); ok {
		s.refusedSizes = refusal.Sizes
		s.refusedForLayout = refusal.Axes != nil && refusal.Instead+refusal.First != ""
		if s.latest == nil {
			return s.blame(&layoutcore.Error{Message: refusal.Reason, Hint: "The library refuses this too. Change the arguments."})
		}
		s.recordRefusal(refusal)
	} else if bad, ok := errors.AsType[*layoutcore.Error](err); ok {
		return s.blame(bad)
	}
	if len(program) > 0 && source.Field != "" {
		stop := cmp.Or(string(ended), "refusal")
		s.Notes = append(s.Notes, "The "+stop+" stops the code, with "+prose.Count(int64(len(program)), "statement")+" of the "+source.Field+" field still to run.")
	}
	return nil
}

// blame places an error in the user's code. One from another package knows nothing of that.
func (s *Interpreter) blame(bad *layoutcore.Error) error {
	placed, at := *bad, span{Start: bad.Start, End: bad.End}
	if bad.Field != "" || bad.End == 0 {
		at = s.site.span
	}
	source, at := s.written(at)
	placed.Field, placed.Start, placed.End = source.Field, at.Start, at.End
	return &placed
}

// Apply runs code on a tensor named x, and returns the last value and the bytes copied on the way.
// A library's refusal is an error here.
func Apply(code string, x tensor.Tensor) (result tensor.Tensor, copiedBytes int64, err error) {
	if x.Library == "" {
		x.Library, _ = Infer(code, x.Layout.Rank())
	}
	s := Interpreter{untraced: true}
	s.Give(x)
	if err := s.Run(Source{Field: "then", Text: code}); err != nil {
		return tensor.Tensor{}, 0, err
	}
	if len(s.Skipped) > 0 || len(s.Guesses()) > 0 {
		return tensor.Tensor{}, 0, &layoutcore.Error{Field: "then", Message: "The code uses what it does not define."}
	}
	for _, step := range s.Steps {
		if step.Kind == Refusal {
			return tensor.Tensor{}, 0, &layoutcore.Error{Field: "then", Message: step.Reason, Start: step.Start, End: step.End}
		}
		copiedBytes = max(copiedBytes, copiedBytes+step.CopiedBytes)
	}
	return s.latest.Tensor, copiedBytes, nil
}

// allocation numbers the memory, in the order of first sight.
func (s *Interpreter) allocation(memory *ops.Memory) int {
	if _, seen := s.allocations[memory]; !seen {
		s.allocations[memory] = len(s.allocations)
	}
	return s.allocations[memory]
}
