package read

import (
	"slices"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/fields"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/script"
	"github.com/stridescope/stridescope/layoutcore/internal/typed"
)

// readText fills the scene from the request's text, which is a print, code, or a print followed by code.
func (r *reader) readText() error {
	if done, err := r.tryShared(); done {
		return err
	}
	p, err := paste.Read(r.request.Text)
	if err != nil {
		return err
	}
	return r.withClues(p, r.readPaste(p))
}

func (r *reader) readPaste(p paste.Paste) error {
	if done, err := r.tryCute(p); done {
		return err
	}
	r.openVerdict(p)
	if problem := r.numbaTypes(p); problem != nil {
		return problem
	}
	if done, err := r.tryCode(p); done {
		return orAskToPrint(p, inOtherLanguage(p, err))
	}
	switch {
	case len(p.Layouts) > 0 && (p.Code.Tail != "" || p.Layouts[0].Fault != nil && !p.Layouts[0].Generated) && p.Refusal == nil && !slices.ContainsFunc(p.Layouts, paste.Layout.Complete):
		return inOtherLanguage(p, r.readPrint(p)) // The shape may be a line of that code.
	case len(p.Layouts) > 0:
		return r.readPrint(p)
	case p.Refusal == nil:
		return inOtherLanguage(p, nothingRead(p))
	case r.request.Shape == nil:
		return numberless(p.Refusal, r.request.Text, "The message gives no shape or strides.")
	}
	r.Source = &scene.Source{Form: p.Refusal.Form(), Text: r.request.Text, Marks: []paste.Mark{p.Refusal.Mark}}
	r.settleText(p, paste.Reading{})
	if r.library == "" {
		r.library = p.Refusal.Library
	}
	if err := r.resolve(); err != nil {
		return err
	}
	return r.runCode()
}

// settleText lists what the reading leaves out, and gives the source its shareable form.
func (r *reader) settleText(p paste.Paste, reading paste.Reading) {
	reading.IsOperation = python.IsOperation
	r.leaveUnread(r.request.Text, p.Unread(reading))
	r.Source.Shareable = p.Shareable(reading)
	// A summary's link is not followed, but in an excerpt it would be. Which statements can be left out depends on the lines around them.
	if _, _, hasLink := findLink(r.Source.Shareable); hasLink || r.salvaged {
		r.Source.Shareable = r.request.Text
	}
}

func (r *reader) leaveUnread(text string, parts []paste.Unread) {
	for _, part := range parts {
		r.Unread = append(r.Unread, scene.Unread{Unread: part, Field: "text", FieldText: text})
	}
}

// tryCode runs the text as a program, and reports whether that settles it. Where the text also
// prints a layout, the print is the truth: the program is kept only if it arrives at the same.
func (r *reader) tryCode(p paste.Paste) (done bool, err error) {
	if p.Code.All == "" || p.Code.IsCython || len(p.Layouts) > 0 && (!p.Code.Builds && !p.Code.HoldsLayouts || p.Layouts[0].Generated) {
		return false, nil
	}
	printed := slices.IndexFunc(p.Layouts, paste.Layout.Complete)
	trial, err := r.runScript(p)
	if err != nil {
		onlyTail := len(p.Layouts) > 0 && paste.Compact(p.Code.All) == paste.Compact(p.Code.Tail)
		isLog := p.HasMessage() && !script.IsProgram(p.Code.All) && !p.Code.Builds && !p.Code.HasBlocks
		return printed < 0 && p.Refusal == nil && !onlyTail && !isLog, err
	}
	if printed >= 0 && !p.Code.Entire && !trial.arrivesAt(p.Layouts[printed]) {
		if len(p.Layouts) == 1 {
			r.dtypeInCode = trial.script(p).DTypeOf(p.Layouts[0])
		}
		return false, nil
	}
	// A stand-in says less than a print does, and need not have the fault that an error is about.
	standsIn := trial.Run.NeedsTensor || len(trial.Run.StandIns)+len(trial.Run.Skipped) > 0 && !p.Code.Entire && countComplete(p.Layouts) > 1
	if r.ConsumerFromError && !standsIn {
		standsIn = trial.script(p).EndsElsewhere()
	}
	standsIn = standsIn || trial.Run.Unsolved && len(trial.Run.StandIns) > 0
	reproduces := trial.Run.Step().Kind == python.Refusal && !trial.Run.Unsolved
	if standsIn && (len(p.Layouts) > 0 && !p.Code.HoldsLayouts || p.Refusal != nil && !reproduces) {
		r.clueInCode = trial.script(p).Explanation()
		return false, nil
	}
	*r = trial
	r.Source = &scene.Source{Text: r.request.Text, Form: "Python code"}
	r.settleText(p, paste.Reading{Program: true})
	if p.Refusal != nil {
		r.Source.Marks = []paste.Mark{p.Refusal.Mark}
	}
	r.explainRun(p)
	return true, nil
}

