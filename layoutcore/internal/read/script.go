package read

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/paste"
	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/script"
)

// runScript runs the text's code on a copy of the reader. If that fails, it runs what it can, and lists the rest as unread.
func (r *reader) runScript(p paste.Paste) (reader, error) {
	whole, err := r.runPart(p.Code.All, nil)
	if whole.faultOf(err) == nil {
		return whole, nil
	}
	if err != nil && p.Language() != nil {
		if opening, found := r.runOpening(p, err); found {
			return opening, nil
		}
		return whole, err
	}
	kept, end := withoutCutEnd(p.Code.All)
	kept, broken := withoutBrokenLines(kept)
	dropped, mended, fault := slices.Concat(broken, end), whole, err
	if dropped != nil {
		mended, fault = r.runPart(kept, dropped)
	}
	runs := fault == nil && (broken == nil || !mended.Run.NeedsTensor || script.IsProgram(kept) && !mended.standsInFor(broken))
	if runs && mended.faultOf(nil) == nil {
		return mended, nil
	}
	blamesCall := runs && script.IsProgram(kept) && len(mended.Run.Skipped) > 0 && p.Refusal == nil
	if part, found := r.salvage(mended, fault, dropped); found && (blamesCall || part.script(p).Shows()) {
		return part, nil
	}
	if runs || fault != nil && broken == nil { // That the end was cut off is no news.
		return mended, fault
	}
	return whole, err
}

// faultOf returns what stopped a run: its error, or a refusal that is due to a stand-in, outside a model.
func (r *reader) faultOf(err error) *layoutcore.Error {
	if err != nil {
		return &scene.AsProblem(err, "").Cause
	}
	last := r.Run.Steps[len(r.Run.Steps)-1]
	if last.Kind != python.Refusal || !r.Run.Unsolved || len(r.Run.StandIns) == 0 || script.IsModel(r.code) && !strings.Contains(r.code, "print(") {
		return nil
	}
	return &layoutcore.Error{Field: last.Field, Start: last.Start, Message: "No stand-ins were found with which " + prose.Quote(last.Code) + " runs."}
}

// salvage runs a reproducer without the statements that cannot be followed. It is given the first try, and what that left out.
func (r *reader) salvage(part reader, err error, dropped []paste.Unread) (salvaged reader, found bool) {
	const mostDropped, fewestLines = 6, 2
	if !script.IsProgram(part.code) && (script.IsModel(part.code) || strings.Count(paste.Compact(part.code), "\n") < fewestLines) {
		return part, false
	}
	first := part.faultOf(err)
	for try, fault := 0, first; fault != nil; try, fault = try+1, part.faultOf(err) {
		rest, start, end := withoutStatement(part.code, fault.Start)
		if try == mostDropped || part.costly || fault.Field != "text" || rest == part.code {
			return part, false
		}
		dropped = append(dropped, unreadPart(part.code, start, end))
		part, err = r.runPart(rest, dropped)
	}
	part.salvaged = true
	if first != nil {
		part.Notes = append(part.Notes, "Some of the code could not be followed. "+first.Message)
	}
	return part, true
}

// runOpening runs a Python script up to the line where another language takes over, if it has used a strided tensor by then.
func (r *reader) runOpening(p paste.Paste, fault error) (opening reader, found bool) {
	code := p.Code.All
	at := min(scene.AsProblem(fault, "").Cause.Start, len(code))
	blankLine := strings.LastIndex(code[:at], "\n\n")
	if blankLine < 0 || !strings.HasPrefix(strings.TrimSpace(code), "import ") {
		return opening, false
	}
	rest := strings.TrimSpace(code[blankLine:])
	start := blankLine + strings.Index(code[blankLine:], rest)
	dropped := unreadPart(code, start, start+len(rest))
	opening, err := r.runPart(code[:start], []paste.Unread{dropped})
	opening.salvaged = true
	return opening, err == nil && opening.script(p).Suspect() != ""
}

func (r *reader) runPart(code string, dropped []paste.Unread) (reader, error) {
	part := *r
	part.code = code
	part.leaveUnread(r.request.Text, slices.SortedFunc(slices.Values(dropped), func(a, b paste.Unread) int { return a.Start - b.Start }))
	err := part.runCode()
	return part, err
}

func unreadPart(code string, start, end int) paste.Unread {
	return paste.Unread{Start: start, End: end, Text: strings.Join(strings.Fields(code[start:end]), " ")}
}

// standsInFor reports whether the run had to guess a name that one of the dropped statements defines.
func (r *reader) standsInFor(dropped []paste.Unread) bool {
	return slices.ContainsFunc(dropped, func(part paste.Unread) bool {
		name, _, _ := strings.Cut(part.Text, "=")
		return slices.Contains(r.Run.StandIns, strings.TrimSpace(name))
	})
}
