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

func TestAStandInIsLargeEnoughForASliceToLeaveGaps(t *testing.T) {
	checkSummaries(t, map[string]string{
		"img[::2]":                           "it has gaps",
		"x[:, :3]":                           "it has gaps",
		"x[..., :64]":                        "it has gaps",
		"x[:, -5:]":                          "it has gaps",
		"img[:100, :200]":                    "it has gaps",
		"img[top:bottom, left:right]":        "it has gaps",
		"img[y:y + h, x:x + w]":              "it has gaps",
		"x[:5]":                              "C-contiguous (row-major",
		"pts = np.asarray(data)\npts[:, :3]": "it has gaps",
		"x = x + 1\nx[..., None, :64]":       "it has gaps",
		"q, k = x.split(64, dim=1)\nq":       "it has gaps",
		"img[:h // 2, :w // 2]":              "it has gaps",
		"img[::-2]":                          "it has gaps",
		"img[:, ::5]":                        "it has gaps",
		"np.float32(img)[::4]":               "it has gaps",
	})
}

func TestAStandInIsWhatItsUseImplies(t *testing.T) {
	checkSummaries(t, map[string]string{
		"np.broadcast_to(v, (10, 3))": "stride 0 on axis 0 repeats 3 elements 10 times",
		"np.broadcast_to(v, x.shape)": "stride 0 on axis 0",
		"df.values.T":                 "C-contiguous (row-major",
		"df.to_numpy()[0]":            "it has gaps",
		"x.repeat(2, 1, 1).mT":        "it is packed with its axes in the order (0, 2, 1)",
	})
}
