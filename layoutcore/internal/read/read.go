// Package read works out what a request is about, from its fields, its pasted text,
// a link or a table, and its code. Every guess and stand-in is made and listed here.
package read

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/fields"
	"github.com/stridescope/stridescope/layoutcore/internal/scene"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
	"github.com/stridescope/stridescope/layoutcore/internal/typed"
)

// Scene reads a request. An error is a *scene.Problem.
func Scene(request fields.Request) (*scene.Scene, error) {
	linked, link, err := followLinks(request)
	if err != nil {
		return nil, locate(err, request)
	}
	r, err := readOwn(linked, new(layoutcore.Budget))
	if err == nil {
		err = r.nameAxes()
	}
	if err == nil {
		err = r.addOther()
	}
	if err == nil {
		if r.Run != nil {
			r.Nested = nil // The code has made another layout of it.
		}
		err = r.readAccess()
	}
	if err != nil {
		return nil, locate(link.blame(err, request), request)
	}
	link.restate(r, request)
	return r.finish(), nil
}

// reader fills in the scene of one request.
type reader struct {
	scene.Scene
	request fields.Request
	// budget is shared by all the code that the request runs, however often it is read.
	budget *layoutcore.Budget

	// unit and library start as the request's own, and stay empty until something shows them.
	unit    tensor.Unit
	library tensor.Library
	// implied is the operation that a pasted error is about. code is the text with all but its code blanked.
	implied, code string
	// clueInCode is what a script suggests, when its run was set aside for the text's error or print.
	clueInCode string
	// dtypeInCode is that of the script's tensor of the printed shape, likewise, or "".
	dtypeInCode       string
	tookDTypeFromCode bool
	// salvaged is set if the code ran only without some statements that cannot be followed.
	salvaged bool
	// amended is set if the request's fields changed the last value of the text's code.
	amended bool
	// costly is set if the last run of the code took so long that it is not worth another.
	costly bool
	// symbolsChecked is set once the request's symbols have been matched with those of a print.
	symbolsChecked bool
	// redeclare is scene.Access.Redeclare, for a text that declares an array.
	redeclare func(padding int64) string
}

func newReader(request fields.Request) (*reader, error) {
	for _, field := range []string{"text", "then"} {
		if length := len(request.Verbatim(field)); length > fields.MaxText {
			return nil, &layoutcore.Error{
				Field:   field,
				Message: fmt.Sprintf("The %s field has %s; the limit is 1 MiB.", field, prose.Count(int64(length), "byte")),
				Hint:    "Paste only the lines around the shape and strides.",
			}
		}
	}
	r := &reader{request: request}
	return r, r.readChoices()
}

// readOwn gathers what the request says about its own layout, leaving Other aside.
func readOwn(request fields.Request, budget *layoutcore.Budget) (*reader, error) {
	r, err := newReader(request)
	if err != nil {
		return nil, err
	}
	r.budget = budget
	switch {
	case request.Table != nil:
		err = r.exportTable()
	case !typed.Blank(request.Text):
		return r, r.readText()
	default:
		err = r.resolve()
	}
	if err != nil {
		return nil, err
	}
	return r, r.runCode()
}

// finish settles what was left open while the request was being read.
func (r *reader) finish() *scene.Scene {
	r.Unit, r.Library, r.CodeLibrary = r.shownUnit(), cmp.Or(r.library, tensor.NumPy), r.library
	if r.First == nil {
		return &r.Scene
	}
	r.Library = cmp.Or(r.First.Library, r.Library)
	if r.request.Library == "" {
		r.CodeLibrary = cmp.Or(r.First.Library, r.library)
	}
	r.LeadUp = sync.OnceValues(r.leadUp)
	r.Overlap = sync.OnceValue(r.First.Layout.Overlap)
	return &r.Scene
}

func (r *reader) shownUnit() tensor.Unit { return cmp.Or(r.unit, tensor.Elements) }

func (r *reader) assume(field, value, why string, alternatives ...scene.Edit) {
	r.Assumed = append(r.Assumed, scene.Assumption{Field: field, Value: value, Why: why, Alternatives: alternatives})
}

// edit offers to set one field.
func edit(label, field, value string) scene.Edit {
	return scene.Edit{Label: label, Set: map[string]string{field: value}}
}

// locate gives an error the text of the request's field that it is about.
func locate(err error, request fields.Request) *scene.Problem {
	problem := scene.AsProblem(err, "")
	problem.Text = cmp.Or(problem.Text, request.Verbatim(problem.Cause.Field))
	return problem
}
