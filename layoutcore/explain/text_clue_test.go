package explain

import (
	"slices"
	"strings"
	"testing"
)

// The texts are made up, and their labels are model-labelled.

func checkSummariesLack(t *testing.T, unwanted map[string]string) {
	t.Helper()
	for text, words := range unwanted {
		report := Explain(Request{Text: text})
		got := report.Summary
		if report.Error != nil {
			got = report.Error.Message
		}
		if strings.Contains(got, words) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestATextWithNoWholeLayoutGivesItsClues(t *testing.T) {
	checkSummaries(t, map[string]string{
		"before: (2, 5, 7) and\nafter: (2, 7, 5) it is":                                             "transpose by (0, 2, 1)",
		"the layer wants shape (None, 9, 9, 3) and gets shape (50, 3, 9, 9)":                        "(N, 9, 9, 3) and (50, 3, 9, 9) have their axes in different orders",
		"ValueError: operands could not be broadcast together with shapes (5,7) (7,5)":              "transpose by (1, 0)",
		"old strides (1, 5)\nnew strides (7, 1)":                                                    "(1, 5) have the axes (1, 0)",
		"glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, w, h, 0, GL_RGB, GL_UNSIGNED_BYTE, p);\nglFlush();": "GL_UNPACK_ALIGNMENT",
		"float *p = (float *) PyArray_DATA(grid);":                                                  "C with NumPy's API",
		"local a = torch.ones(5)\nlocal b = a:expand(7, 5):mul(2)":                                  "a broadcast has stride 0",
		"ValueError: this op supports only the data format NHWC":                                    "Transposing by (0, 2, 3, 1)",
		"RuntimeError('k is not contiguous')":                                                       "asks for C order",
		"np.ones((5, 7, 3)).reshape(3, 5, 7)":                                                       "If that was meant, transpose by (2, 0, 1).",
		"step = (unsigned) view->strides[k];":                                                       "may be negative",
		"subroutine fill(a)\nreal a(5, 7)\ncall go(a)":                                              "store columns first",
		"import lib\na = np.ones((5, 7)).T\nlib.run(a.ctypes.data)":                                 "a pointer carries no strides",
	})
	checkSummariesLack(t, map[string]string{
		"import lib\nnet = lib.Block(width=7, expand=3)":                                                                  "a broadcast has stride 0",
		"RuntimeError: The expanded size of the tensor (5) must match the existing size (7) at non-singleton dimension 2": "(7,)",
		"before: (1, 5, 7) and\nafter: (5, 7, 1) it is":                                                                   "transpose by",
		"glPixelStorei(GL_UNPACK_ALIGNMENT, 1);\nglTexImage2D(t, 0, f, w, h, 0, f, u, p);":                                "may apply",
		"RuntimeError: array has a non-default layout, minor-to-major dimensions (0,2,1)":                                 "the shape (0, 2, 1)",
	})
}

func TestAWriteThatSurprisesLeads(t *testing.T) {
	const made = "a = np.arange(6)\n"
	checkSummaries(t, map[string]string{
		made + "b = a[2:]\nb[0] = 9\na.reshape(2, 3)":              `"b[0] = 9" on line 3 changes ` + "`a` too",
		made + "a[[1, 4]][0] = 9\na":                               `writes to a copy, which "a[[1, 4]]" on line 2 made`,
		made + "b = a.reshape(2, 3).T.ravel()\nb[0] = 9\nprint(a)": "so the original stays as it was",
		made + "a[1:] += a[:-1]":                                   "as if it had copied the source first",
		made + "lib.scale(a[1:], out=a[:-1])":                      "is to write into the buffer that it reads",
	})
	checkSummariesLack(t, map[string]string{
		made + "a[[1, 4]] += 1\na":           "writes to a copy",
		made + "b = a.copy()\nb[0] = 9\na":   "writes to a copy",
		made + "a[:3] += a[3:]":              "overlaps",
		made + "lib.scale(a[:3], out=a[3:])": "that it reads",
	})
}

func TestAReproducerIsReadAsFarAsItGoes(t *testing.T) {
	const script = "import lib\nimport numpy as np\nn = 5\na = np.ones((n, 7))\nb = a[:, 1]\nlib.send(b)\n"
	const lead = `"lib.send(b)" on line 6 is handed a tensor that is not C-contiguous, with shape (5,) and byte strides (56,). It has gaps. That comes from "a[:, 1]" on line 5.`
	checkSummaries(t, map[string]string{
		script + "def check():\n    lib.same(a,\n        b[":  `"def check(): lib.same(a, b["`,
		script + "c = len(n)\nd = b.T":                        `"c = len(n)"`,
		script + "c = len(n)":                                 lead,
		script + "$ python run.py\nb = <wrong>\n[4 2]\n[9 3]": lead,
		script + "2x: b = 0.5":                                lead,
		script + "lib.keep(a[::2])":                           `also goes to "lib.keep(a[::2])" on line 7`,
		"import lib\nlib.send(np.ones(7)[3:])":                "starts 24 bytes into its buffer",
		"import lib\nlib.send(np.ones((5, 7))[:, None])":      "other strides on its axes of extent 1",
		"____ test_it ____\n\n    def test_it():\n        a = np.ones((5, 7)).T\n>       assert lib.good(a)\nE       AssertionError": `"lib.good(a)" on line 5 is handed`,
		"import lib\na = torch.ones(5, 7, device=f'cuda:{lib.rank}').t()\nlib.send(a.half())":                                        `That comes from ".t()" on line 2.`,
		"import lib\ndef test_a():\n    lib.send(np.ones(9)[::3])\ndef test_b():\n    lib.send(np.ones(3))":                          `"lib.send(np.ones(9)[::3])" on line 3 is handed`,
		"x.shape=torch.Size([5, 7]) x.stride()=(7, 1) x.dtype=torch.float32 x.storage_offset()=14":                                   "It starts 56 bytes into its storage.",
		"a = np.ones((5, 7)).T\nprint(a.shape)\nprint(a.shape)\n(7, 5)\n(7, 5)":                                                      "Column-major",
		script + ">>> a.strides\n(56, 8)":                             lead,
		script + "    11 if a:\n--> 12 write(a,\n    13 b)":           lead,
		script + "print(a[:, 1])":                                     lead,
		"import lib\nlib.zeros((5, 7))[:, 1:].transpose(axes=(1, 0))": "is handed a tensor that is not C-contiguous",
		"import lib\nlib.flip(np.ones((5, 7)))\nValueError: some of the strides of a given numpy array are negative":     "so the error is probably about another tensor",
		"import lib\nlib.go(np.ones((1, 7)))\nValueError: ndarray is not Fortran contiguous":                             "so it is in both orders",
		"import lib\na = np.ones(5)\ncuda.to_device(a)[1:].fetch_back()\nlib.send(a[::2])":                               `"lib.send(a[::2])" on line 4 is handed`,
		"a = np.ones((5, 7)).T\na\narray([[1, 2, 3],\n       [4, 5, 6],\n       [7, 8, 9],\n       [1,":                  "Column-major",
		"a = np.ones((5, 7)).T\nthe result tensor([[1., 2.],\n        [3., 4.]],\n       dtype=torch.half)":              "Column-major",
		"import torch, lib\ntorch.ones(5, 7).t()\nlib.make().view(5, 7).view(11)\nRuntimeError: input is not contiguous": "asks for C order",
		"import SimpleITK as sitk\nsitk.GetArrayFromImage(scan)[1, 2, 3]":                                                "indexed [z, y, x]",
		"from scipy.linalg import lapack\nlapack.dgesv(np.ones((5, 5)).T, b)":                                            "may overwrite it",
		script + "print(n)\nn 5":                     lead,
		script + "print(b.strides)\n[0.25 1.75 0.5]": lead,
		"import torch\nnet = torch.nn.Conv2d(1, 5, 3).to(memory_format=torch.channels_last)\nprint(net(torch.ones(1, 1, 7, 7)).abs().max())": "With one channel",
		"import lib\n@lib.kernel\ndef fill(a):\n    a[lib.id()] = 1\nfill[4](np.ones(9)[::2])":                                               `"fill[4](np.ones(9)[::2])" on line 5 is handed`,
		">>> a = array([[1, 2, 3], [4, 5, 6]])\n>>> transpose(a)":                                                                            "Column-major",
		"import mlx.core as mx\nbytes(mx.arange(9)[::3])":                                                                                    "is handed a tensor that is not C-contiguous",
		"@numba.njit\ndef f(a):\n    return a.T + 1\nprint(f(np.ones((5, 7))))":                                                              `"a.T + 1" on line 3 is handed`,
		"jax.dlpack.from_dlpack(np.ones((5, 7)).T)":                                                                                          "try a copy in C order. Column-major",
		"import lib\nx = lib.load()\nx + 1":                                                                                                  "so that layout is not known",
		"File [~/io.py:3](file:///io.py:3), in send(a)\n----> <a href='vscode-notebook-cell:?line=3'>3</a> write(a.T)\n" +
			"ValueError: ndarray is not C-contiguous\nshape=(3,) strides=(2,) unit=elements": "Refused by C order",
	})
	checkSummariesLack(t, map[string]string{
		"import numpy as np\na = np.ones((5, 7)).T\nprint((a - 1).sum(0) > 2)":                                 `"a - 1" on line 3 is handed`,
		">>> a = np.ones(3); a[0] = 7; a\narray([7, 1, 1])\n>>> a = np.ones(3); a[1] = 7; a\narray([1, 7, 1])": "overlaps itself",
	})
}

// The strides are those that NumPy 2.5 gives.
func TestNumPysComposedFunctions(t *testing.T) {
	for text, want := range map[string][]int64{
		"np.c_[np.ones(5), np.ones(5)]":                                     {16, 8},
		"np.column_stack([np.ones((2, 5)).T, np.ones(5)])":                  {8, 40},
		"np.dstack([np.ones((2, 5)).T, np.ones((2, 5)).T])":                 {16, 80, 8},
		"np.mgrid[0:1:5j, 0:1:.25, :3]":                                     {480, 96, 24, 8},
		"x, y = np.mgrid[:3, :4]\ny.T":                                      {8, 32},
		"np.mgrid[2:9:2]":                                                   {8},
		"np.meshgrid(np.ones(5), np.ones(2))[1]":                            {40, 8},
		"np.meshgrid(np.ones(5), np.ones(2), indexing='ij', copy=False)[0]": {8, 0},
	} {
		if report := Explain(Request{Text: text}); report.Layout == nil || !slices.Equal(report.Layout.Strides(), want) {
			t.Errorf("%q gives %v (%v), want byte strides %v", text, report.Layout, report.Error, want)
		}
	}
}

func TestAPackingThatKeepsOddStridesLeads(t *testing.T) {
	checkSummaries(t, map[string]string{
		"torch.ones(1, 5, 7).transpose(0, 1).contiguous().stride()": "For strides (7, 7, 1), use `clone(memory_format=torch.contiguous_format)`.",
		"print(np.ascontiguousarray(np.ones(5)[None]).strides)":     "For byte strides (40, 8), use `copy()`.",
	})
	checkSummariesLack(t, map[string]string{
		"torch.ones(5, 1, 7).contiguous().stride()":        "does nothing",
		"torch.ones(1, 5, 7).transpose(0, 1).contiguous()": "does nothing",
	})
}

func TestAFaultIsFoundWhereverTheScriptHasIt(t *testing.T) {
	const made = "import torch\nx = torch.ones(5, 7).t()\n"
	const padding = "a = 1\nb = 2\nc = 3\n"
	checkSummaries(t, map[string]string{
		made + "if dist.get_rank() == 0:\n    dist.send(x, 1)\nprint(torch.ones(3))":                               `"dist.send(x, 1)" on line 4 is handed`,
		"import lib\nx = np.ones((5, 7))\nif len(x) > 9:\n    x = x.T\nlib.run(x)":                                 "C-contiguous, on the branches that were taken.",
		"numba.cuda.device_array((5, 8))[:, ::2].T":                                                                "using 80 of the 156 bytes",
		made + `print(f"flat: {x.view(-1)}")`:                                                                      "cannot merge",
		made + `print(f"bytes: {x[0].view(torch.uint8)}")`:                                                         "the last axis needs stride 1",
		made + "try:\n    x.view(-1)\nexcept RuntimeError:\n    pass":                                              `"x.view(-1)" on line 4 fails, and the code catches that.`,
		made + "y = x.contiguous()\nValueError: the input must be contiguous":                                      `but ".t()" on line 2 gives a tensor that does`,
		made + "y = torch.matmul(torch.ones(3, 7), x)\nprint(y)":                                                   "with shape (7, 5) and strides (1, 7)",
		made + padding + "y = lib.run(x)\nassert y, \"the res":                                                     `"lib.run(x)" on line 6 is handed`,
		made + "lib.run(x)\n\nvoid run(at::Tensor x) {\n  auto p = x.data_ptr<float>();\n}":                        `"lib.run(x)" on line 3 is handed`,
		"@numba.njit('f8(f8[::1])')\ndef first(a):\n    return a[0]\nfirst(np.ones(9)[::3])":                       `not part of this answer: "first(`,
		">>> np.ones((5, 7))[:, ::2]\n>>> _.T":                                                                     "it has 56 bytes",
		"shape: ([5, 7])\nstride: [1, 5]":                                                                          "Column-major",
		"RuntimeError: Placeholder buffer size (96) is not large enough to contain the Tensor storage of size 768": "gives no shape or strides",
	})
}

func TestPrintedValuesInAnotherOrderAreNamed(t *testing.T) {
	const made = "import lib\nimport numpy as np\na = np.array([[1, 2, 3], [4, 5, 6]])\nprint(lib.echo(a))\n\n"
	checkSummaries(t, map[string]string{
		made + "[[1. 4. 2.]\n [5. 3. 6.]]":                             "line 6 has the values of that on line 3, taken column by column and laid out row by row",
		made + "array([[1, 3, 5],\n       [2, 4, 6]])":                 "taken row by row and laid out column by column",
		made + "[[1 2]\n [3 4]\n [5 6]]":                               "with the shape reversed",
		"want [[1 2] [3 4]]\ngot [[1 3] [2 4]]":                        "transposed",
		"[[[0 1] [2 3]] [[4 5] [6 7]]]\n[[[0 4] [2 6]] [[1 5] [3 7]]]": "transposed",
	})
	const words = "has the values of"
	checkSummariesLack(t, map[string]string{
		made + "[[1 2 3]\n [4 5 6]]":                  words,
		made + "[[1 4]\n [2 5]\n [3 6]]":              words,
		made + "[[1 4 2]\n [5 3 ...]]":                words,
		made + "[[1 4 2]\n [5 3]]":                    words,
		made + "b = np.array([[1, 4, 2], [5, 3, 6]])": words,
		"want [[0 1] [0 0]]\ngot [[0 0] [1 0]]":       words,
	})
}

func TestAReshapeThatMissesIsCounted(t *testing.T) {
	const numpy = "ValueError: cannot reshape array of size "
	checkSummaries(t, map[string]string{
		numpy + "360 into shape (10,12)":                                  "It holds 120, and the tensor has 360. An axis of extent 3 may be missing",
		numpy + "120 into shape (10,12,4)":                                "An axis of extent 4 may be one too many",
		numpy + "400 into shape (10,12,3)":                                "reshape to (10, 40) and keep the first 36 of each row",
		"RuntimeError: shape '[8, 50]' is invalid for input of size 720":  "With 8 on axis 0, the other axes must hold 90.",
		"RuntimeError: shape '[-1, 50]' is invalid for input of size 720": "720, which is no multiple of 50",
	})
	checkSummariesLack(t, map[string]string{
		numpy + "360 into shape (10,12)":                                 "gives the shape",
		"RuntimeError: shape '[8, 50]' is invalid for input of size 720": "gives the shape",
	})
}

func TestLabelledOutputUnderAScriptIsNotRun(t *testing.T) {
	const script = "import lib\nimport numpy as np\na = np.ones((5, 7)).T\nprint('a', lib.f(a))\n\n"
	const suspect = `"lib.f(a)" on line 4 is handed`
	checkSummaries(t, map[string]string{
		script + "a [0.5 -1.5]":                                  suspect,
		script + "a [[ 1.  3. ... 4.]\n ...\n [2. 5. ... 6.]\n]": suspect,
		script + "10:, 2.5\n20:, 3.5":                            suspect,
		"a = np.ones((5, 7))\nprint(a)\na [:, 1]":                "it has gaps",
	})
	checkSummariesLack(t, map[string]string{script[:len(script)-1] + "made = lib.wrap(a)\nmade.save()": "made.save()\" on line"})
}

func TestAPrintIsCheckedAgainstTheMultipleThatAnErrorNames(t *testing.T) {
	const elements, bytes = "RuntimeError: the tensor's strides must be multiples of 8\n", "RuntimeError: tensor strides must be divisible by 32 bytes\n"
	checkSummaries(t, map[string]string{
		elements + "torch.Size([2, 5, 12]) (96, 12, 1) torch.float32": "Axis 1 has a stride of 12 elements, which is no multiple of 8 elements.",
		elements + "torch.Size([2, 5, 12]) (80, 16, 1) torch.float32": "probably about another tensor",
		bytes + "torch.Size([5, 12]) (12, 1) torch.float32":           "Axis 0 has a stride of 48 bytes, which is no multiple of 32 bytes.",
		bytes + "torch.Size([5, 12]) (12, 1) torch.float64":           "probably about another tensor",
	})
}

func TestAnErrorIsFoundInACommentOrACutTraceback(t *testing.T) {
	const script = "import lib\na = np.zeros((4, 3)).T\n"
	checkSummaries(t, map[string]string{
		script + "lib.send(a)  # ValueError: the rows must be contiguous in C order":                       "Refused by C order",
		script + "lib.send(a)\n# -> ValueError: the array must be contiguous":                              "Refused by C order",
		script + "lib.send(a)\nFile \"lib.py\", line 3, in send\n  raise ValueError('must be contiguous')": "Refused by C order",
	})
	checkSummariesLack(t, map[string]string{
		"y = x.t().contiguous()  # RuntimeError: input must be contiguous": "Going by its words",
	})
}

func TestAScriptRunsPastWhatIsNoArray(t *testing.T) {
	const ending = "\nlib.send(np.zeros((4, 3)).T)"
	for _, script := range []string{
		"import lib\ndf = lib.frame(np.ones(3))\ny = df.loc['a':'c']",
		"import lib\ndf = lib.frame(np.ones(3))\ny = df[['a', 'b']]",
		"import lib\nd = lib.batch(np.ones(3)).T\ny = d['a']",
		"import lib\ny = np.frombuffer(b'0123', 'u2')",
		"<lib.Format yuv420p, 1294x964>\nimport lib",
	} {
		report := Explain(Request{Text: script + ending})
		if !strings.Contains(report.Summary, "It is column-major") || len(report.Notes) > 0 && strings.Contains(report.Notes[0], "could not be followed") {
			t.Errorf("%q gives %q (%v, %v)", script, report.Summary, report.Error, report.Notes)
		}
	}
	checkSummaries(t, map[string]string{
		"np.zeros(4)[:4 / 2]": "A slice takes integers",
		"np.mgrid[3:]":        "needs a stop",
	})
}

func TestMoreCallsThatAreNotFollowed(t *testing.T) {
	checkSummaries(t, map[string]string{
		"import lib\nlib.table(np.zeros(4, 'u1,u2'))":                                                  `record of 3 bytes, so it has gaps. The field "f1" is also off`,
		"import numpy as np\n#pythran export f(float[])\ndef f(x):\n    return x\nf(np.ones(6)[::-1])": "It has a negative stride",
	})
}

func TestAPrintTakesItsDTypeFromTheCodeAboveIt(t *testing.T) {
	report := Explain(Request{Text: ">>> a = np.empty((5, 1, 2), dtype=np.int16)\n>>> a.shape\n(5, 1, 2)\n>>> a.strides\n(4, 999, 2)"})
	if report.Layout == nil || report.Layout.DType().String() != "int16" || !report.Layout.CContiguous() {
		t.Fatalf("got %q (%v)", report.Summary, report.Error)
	}
	if linked := Explain(Request{Text: report.Source.Shareable}); linked.Summary != report.Summary {
		t.Errorf("its link gives %q", linked.Summary)
	}
}
