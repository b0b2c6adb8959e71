package explain_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stridescope/stridescope/layoutcore/explain"
)

func prefixed(prefix string) func(string) string {
	return func(text string) string { return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) }
}

func between(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

const traceback = `Traceback (most recent call last):
  File "/home/ada/secret/train.py", line 212, in <module>
    out = model(batch.view(-1, 28), size=(8, 8), stride=(2, 2))
  File "/home/ada/secret/model.py", line 7, in forward
    raise RuntimeError(describe(x))
RuntimeError: bad input on host secret-7
`

// noises are what happens to a text on its way to the clipboard.
var noises = map[string]func(string) string{
	"CRLF":         strings.NewReplacer("\n", "\r\n").Replace,
	"no-break":     strings.NewReplacer(" ", "\u00a0").Replace,
	"curly":        strings.NewReplacer("'", "’", `"`, "”").Replace,
	"blank lines":  func(text string) string { return "\n\n  " + strings.ReplaceAll(text, "\n", "  \n\n") + " \n\n" },
	"BOM":          between("\ufeff", ""),
	"fence":        between("```python\n", "\n```"),
	"tilde fence":  between("~~~\n", "\n~~~\n"),
	"backticks":    between("`", "`"),
	"colour":       between("\x1b[1;31m", "\x1b[0m"),
	"prose":        between("Here is what I get:\n", "\nAny idea why?"),
	"traceback":    between(traceback, ""),
	"quote":        prefixed("> "),
	"indent":       prefixed("\t"),
	"rank":         prefixed("[rank3]: "),
	"logging":      prefixed("2026-03-14 09:26:53,589 INFO train.py:212 "),
	"logger":       prefixed("2026-03-14 09:26:53,589 - secret.model - DEBUG - "),
	"basicConfig":  prefixed("WARNING:root:"),
	"glog":         prefixed("V0314 09:26:53.589000 4121 torch/_dynamo/guards.py:2811] [0/0] [__guards] "),
	"vLLM":         prefixed("\x1b[1;36m(Worker_TP0 pid=4121)\x1b[0;0m ERROR 03-14 09:26:53 [core.py:515] "),
	"loguru":       prefixed("2026-03-14 09:26:53.589 | INFO     | __main__:run:12 - "),
	"CI":           prefixed("2026-03-14T09:26:53.5891234Z "),
	"bracket time": prefixed("[2026-03-14 09:26:53,589] [INFO] "),
	"mpirun":       prefixed("[1,0]<stdout>:"),
	"srun":         prefixed("3: "),
	"compose":      prefixed("worker-1  | "),
	"pytest":       prefixed("E       "),
}

func TestNoiseChangesNoReading(t *testing.T) {
	for _, s := range readSamples(t) {
		want := reading(explain.Explain(s.request))
		for name, noise := range noises {
			noisy := s.request
			noisy.Text = noise(noisy.Text)
			// One has prefixes of its own, and among other numbers a shape alone is no longer taken for C order.
			// An error beside nothing at all asks for a print.
			if strings.Contains(s.request.Text, "[rank") || name == "traceback" && (s.heading == "plain: a shape alone" || strings.Contains(want, "were found in the text")) {
				continue
			}
			if got := reading(explain.Explain(noisy)); got != want {
				t.Errorf("%s, with %s: got\n%s\nwant\n%s", s.heading, name, got, want)
			}
		}
	}
}

func TestLetterCaseChangesNoLayout(t *testing.T) {
	for _, s := range readSamples(t) {
		want := explain.Explain(s.request)
		// Case has a meaning in Python and in a format letter.
		if want.Layout == nil || want.Trace != nil || want.Source.Form == "memoryview" {
			continue
		}
		for _, recase := range []func(string) string{strings.ToUpper, strings.ToLower} {
			changed := s.request
			changed.Text = recase(changed.Text)
			if got := explain.Explain(changed); got.Layout == nil || !got.Layout.Equal(*want.Layout) {
				t.Errorf("%s: %q gives %v (%v), want %v", s.heading, changed.Text, got.Layout, got.Error, want.Layout)
			}
		}
	}
}

func TestShareableKeepsTheReadingAndDropsTheRest(t *testing.T) {
	for _, s := range readSamples(t) {
		for _, name := range []string{"BOM", "traceback", "logger", "vLLM"} {
			request := s.request
			request.Text = noises[name](request.Text)
			report := explain.Explain(request)
			if report.Source == nil {
				continue
			}
			request.Text = report.Source.Shareable
			if got, want := reading(explain.Explain(request)), reading(report); got != want {
				t.Errorf("%s: %q gives\n%s\nwant\n%s", s.heading, request.Text, got, want)
			}
			for _, private := range []string{"secret", "/home", "/opt", "/tmp", "/build", "pid="} {
				if strings.Contains(request.Text, private) {
					t.Errorf("%s, with %s: %q is shared", s.heading, name, request.Text)
				}
			}
		}
	}
}

func TestMarksCountCodePoints(t *testing.T) {
	text := []rune("größe ✓\nt.shape=torch.Size([4,\u00a03]) t.stride()=(1, 6) t.dtype=torch.half")
	var got []string
	for _, mark := range explain.Explain(explain.Request{Text: string(text)}).Source.Marks {
		got = append(got, mark.Field+" "+string(text[mark.Start:mark.End]))
	}
	if want := "shape t.shape=torch.Size([4,\u00a03])|strides t.stride()=(1, 6)|dtype t.dtype=torch.half"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Every button that a report offers must lead somewhere.
func TestAlternativesAndExamplesWork(t *testing.T) {
	apply := func(request explain.Request, e explain.Edit) explain.Report {
		for name, value := range e.Set {
			if err := request.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
		return explain.Explain(request)
	}
	for _, s := range readSamples(t) {
		report := explain.Explain(s.request)
		if report.Error != nil && report.Error.Example != nil {
			if shown := apply(explain.Request{}, *report.Error.Example); shown.Error != nil {
				t.Errorf("%s: its example gives %v", s.heading, shown.Error)
			}
		}
		for _, guess := range report.Assumed {
			for _, alternative := range guess.Alternatives {
				if flipped := apply(s.request, alternative); flipped.Error != nil || reading(flipped) == reading(report) {
					t.Errorf("%s: %q gives\n%s", s.heading, alternative.Label, reading(flipped))
				}
			}
		}
	}
}

// checkText holds for any text at all: a report or a problem, with ranges inside the text, and a faithful excerpt.
func checkText(t *testing.T, text string) {
	t.Helper()
	report := explain.Explain(explain.Request{Text: text})
	length := utf8.RuneCountInString(text)
	if problem := report.Error; problem != nil {
		if problem.Message == "" || problem.Hint == "" || problem.Start != nil && (*problem.Start > *problem.End || *problem.End > length) {
			t.Errorf("%q: bad problem %+v", text, problem)
		}
		return
	}
	end := 0
	for _, mark := range report.Source.Marks {
		if mark.Start < end || mark.End < mark.Start || mark.End > length {
			t.Errorf("%q: bad marks %v", text, report.Source.Marks)
		}
		end = mark.End
	}
	if again := explain.Explain(explain.Request{Text: report.Source.Shareable}); reading(again) != reading(report) {
		t.Errorf("%q reads as\n%s\nbut its excerpt %q as\n%s", text, reading(report), report.Source.Shareable, reading(again))
	}
}

func TestCutAndSplicedTexts(t *testing.T) {
	samples := readSamples(t)
	random := rand.New(rand.NewPCG(3, 38))
	for range 1000 {
		a, b := samples[random.IntN(len(samples))].request.Text, samples[random.IntN(len(samples))].request.Text
		cut := random.IntN(len(a) + 1)
		checkText(t, []string{a[:cut], a[cut:], a + "\n" + b, a[:cut] + b[random.IntN(len(b)):]}[random.IntN(4)])
	}
}

func FuzzText(f *testing.F) {
	for _, s := range readSamples(f) {
		f.Add(s.request.Text)
	}
	// Its print, cut out, would parse as code.
	f.Add(" st[[[[[s cx, ded=trivi6)  )shape=( 64---- se)")
	// Its excerpt would be read as the link.
	f.Add("```stridescope\nshape=(4, 3) dtype=int64 offset=9, 1).\n\n Fix: `x.copy()`\n\n[Open](<https://example.org/#shape=4,>)")
	// Its excerpt would not be salvaged.
	f.Add("x = torch.zeros(3, 4).t()\nx.view(12)\nTrac.view(1eback (most recent call last):\xe8  File \"t.py6, line 2, in <module>\n    x.view(12)\x00RuitnmeError: view size")
	f.Fuzz(checkText)
}
