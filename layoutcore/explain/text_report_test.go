package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestCodeInAnotherLanguageGetsItsOwnPrint(t *testing.T) {
	for text, want := range map[string]string{
		"let a = Array2::<f32>::zeros((4, 3));\nlet b = a.t().into_shape(12).unwrap();": "println!",
		"Eigen::MatrixXd m(4, 3);\nscale(m.row(1));":                                    "rowStride",
		"auto x = torch::zeros({4, 3}).t();\nx.view({12});":                             "x.sizes()",
		"cv::Mat part = image(cv::Rect(1, 1, 2, 2));":                                   "m.step[0]",
		"using LinearAlgebra\nv = @view A[1:2:end, :]":                                  "eltype",
		"use ndarray::Array;\nlet a = make(4, 3);\nf(a.t());\n}":                        "println!",
		"void f(nb::ndarray<float> a) { use(a); };":                                     "x.strides=",
		"cimport numpy\ndef f(a):\n    return a.T":                                      "x.strides=",
		"copy((char *) to, t->data, ggml_nbytes(t));":                                   "t->nb",
		"y = view(a, 2, 1:3)\nprintln(y')":                                              "eltype",
		"int n = a.size[0];\nrun(n, &a);":                                               "",
		"error: a cv::Mat was empty":                                                    "x.strides=",
		"torch.zeros(8)[start::step].view(":                                             "",
		"import torch\nlib::op(torch.zeros(3))":                                         "x.strides=",
	} {
		problem := Explain(Request{Text: text}).Error
		if problem == nil || !strings.Contains(problem.Print, want) || want == "" && problem.Print != "" {
			t.Errorf("%q gives %+v, want a print with %q", text, problem, want)
		}
	}
}

func TestThePrintsOfOtherLanguagesAreRead(t *testing.T) {
	for _, text := range []string{"shape=(4, 3) strides=(1, 4) unit=elements", "shape=[4, 3] strides=[1, 4] unit=elements"} {
		if report := Explain(Request{Text: text}); !strings.HasPrefix(report.Summary, "Column-major") {
			t.Errorf("%q gives %q", text, report.Summary)
		}
	}
}

func TestABugReportLeadsWithItsSuspect(t *testing.T) {
	const script = "import lib\na = np.zeros((4, 3)).T\n"
	for text, want := range map[string]string{
		script + "b = lib.send(a)\nprint(a[0, 0])":                                   `"lib.send(a)" on line 3 is handed a tensor that is not C-contiguous, with shape (3, 4) and byte strides (8, 24).`,
		script + "b = lib.send(a.copy())\nprint(a[0, 0])":                            "The code ends on a single value",
		"a = np.zeros((4, 3))\nprint a.T":                                            "Column-major",
		"a = np.zeros((4, 3))\n%timeit a.T":                                          "Column-major",
		script + "print(a)\n[[0. 0.]\n [0. -1.]]\n0  1.5  2.5":                       "Column-major",
		script + "ValueError: this array has unsupported strides":                    "Going by its words",
		script + "--------\nValueError    Traceback (most recent call last)":         "Column-major",
		"error: 'memref<4xf32, strided<[2]>>' is wanted (mismatch of result layout)": "The result type of a `memref.subview`",
	} {
		if report := Explain(Request{Text: text}); !strings.HasPrefix(report.Summary, want) {
			t.Errorf("%q gives %q (%v), want %q", text, report.Summary, report.Error, want)
		}
	}
}

// The texts from here on are made up, and their labels are model-labelled.

