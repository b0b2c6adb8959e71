package explain

import (
	"strings"
	"testing"
)

// The texts are made up, and their labels are model-labelled.

// compiledScript checks a function of x against its compiled twin.
func compiledScript(body ...string) string {
	return "import torch, lib\ndef f(x):\n    " + strings.Join(body, "\n    ") +
		"\na = torch.ones(6, 4, device='cuda')\nprint(torch.equal(f(a.clone()), torch.compile(f)(a.clone())))"
}

func TestCompiledCodeLeadsWithWhatACompilerMayChange(t *testing.T) {
	checkSummaries(t, map[string]string{
		compiledScript("return lib.gather(x.t().contiguous())"):      `is handed the copy that ".contiguous()" on line 3 makes`,
		compiledScript("y = x * 3", "x[0] = 5", "return y"):          `"x[0] = 5" on line 4 writes in place to memory that "x * 3" on line 3 reads`,
		compiledScript("y = x * 3", "lib.scale_(x)", "return y"):     `"lib.scale_(x)" on line 4 writes in place`,
		compiledScript("return torch.bucketize(x, x.view(-1)[2:])"):  "starts 8 bytes into its buffer",
		compiledScript("y = x * 3", "x[:, ::2].add_(1)", "return y"): "is handed a tensor that is not C-contiguous",
	})
}

func TestTheValuesOfCompiledCodeAreSaidToBeEagers(t *testing.T) {
	if notes := Explain(Request{Text: compiledScript("return x + 1")}).Notes; !strings.Contains(strings.Join(notes, " "), "the values here are eager's") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestCompiledCodeIsNotBlamedForWhatIsEager(t *testing.T) {
	checkSummariesLack(t, map[string]string{
		compiledScript("return x + 1") + "\nprint(a.t() @ a)":                                    "is handed a tensor",
		compiledScript("x.add_(1)", "return x") + "\nf(a)\nprint(a)":                             "would keep them apart",
		compiledScript("return x[1:] * 2") + "\nf(a.requires_grad_()).mean().backward()":         "dropped the offset",
		compiledScript("return lib.op(x)") + "\ntmp0 = tl.load(in_ptr0 + x0)":                    "a Triton kernel gets a pointer",
		"import torch\na = torch.ones(4, 4)\nassert torch._scaled_mm(a, a.t()).isfinite().all()": "If it takes C order for granted",
	})
}

func TestAScriptsOwnOutputIsNotRun(t *testing.T) {
	const script = "import torch\nx = torch.ones(4, 3).t()\nfor n in (1, 2):\n    print(n, 'worst error:', 0)\n    print('x[0] =', 1)\n\n"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		report := Explain(Request{Text: strings.ReplaceAll(script+"first worst error: 3.0\n  x[0] = [4.0, 0.0]\n\nx.t()", "\n", lineEnd)})
		if report.Trace == nil || len(report.Trace.Steps) != 3 || !report.Layout.CContiguous() {
			t.Errorf("with %q: got %q (%v)", lineEnd, report.Summary, report.Error)
		}
	}
	checkSummaries(t, map[string]string{script + "The worst error: is below\nx.view(-1)": "No view has this shape"})
}

func TestWhatAStandInSharesIsNotKnown(t *testing.T) {
	const script = "import lib\na = np.ones(4)\nb = lib.wrap(a)\n"
	checkSummariesLack(t, map[string]string{
		script + "np.shares_memory(a, b)": "share nothing",
		"import lib\na = torch.ones(4)\nb = lib.wrap(a)\nprint(a.data_ptr() == b.data_ptr())": "share nothing",
	})
	checkSummaries(t, map[string]string{
		script + "np.shares_memory(b, b[::2])": "share",
		"np.shares_memory(x, x.copy())":        "share nothing",
	})
}

func TestAStandInForAnItemIsOneElement(t *testing.T) {
	checkSummariesLack(t, map[string]string{"import lib\nfor t in lib.run(torch.ones(3, 4).t()):\n    print(t.item())": "`item` needs"})
}

func TestACommentAmongInductorsArguments(t *testing.T) {
	report := Explain(Request{Text: "buf0 = empty_strided_cuda(\n    (4, 3),\n    (1, 4),  # by columns\n    torch.float16,\n)"})
	if report.Layout == nil || report.Layout.ItemSize() != 2 {
		t.Errorf("got %q (%v)", report.Summary, report.Error)
	}
}