func countComplete(layouts []paste.Layout) (count int) {
	for _, l := range layouts {
		if l.Complete() {
			count++
		}
	}
	return count
}

// arrivesAt reports whether some step of the scene's code gave the printed shape and strides.
func (r *reader) arrivesAt(printed paste.Layout) bool {
	shape, _ := paste.Constants(printed.Shape)
	strides, _ := paste.Constants(printed.Strides)
	return r.Run != nil && slices.ContainsFunc(r.Run.Steps, func(step python.Step) bool {
		if step.Result == nil {
			return false
		}
		l := step.Result.Layout
		elements, _ := l.ElementStrides()
		return slices.Equal(l.Shape(), shape) &&
			(printed.Strides == nil || slices.Equal(l.Strides(), strides) || slices.Equal(elements, strides))
	})
}

func (r *reader) readPrint(p paste.Paste) error {
	names := r.request.Pick
	if names == "" && p.Code.Fresh && slices.ContainsFunc(p.Layouts, func(l paste.Layout) bool { return l.Name != "" && l.Name == p.Code.Subject }) {
		names = p.Code.Subject
	}
	shown, err := pick(p.Layouts, names)
	if err != nil {
		return err
	}
	if err := r.show(shown, p.Refusal, p.Code.Tail != ""); err != nil {
		return err
	}
	r.Notes = append(r.Notes, p.Notes...)
	source := &scene.Source{Text: r.request.Text, Form: shown[0].Form, Layouts: r.listLayouts(p.Layouts, shown)}
	source.Marks = slices.Concat(shown[0].Marks, shown[len(shown)-1].Marks)
	if (p.Refusal != nil || countComplete(p.Layouts) > 1) && precedes(p.Code.Tail, shown[0]) { // The prints are what came of that code.
		p.Code.Tail = ""
	}
	ranTail, err := r.continuePrint(p.Code, shown[0])
	if err != nil {
		return err
	}
	if p.Refusal != nil {
		source.Marks = append(source.Marks, p.Refusal.Mark)
	}
	r.explainPrint(p)
	if names == "" && len(shown) == 1 && r.Run == nil {
		r.Finding = prose.Sentences(r.Finding, r.oddOneAmong(source.Layouts, shown[0].Name))
	}
	r.Source = source
	r.settleText(p, paste.Reading{Tail: ranTail})
	if r.tookDTypeFromCode && source.Shareable != r.request.Text { // The link leaves that code out.
		source.Shareable = "dtype=" + r.dtypeInCode + "\n" + source.Shareable
	}
	return nil
}