func checkSummaries(t *testing.T, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		report := Explain(Request{Text: text})
		got := report.Summary
		if report.Error != nil {
			got = report.Error.Message + " " + report.Error.Hint
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAReproducerIsLedByItsLikeliestUse(t *testing.T) {
	const strided = "a = torch.randn(6, 4)[:, ::2]\n"
	checkSummaries(t, map[string]string{
		"a = torch.ones(40)[3:]\nlib.run(a)\nRuntimeError: CUDA error: misaligned address":                                 `"lib.run(a)" on line 2 is handed a view that starts 12 bytes into its buffer`,
		strided + "torch.sin(torch.ones(6, 2), out=a)\nprint(a.sum())":                                                     `"torch.sin(torch.ones(6, 2), out=a)" on line 2 is handed`,
		"b = lib.tensor(np.ones((6, 2))).cuda()\nb.permute(1, 0)":                                                          "Column-major",
		strided + "b = a.cumsum(0)\nc = a.contiguous().cumsum(0)":                                                          `"a.cumsum(0)" on line 2 is handed a tensor that is not C-contiguous, with shape (6, 2) and strides (4, 2). It has gaps. Line 3 does the same`,
		strided + "plt.imshow(a)\nlib.save({'w': a})\nprint(lib.load()[:, 1:].sum())":                                      `"lib.save({'w': a})" on line 3 is handed`,
		strided + "f = torch.compile(torch.sin)\nprint(f(a).stride())":                                                     "is followed as if eager",
		">>> cupy.ones(5)[None].strides\n(8, 8)":                                                                           "prints the strides (8, 8), which no step gives by the rules of NumPy 2.5 and PyTorch 2.13. At shape (1, 5) they differ only",
		"def f(a):\n    return a\nf(torch.ones(2, 3))\n# RuntimeError: required rank 4 tensor to use channels_last format": "is defined only at rank 4",
	})
	for text, unwanted := range map[string]string{
		strided + "lib.send(a)\nlib.send(torch.randn(6, 2))": "does the same",
		strided + "b = a + 1\nprint(b.stride())":             "is handed",
		">>> np.ones((5, 2)).T.strides\n(8, 16)":             "no step gives",
		"y = self.proj(x.transpose(1, 2))\nprint(y + 1)":     "is handed",
	} {
		if got := Explain(Request{Text: text}).Summary; got == "" || strings.Contains(got, unwanted) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestAScriptRunsPastItsBrokenLines(t *testing.T) {
	const script = "import numpy as np\na = np.ones((5, 2))\n"
	checkSummaries(t, map[string]string{
		script + "load(<your file>)\nb = a.T":         `has 16 bytes. Not read, so not part of this answer: "load(<your file>)".`,
		script + "load(1,\n  <more>)\nb = a.T":        `Not read, so not part of this answer: "load(1, <more>)".`,
		script + "c = np.ones((5, 2)\nb = a.T":        `Not read, so not part of this answer: "c = np.ones((5, 2)".`,
		script + "a = a.reshape(<shape>)\nb = a.T":    `Unexpected "<"`,
		script + "b = a.T\nc = b.reshape(":            "is not closed",
		script + "c = np.ones((5, 2)\nb = c.T\nb + 1": "Or go without the code",
	})
}

func TestOtherArrayLibrariesKeepTheirOwnRules(t *testing.T) {
	for text, want := range map[string][]int64{
		"jnp.arange(10).reshape(2, 5).T":                                                                    {8, 4},
		"np.asarray(jnp.zeros((2, 5))).T":                                                                   {4, 20},
		"tf.transpose(tf.ones((2, 5), dtype=tf.float64))":                                                   {16, 8},
		"tf.random.normal((2, 5)).numpy()[:, ::2]":                                                          {20, 8},
		"config.update('jax_enable_x64', True)\njnp.ones((2, 5))":                                           {40, 8},
		"lib.zeros((2, 5), dtype=np.int16, order='F')[:, 1:]":                                               {2, 4},
		"a = np.ones((3, 2))\na.dtype = np.float32":                                                         {16, 4},
		"lib.rand(2, 5)[:, :2]":                                                                             {20, 4},
		">>> a = dpt.ones((2, 5)).T\n>>> a.shape, a.strides\n((5, 2), (1, 5))":                              {4, 20},
		">>> a = dpt.ones(2)\n>>> b = np.ones((5, 2))\n>>> b.shape, b.strides\n((5, 2), (16, 8))":           {16, 8},
		"{'data': (4096, False), 'shape': (5, 2), 'strides': (1, 5), 'typestr': '|f8', 'syclobj': <queue>}": {8, 40},
	} {
		if report := Explain(Request{Text: text}); report.Layout == nil || !slices.Equal(report.Layout.Strides(), want) {
			t.Errorf("%q gives %v (%v), want byte strides %v", text, report.Layout, report.Error, want)
		}
	}
}

func TestAnErrorAndItsPrintAreReadTogether(t *testing.T) {
	const view = "RuntimeError: view size is not compatible with input tensor's size and stride\n"
	checkSummaries(t, map[string]string{
		view + "torch.Size([2, 1, 5, 3]) (30, 7, 6, 1)": "No view of this tensor can merge axis 2 with 3.",
		view + "torch.Size([2, 5]) (10, 2)":             "the error is about another",
		"ValueError: Cannot view a tensor with shape torch.Size([2, 5]) and strides (1, 2) as a tensor with shape (10,)!\n    y = y.t().reshape(n, -1)": "cannot merge",
		"Warning: Grad strides do not match bucket view strides.":                                                                                       "paste those two lines",
		"for i in range(n):\n    send(torch.ones(3))\nValueError: Tensors must be contiguous\ntorch.Size([2, 5]) (1, 2)":                                "Refused by C order",
		"def f(a):\n    return a[::-1]\nOSError: ndarray is not C-contiguous":                                                                           "takes only C-contiguous memory",
		"a = np.ones((2, 5)).T\nsend(a)\nFile lib/io.py:12, in send(a)\n     11 if a:\n---> 12     write(a,\n\nValueError: ndarray is not C-contiguous": "Refused by C order",
		"RuntimeError: self.stride(1) must be divisible by 4 to view Byte as Float":                                                                     "larger dtype's items",
		"julia> a = f(3);\njulia> b = g(a, :);\njulia> h(a')":                                                                                           "Julia",
		"a = np.arange(5)[::-1]\nsend(a)\nlib/io.pyc in send(a)\n---> 12     write(a)\nAttributeError: no buffer for a discontiguous array":             "Refused by C order",
		"NumbaPerformanceWarning: '@' is faster on contiguous arrays, called on (array(float32, 2d, A), array(float32, 2d, C))":                         "the layout `A`",
		"AssertionError: q is not strictly contiguous":                                                                                                  "on axes of extent 1 too",
		"p = torch.ones(5)\np.grad = torch.ones(1).expand(5)":                                                                                           "Broadcast",
		"torch.ones(5, 2).to_sparse().values().is_contiguous()":                                                                                         "so that layout is not known",
		"y = x[lo:end, :]\nz = y.view(":                                                                                                                 "is not closed",
		"RuntimeError: the launch went wrong":                                                                                                           "do not point to a layout",
		"%0 = memref.alloc() : memref<6xf32>\nf(memref<2xf32>, memref<3xf32, strided<[2]>>)":                                                            "with shape (3,) and strides (2,)",
	})
}

func TestAScriptsOutputIsReadAsOutput(t *testing.T) {
	const script = "import torch\ndef f(a):\n    return a @ w\ny = helper(torch.ones(5, 3).t())\n"
	checkSummaries(t, map[string]string{
		script + "torch.Size([3, 5]) (5, 1)\ntorch.Size([3, 5]) (1, 3)\ntorch.Size([2]) (1,)":                        "the first that is not C-contiguous is",
		script + "torch.Size([3, 5]) (1, 3)\ntorch.Size([2]) (1,)\ntorch.Size([3, 5]) (5, 1)":                        "at the same shape is \"layout3\"",
		">>> a = np.ones((3, 5)).T\n>>> a.shape = 15\nAttributeError: incompatible shape for a non-contiguous array": "No view has this shape.",
		"import numpy as np\nscore = fit(np.ones((3, 5)))\nnp.mean(score)":                                           "hands to other code is C-contiguous",
	})
}

func TestAScriptRunsPastWhatIsNotModelled(t *testing.T) {
	const einsum = "a = np.ones((3, 5)).T\nb = np.einsum('ij,kj->ik', a, a)\nprint(b)"
	checkSummaries(t, map[string]string{
		"a = np.ones((3, 5)).T\nFile lib/io.py:12 in send\n    return write(out)":                                                 "Column-major",
		"import torch\ng = Graph(torch.ones(5, 2).t())\n>>> Graph(edges=[2, 5])":                                                  "Column-major",
		"import numpy as np\nA = np.ones((5, 2))\n>>> A.T":                                                                        "Column-major",
		"from scipy.linalg import blas\nblas.dger(1, u, v, a=np.ones((3, 5)), overwrite_a=1)":                                     "they copy any other",
		"np.zeros(3, dict(names=['a'], formats=['i4']))":                                                                          "is not supported",
		"store = disk.create_array('a', shape=(3, 5))\na = np.ones((6, 5))\nstore[:] = a[::2]\nassert (store[:] == a[::2]).all()": "\"store[:] = a[::2]\" on line 3 is handed",
		"a = np.ones((3, 5))[None]\nlib.scan(a)\nlib.scan(a.copy())":                                                              "differ only on axes of extent 1",
		"import lib\na = np.ones((3, 5))\nprint(f'{{lib.skip(a[::2])}} {lib.wrap(a.T).size = } {a.shape}')":                       "\"lib.wrap(a.T)\" on line 3 is handed",
		"a = np.ones((3, 5)).T\nsend(a.data)\nBufferError: the buffer is not C-contiguous":                                        "Refused by C order",
		"a = np.ones((3, 5))\nb = load(a)\nsend(b)\nValueError: ndarray is not C-contiguous":                                      "The message gives no shape or strides.",
		"%matplotlib inline\ntorch.tensor([rank, 2]).expand(3, 2)":                                                                "Broadcast",
		"a = np.ones((3, 5)).T\n# gives (array([2]), array([7]), array([1]))\nb = a[:]":                                           "Column-major",
		"w = seq.unfold(1, 5, 2)\nw":                  "overlaps itself",
		"lib.scan(np.ones(3), out=np.ones(3, '>f4'))": "is handed a big-endian array",
		"np.ones(3, np.int)":                          "Write plain int.",
		einsum:                                        "is not modelled",
		"import numpy as np\n" + einsum:               "is handed a tensor that is not C-contiguous",
		"import numpy as np\nnp.concatenate([np.ones(3)], dim=0)":                             "Unknown keyword",
		"torch.searchsorted(torch.ones(5), torch.ones(3), out=torch.ones(3, 2).long()[:, 1])": "has gaps",
		"net = Encoder(width=5).to('cuda').half()\nnet(torch.ones(3, 5).t())":                 "Column-major",
	})
}

func TestMessagesInAProgramsOwnFormAreRead(t *testing.T) {
	checkSummaries(t, map[string]string{
		"BufferError: Object is not writable.":                                                                                                  "memory that it may write to",
		"index: 1 Got: 20 Expected: 3\nPlease fix either the inputs or the model.":                                                              "NHWC for NCHW",
		"ValueError: big-endian arrays are not supported\nx.shape=(3,) x.strides=(4,) x.dtype=dtype('>f4')":                                     "Its dtype is big-endian",
		"RuntimeError: Tensor must have a stride divisible by 2\nFixedLayout('cpu', torch.float32, size=[3, 2], stride=(3":                      "A complex view needs",
		"** On entry to SGEMV parameter number 6 had an illegal value":                                                                          "leading dimension",
		"argument for rectangle() given by name ('color') and position (3)":                                                                     "no overload fits",
		"  File \"graph.py\", line 8, in f\n    engine.run_backward(\nRuntimeError: grad must be contiguous":                                    "y.register_hook(lambda x: print(",
		"File lib/io.py:12, in send(a)\n---> 12     write(a)\nndarray is not C-contiguous\nx.shape=(3,) x.strides=(16,) x.dtype=dtype('int64')": "Refused by C order",
		"Cannot unify array(int32, 3d, F) and array(float32, 3d, C) for 'y'":                                                                    "differ in dtype (int32 and float32) and layout (F and C).",
		"f(np.ones(3))\nfound for signature:\n >>> put(array(int32, 3d, A), array(int32, 3d, C))":                                               "differ in layout (A and C).",
		"UserWarning: The given NumPy array is not writable, so writing is undefined behavior":                                                  "harmless if nothing writes",
		"File \"run.py\", line 3, in main\nstep(x)":                                                                                             "A print would show",
		"RuntimeError: params and grads must have same dtype, device, and layout":                                                               "{p.grad.stride()=}",
		"rnn: cx is not contiguous": "asks for C order",
		"[W] [09:10:11.121314] Expected row ('C') major order, but got the opposite.":                                    "asks for C order",
		"ValueError: the array is read-only":                                                                             "x.flags.writeable=",
		"ValueError: the array is read-only\nx.shape=(3,) x.strides=(8,) x.dtype=dtype('int64') x.flags.writeable=False": "It is read-only",
	})
}

func TestAHelperThatMovesAxesRaisesNoScramble(t *testing.T) {
	const code = "B, T, C = x.shape\nq = self.%s(x)\ny = q.transpose(1, 2).reshape(B, T, C)"
	for helper, want := range map[string]bool{"query": true, "split_heads": false, "transpose_for_scores": false} {
		if got := Explain(Request{Text: fmt.Sprintf(code, helper)}).Summary; strings.Contains(got, "scrambles") != want {
			t.Errorf("%s gives %q", helper, got)
		}
	}
}
