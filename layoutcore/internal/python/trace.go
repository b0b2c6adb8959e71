package python

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/moves"
	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

const (
	// MaxSteps is the most operations on tensors that code may make.
	MaxSteps = 5000
	// maxAliasChecks bounds the pairs of a write and a name that it may affect, which could be a million.
	maxAliasChecks = 4000
	maxNotes       = 20
	longestCode    = 200
)

// Kind is what a step does.
type Kind string

// The kinds of step.
const (
	New     Kind = "new"
	View    Kind = "view"
	Copy    Kind = "copy"
	Write   Kind = "write"
	Refusal Kind = "refusal"
)

// Step is one operation on a tensor. explain.Step documents the fields that they share.
type Step struct {
	Kind        Kind
	Field, Code string
	// Start and End count bytes.
	Start, End    int
	Reason, Fix   string
	Axes          []int
	CopiedBytes   int64
	Input, Result *State
	Move          *moves.Move
	Changed       []Change
	// Stored names the first items of lists and dicts that a write reaches, as "rows[0]".
	Stored []string
	// Pair is set when the step is about two tensors.
	Pair *Pair
	// Line is where it starts in its field, from 1.
	Line int
	// Function is the builtin that was called, if one was.
	Function string
	// ForLayout is set on a copy that would have been free on a suitable layout.
	ForLayout bool
	// Cause says what is wrong with the input of such a copy, where Reason does not.
	Cause string
	// Scramble says how a reshape regroups named axes out of their order, or is "".
	Scramble string
	// Racy is set on a write whose elements overlap each other or its source.
	Racy bool
	// ReadsItself is that of ops.Write, and MovesIndexed that of ops.Origin.
	ReadsItself, MovesIndexed bool
	// HandsOver is set if it passes the tensor to code that is not followed. Consumer is the verdict on that, if there is one.
	HandsOver bool
	Consumer  string
	// SharesOutput is set if that code is to write into a buffer which it also reads.
	SharesOutput bool
	// RepeatsTensor is set if that code gets a list with one tensor in several places.
	RepeatsTensor bool
	// GetsTwice is set if that code gets one tensor as two of its arguments.
	GetsTwice bool
	// Inherits is set if that code is not handed the tensor itself, but belongs to an object that was.
	Inherits bool
	// IsForeign is set if it stands for an array that another library made, and whose rules may differ.
	IsForeign bool
	// Operand is the other tensor that an update in place reads, or that a function reads out of C order, if there is one.
	Operand *State

	// InFunction is set if it is inside a function, and not at the top level.
	InFunction bool
	// StandsIn is set if it makes a stand-in whose shape is a guess too.
	StandsIn bool

	// Waste says how a call for a contiguous copy is needless, or is "".
	Waste string

	made     *object
	operands [2]*object
	// idle is set if it only introduces a tensor or passes one on.
	idle          bool
	inConstructor bool
}

// Quoted is the step's code on one line, for a sentence.
func (s Step) Quoted() string { return prose.Quote(strings.Join(strings.Fields(s.Code), " ")) }

// Place is Quoted, with its line.
func (s Step) Place() string { return s.Quoted() + " on line " + strconv.Itoa(s.Line) }

// Advice offers the step's fix, or is "".
func (s Step) Advice() string {
	if s.Fix == "" {
		return ""
	}
	return "Use `" + s.Fix + "`."
}

// State is a tensor at one moment.
type State struct {
	tensor.Tensor
	Name       string
	Allocation int
	// Copied is set when the allocation was filled from another tensor.
	Copied bool
	Memory []string

	axes []axis
}

// Change is a named tensor that a write altered, and the elements if they are few.
type Change struct {
	*State
	Indices [][]int64
}

// Pair is the two operands of a step.
type Pair struct {
	First, Second *State
	// Broadcast is set for arithmetic, and not for a question about their memory.
	Broadcast bool
}