// show makes one pasted layout the scene's first tensor, and another its second.
func (r *reader) show(shown []paste.Layout, refusal *paste.Refusal, hasTail bool) error {
	for _, l := range shown {
		switch {
		case l.Fault != nil && refusal != nil && l.Instead == "" && refusal.Fix+refusal.Request == "":
			return numberless(refusal, r.request.Text, "The layout beside it could not be read. "+l.Fault.Message)
		case l.Fault != nil:
			return unreadable(l, r.request.Text)
		}
	}
	first, symbols := shown[0], newStandIns(r.request.Symbols)
	if problem := missing(first, refusal, r.request); problem != nil {
		return problem
	}
	if !isDrawable(first) && r.request.Strides == nil {
		r.Unstrided, r.Absence = first.Memref, "Not a strided memref. "+first.Memref.Unstrided
		return nil
	}
	if err := r.resolvePasted(first, symbols); err != nil {
		return pointIntoText(err, first, r.request)
	}
	if second := shown[len(shown)-1]; len(shown) == 2 && r.request.Other == nil {
		if first.Irregular() || second.Irregular() {
			return &layoutcore.Error{Field: "pick", Message: "A swizzled or tiled layout cannot be compared with another.", Hint: "Pick one."}
		}
		if !isDrawable(second) {
			return &layoutcore.Error{Field: "pick", Message: "There are not two layouts to compare. " + second.Memref.Unstrided, Hint: "Pick one."}
		}
		if problem := missing(second, refusal, shared(r.request, first, second)); problem != nil {
			return problem
		}
		if err := r.pairPasted(first, second, symbols); err != nil {
			return err
		}
	}
	r.assumeSymbols(symbols, hasTail || !typed.Blank(r.request.Then))
	if r.Second != nil {
		return nil
	}
	return r.nest(first)
}

// continuePrint runs the code that follows a print, and reports whether there was any.
// A line that only looks like code, as many in a log do, is passed over if it does not run.
func (r *reader) continuePrint(code paste.Code, l paste.Layout) (ranTail bool, err error) {
	if r.First == nil {
		if r.request.Then == "" {
			return false, nil
		}
		return false, r.nothingToRunOn()
	}
	isAboutIt := code.Subject == "" || code.Subject == "x" || code.Subject == l.Name || paste.IsModule(code.Subject)
	if code.Tail != "" && (isAboutIt || !l.Broadcasts && (!l.Owned || code.Fresh)) {
		trial := *r
		trial.code = code.Tail
		err = trial.runAfterPrint()
		// Under an error that names its own operation, code with undefined names is most likely a quoted frame.
		isFrame := err == nil && l.Operation != "" && !isAboutIt && len(trial.Run.StandIns) > 0
		// A script or a log that ends on a print led to it, and is not meant to be run on it.
		ledToIt := err == nil && !follows(code.Tail, l) && (script.IsProgram(code.All) || len(trial.Run.Skipped) > 0)
		if err == nil && !isFrame && !ledToIt && trial.Run.Acts && (isAboutIt || !l.Owned || slices.ContainsFunc(trial.Run.Steps, usesGiven)) || err != nil && isAboutIt && code.Fresh && !script.IsProgram(code.Tail) && !code.HasBlocks {
			*r = trial
			return true, err
		}
	}
	if r.request.Then == "" {
		r.implied = l.Operation
	}
	return false, r.runAfterPrint()
}

// precedes reports whether some of the code stands before a print.
func precedes(code string, l paste.Layout) bool {
	return len(l.Marks) > 0 && !typed.Blank(code[:min(len(code), l.Marks[0].Start)])
}

// follows reports whether some of the code stands after the start of a print.
func follows(code string, l paste.Layout) bool {
	return len(l.Marks) == 0 || !typed.Blank(code[min(len(code), l.Marks[0].Start):])
}

// usesGiven reports whether a step works on the tensor that the run started from.
func usesGiven(step python.Step) bool { return step.Input != nil && step.Input.Allocation == 0 }

func (r *reader) runAfterPrint() error {
	pasted := r.Second
	err := r.runCode()
	if err == nil && pasted != nil && r.Second == pasted && r.copied() {
		pasted.Separate, pasted.Unplaced = true, false
	}
	return err
}

// pointIntoText moves an error about a field that came from the text onto the characters that gave it.
func pointIntoText(err error, l paste.Layout, request fields.Request) error {
	problem := scene.AsProblem(err, "")
	field := problem.Cause.Field
	if !fields.Exists(field) || field == "symbols" || request.Has(field) {
		return err
	}
	var mark paste.Mark
	if at := slices.IndexFunc(l.Marks, func(m paste.Mark) bool { return m.Field == field }); at >= 0 {
		mark = l.Marks[at]
	}
	problem.PointAt(request.Text, mark.Start, mark.End)
	problem.Form = l.Form
	return problem
}
