package explain

import (
	"slices"
	"testing"
)

func TestACommentShapesAStandIn(t *testing.T) {
	const body = "\n    return x.transpose(0, 1)"
	for text, rank := range map[string]int{
		"def f(x):  # x: (B, C, H, W)" + body:                                              4,
		"def f(x):\n    # x.shape = [N * W, 3]" + body:                                     2,
		"def f(x):\n    ''':param x: input of size (N, C, D, H // 2, W)'''" + body:         5,
		"def f(x):\n    '''\n    x (`Tensor` of shape `(N, C)`): an input\n    '''" + body: 2,
		// These say nothing sure about the input, so it keeps the usual rank.
		"def f(x):\n    '''x (Tensor, optional): an input'''" + body:                   3,
		"def f(x):  # x: (B, C) or of shape (B, C, H, W)" + body:                       3,
		"def f(x):  # x: (B, ..., C)" + body:                                           3,
		"def f(x):  # x -> (B, C)" + body:                                              3,
		"def f(x):  # x is clipped to [0, 1]" + body:                                   3,
		"def f(x):\n    x = x.flatten(1)\n    # x: (B, C)" + body:                      3,
		"def g(x):  # x: (B, C)\n    return x\ndef forward(x):\n    g(1)" + body:       3,
		"def f(x):  # x: (B, C)\n    B, C, H, W = x.shape\n    return x.flatten(2).mT": 4,
	} {
		report := Explain(Request{Text: text})
		if report.Trace == nil || report.Trace.Steps[0].Result.Layout.Rank() != rank {
			t.Errorf("%q: want a stand-in of rank %d, got %s (%v)", text, rank, report.Summary, report.Error)
		}
	}
}

func TestACommentGivesNumbersAndNames(t *testing.T) {
	report := Explain(Request{Text: "def f(x):  # x: (B, 3, 224, 224)\n    return x.permute(0, 2, 3, 1)"})
	if shape := report.Layout.Shape(); !slices.Equal(shape[1:], []int64{224, 224, 3}) {
		t.Errorf("the shape is %v", shape)
	}
	checkSummaries(t, map[string]string{
		"def f(x):  # x: (B, T, C)\n    return x.transpose(1, 2).view(x.size(0), -1)":                   "`C` and `T` cannot merge",
		"def f(x):  # x: (B, T, C)\n    b, n, d = x.shape\n    return x.transpose(1, 2).view(b, n * d)": "`d` and `n` cannot merge",
		"# q: [B, heads, T, D]\nout = q.reshape(B, T, heads * D)":                                       "scrambles the data",
	})
}