// site is an operation in the source.
type site struct {
	span
	input *object
	// before is the input as it was before the operation.
	before *State
	// subject is where the input is written, or ends if the site leaves it out.
	subject span
	pair    *Pair
	// function is the name of the builtin that is being called, if one is.
	function string
	// packer is that builtin's.
	packer string
	// other is its second tensor. sizes is the shape that it asks for, and writtenSizes the code of each.
	other        *object
	sizes        []*size
	writtenSizes []string
	// positional and keywords are its arguments.
	positional []argument
	keywords   []boundArgument
}

// enter begins an operation on a tensor.
func (s *Interpreter) enter(at span, input *object, subject span) {
	s.site = site{span: at, input: input, before: s.state(input), subject: subject}
	if input == nil {
		return
	}
	input.Names = names(input.knownAxes())
	s.suspendGrad(input)
	if input.IsTorch() {
		input.CheckTorch()
	}
}

func (s *Interpreter) state(o *object) *State {
	if o == nil || s.silent {
		return nil
	}
	state := &State{Tensor: o.Tensor, Allocation: s.allocation(o.Memory), Copied: o.Memory.Copied, axes: slices.Clone(o.knownAxes())}
	if s.scope.find(o.name) == value(o) || settled(s.undefined.values[o.name]) == value(o) {
		state.Name = o.name
	}
	if !s.untraced {
		state.Memory = o.Memory.Labels(o.DType())
	}
	return state
}

func (s *Interpreter) pairUp(first, second *object, broadcast bool) {
	s.site.pair = &Pair{s.state(first), s.state(second), broadcast}
}

func (s *Interpreter) addStep(kind Kind, reason string, axes []int) *Step {
	source, at := s.written(s.site.span)
	s.Steps = append(s.Steps, Step{
		Kind: kind, Field: source.Field, Code: source.excerpt(at), Start: at.Start, End: at.End, Line: source.line(at.Start),
		Reason: reason, Axes: axes, Input: s.site.before, Pair: s.site.pair, Function: s.site.function,
		operands: [2]*object{s.site.input, s.site.other}, inConstructor: s.constructing > 0, InFunction: s.function != nil && !s.source.hidden,
	})
	return &s.Steps[len(s.Steps)-1]
}

// needSteps fails if that many more steps would pass the limit. The given tensor is no step of the code.
func (s *Interpreter) needSteps(count int64) {
	if count > int64(MaxSteps+s.unwritten-len(s.Steps)) {
		s.site.Fail("The code has more steps than the limit of "+prose.Grouped(MaxSteps)+".", "Keep only the lines that lead to the tensor in question.")
	}
}

func (s *Interpreter) record(kind Kind, o *object) *Step {
	if s.silent {
		return new(Step)
	}
	s.needSteps(1)
	step := s.addStep(kind, o.Origin.Reason, o.Origin.Axes)
	step.Result, step.made, s.latest = s.state(o), o, o
	step.MovesIndexed = kind == Copy && o.Origin.MovesIndexed
	if move := o.Origin.Transfer; move != nil {
		step.Move = &moves.Move{From: move.From, To: move.To, FromAllocation: s.allocation(move.Source)}
	}
	if kind == Copy || step.Move != nil {
		var fits bool
		step.CopiedBytes, fits = o.Layout.Bytes()
		if !fits {
			step.CopiedBytes = math.MaxInt64
		}
	}
	return step
}

// made records an operation's result, and returns the object that holds it.
func (s *Interpreter) made(a ops.Array) *object {
	axes := s.followAxes(a)
	a, packer := s.site.repacked(a)
	input, o := s.site.input, &object{Array: a, axes: axes, packer: packer}
	var step *Step
	switch {
	case input != nil && a.Memory == input.Memory:
		input.temporary = input.temporary && a.Origin.Same
		if a.Origin.Same {
			o, input.Origin = input, a.Origin
		}
		step = s.record(View, o)
	case a.Memory.Copied:
		o.temporary = a.Origin.Owner
		step = s.record(Copy, o)
		step.ForLayout = s.site.isFreeOnSomeLayout(a)
		if unusual := firstUnusual(handedValues(s.site.positional, s.site.keywords)); unusual != input {
			step.Operand = s.state(unusual)
		}
	default:
		o.temporary = true
		step = s.record(New, o)
	}
	s.checkRoom(input, a)
	s.checkScramble(step, a.Shape())
	o.padded = s.site.leavesPadded(a)
	trackOwner(o, input, s.site.function)
	return o
}

