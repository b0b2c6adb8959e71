package explain

import (
	"strings"
	"testing"
)

// The texts are made up, and their labels are model-labelled.

var longLog = strings.Repeat("step done\n", 9)

func TestListsInAScriptOrALogAreNoLayout(t *testing.T) {
	script := "import lib\n" + strings.Repeat("lib.step(strides=2)\n", 9)
	for _, text := range []string{
		script + "sizes = [(4, 4, 3),\n         (4, 4, 8)]",
		script + "firsts, lasts = [], []",
		script + "layer = Input(shape=(5, 7))",
		script + "\"\"\"\nTries (4, 3), (5, 7)\n\"\"\"",
		longLog + "got <Tensor shape=() dtype=int32>",
		longLog + "out of memory for shape[5,7]\nout of memory for shape[5,9]",
		"rows = ceil(height / float(strides[1]))",
		"filter_shape = (2, 2, 3, 1)\nfilter = lib.ones(filter_shape)\nstrides = [1, 1, 1, 1]",
	} {
		if report := Explain(Request{Text: text}); report.Error == nil && report.Source.Form != "Python code" {
			t.Errorf("%q is read as %s: %s", text, report.Source.Form, report.Summary)
		}
	}
	checkSummariesLack(t, map[string]string{
		"(0,0): 5, 6\n(1,0): 7, 8": "CuTe",
		"Error: the op only supports equal strides in the row and column dimensions": "asks for",
	})
}

func TestAPrintInALogIsStillRead(t *testing.T) {
	checkSummaries(t, map[string]string{
		longLog + "q (4, 3) (1, 4)":                       "Column-major",
		longLog + "q.shape = (4, 3)\nq.stride = (1, 4)":   "Column-major",
		longLog + "q=((4, 3), (1, 4))":                    "Column-major",
		"shape=(4, 3)\n" + strings.Repeat("x = x.T\n", 9): "Column-major",
	})
}

func TestOnlyACropOrAnEffectMakesASuspect(t *testing.T) {
	checkSummariesLack(t, map[string]string{
		"import lib\nlib.run(x[1])\nprint(x.sum())":                         "handed a slice",
		"import lib, torch\nx = torch.ones(5, 5)\nprint(lib.product(x, x))": "twice",
	})
}

func TestAPrintOfStandInsSaysSoOnce(t *testing.T) {
	notes := Explain(Request{Text: "x = np.ones((5, 7))\nfor i in range(3):\n    print(rows + 1)"}).Notes
	if len(notes) != 1 || !strings.HasSuffix(notes[0], "with the stand-ins.") {
		t.Errorf("got %q", notes)
	}
}

func TestALinkKeepsWhatTheSummaryRestsOn(t *testing.T) {
	const script = "import lib\nimport numpy as np\na = np.array([[1, 2], [3, 4]])\nprint(lib.echo(a))\n[[1. 3.]\n [2. 4.]]"
	for _, text := range []string{
		script,
		strings.ReplaceAll(script, "\n", "\r"),
		">>> v = zeros(7)\n>>> v.strides= (-8,)\n>>> v = arange(7)\n>>> v += 2",
		"In [1]: array([[1,2],[3,4],[5,6]]).reshape((2,3),order='F')\nOut[1]:\narray([[1, 5, 4],\n       [3, 2, 6]])\n\nIn [2]: array([1,2,3,4,5,6]).reshape((2,3),order='F')\nOut[2]:\narray([[1, 3, 5],\n       [2, 4, 6]])",
		"RuntimeError: tensor strides must be divisible by 32 bytes, see /srv/app/notes\ntorch.Size([5, 12]) (12, 1) torch.float32",
	} {
		report := Explain(Request{Text: text})
		shared := report.Source.Shareable
		if again := Explain(Request{Text: shared}); again.Summary != report.Summary || strings.Contains(shared, "/srv") {
			t.Errorf("%q gives %q, but its link %q gives %q", text, report.Summary, shared, again.Summary)
		}
	}
}

func TestOnlyAStepThatReadsMemoryIsASuspect(t *testing.T) {
	const script = "import lib, torch\nx = torch.ones(4, 6, device='cuda')[:, ::2]\n"
	checkSummariesLack(t, map[string]string{
		script + "assert lib.f(torch.ones_like(x))":                  "ones_like(x)\" on line 3 is handed",
		script + "y = lib.load()\nprint((x == y).all())":             "is handed",
		script + "y = lib.load()\nprint(x.transpose(0, 1).sum(), y)": "transpose(0, 1)\" on line 3 is handed",
	})
	checkSummaries(t, map[string]string{
		script + "print(torch.ones(2, 4, device='cuda') @ x)": `@ x" on line 3 is handed`,
	})
}