// freeOnSomeLayout are the functions that copy only because of their input's strides.
var freeOnSomeLayout = strings.Fields("reshape reshape_as flatten ravel contiguous ascontiguousarray asfortranarray")

func (at site) isFreeOnSomeLayout(result ops.Array) bool {
	alwaysCopies := at.function == "flatten" && !result.IsTorch()
	return slices.Contains(freeOnSomeLayout, at.function) && !alwaysCopies && at.input != nil && at.input.DType() == result.DType()
}

// revisit makes a tensor that exists already the last value.
func (s *Interpreter) revisit(at span, o *object) {
	if o != s.latest {
		s.enter(at, o, at)
		o.Origin = ops.Origin{Reason: "Refers to a tensor that exists already. Nothing is made or copied."}
		s.record(View, o).idle = true
	}
}

func (s *Interpreter) recordRefusal(r *ops.Refusal) {
	s.silent = false
	if s.site.before == nil {
		s.site.before = s.state(cmp.Or(s.site.input, s.latest))
	}
	step := s.addStep(Refusal, r.Reason, r.Axes)
	switch head, tail, ok := s.splitSite(); {
	case !ok:
	case r.Instead != "" && strings.HasPrefix(tail, ".view") && !strings.ContainsAny(tail, "=`\r\n"):
		step.Fix = head + ".reshape" + strings.TrimPrefix(tail, ".view")
	case r.Instead != "":
		step.Fix = s.inPlaceOfCall(r.Instead)
	case r.First != "":
		step.Fix = head + r.First + tail
	}
}

// splitSite cuts the operation's code where its input ends, if the user wrote it and it is short.
func (s *Interpreter) splitSite() (head, tail string, ok bool) {
	at := s.site
	if at.input == nil || s.source.hidden || at.subject.End < at.Start || at.subject.End > at.End || at.End-at.Start > longestCode {
		return "", "", false
	}
	return s.source.Text[at.Start:at.subject.End], s.source.Text[at.subject.End:at.End], true
}

// inPlaceOfCall writes the operation's code with other method calls on its input, or is "" if it cannot.
func (s *Interpreter) inPlaceOfCall(calls string) string {
	switch head, tail, ok := s.splitSite(); {
	case !ok || tail == "":
		return ""
	case strings.HasPrefix(strings.TrimSpace(tail), "."):
		return head + calls
	case s.site.subject.Start >= s.site.Start:
		return s.source.Text[s.site.subject.Start:s.site.subject.End] + calls
	}
	return ""
}

// show notes what a print, or an expression on a line of its own, would display.
func (s *Interpreter) show(at span, values []value) {
	var out strings.Builder
	for _, v := range values {
		if text, ok := v.(string); ok && len(text) <= longestPrint && !strings.ContainsAny(text, "\\`") {
			out.WriteString(text)
		} else if !repr(&out, v) {
			return
		}
		out.WriteByte(' ')
		if out.Len() > longestPrint {
			return
		}
	}
	source, at := s.written(at)
	code, shown := source.excerpt(at), strings.TrimSpace(out.String())
	isHeading := code == `print("`+shown+`")` || code == "print('"+shown+"')" // It prints its own words.
	if len(s.Notes) < maxNotes && shown != "" && !isHeading && !strings.Contains(code, "`") {
		note := "`" + code + "` gives `" + shown + "`"
		if slices.ContainsFunc(s.met, func(met standIn) bool { return met.kind == aTensor || met.kind == aNumber }) {
			note += " with the stand-ins"
		}
		s.note(note + ".")
	}
}
