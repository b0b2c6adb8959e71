package paste

import "slices"

// need is something that errors ask of a layout, with the vocabulary in which they ask it.
type need struct {
	// cause's Meaning is what follows "it asks for".
	cause
	// Each of cues must have a phrase in the message, and unless must have none. The first cue is marked.
	cues   []vocabulary
	unless vocabulary
	// vague is set when it says less than the strides in a message would.
	vague bool
	// namesMultiple is set when a number may follow the first cue, that strides must be a multiple of.
	namesMultiple bool
}

// vocabulary is phrases in lower case. Signs and underscores count as spaces, but for a number's minus and the % after a call or a stride.
// A phrase matches whole words, except that a * at either end lets the word go on.
type vocabulary []string

var (
	contiguity = vocabulary{"*contiguous", "contiguity", "non contig", "iscontinuous", "*continuous array*", "*continuous tensor*", "*continuous mat*", "continuous memory", "continuous in memory"}
	rowMajor   = vocabulary{"c contiguous", "c order*", "order c", "row major", "row c major", "rowmajor", "c style contiguous", "standard layout"}
	colMajor   = vocabulary{
		"f contiguous", "fortran contiguous", "f order*", "order f", "fortran order*", "column major", "column f major", "col major", "colmajor", "columnmajor",
		"asfortranarray", "fortran contiguity", "fortran layout", "fortran style",
	}
	lastAxis = vocabulary{"last dim*", "last axis", "innermost", "inner most", "final dim*", "trailing dim*", "dim -1"}
	// tensors shows that a message is about one. The last three are how checks in extensions and kernels fail.
	tensors = vocabulary{
		"*tensor*", "*array*", "buffer*", "memory*", "matrix", "matrices", "mat", "mats", "stride*", "input*", "output*", "weight*", "layout", "operand*", "view", "rnn", "hidden state*",
		"is contiguous", "iscontiguous", "iscontinuous", "runtimeerror", "assert*", "check",
	}
	convolutions = vocabulary{"conv", "convolution*", "conv2d*", "conv3d*", "*pool*", "kernel size", "padding", "dilation*", "row and column dimensions", "batch and depth", "attr strides", "window*", "max length", "tokenizer", "chunk length"}
	// reversals make it unsafe to take the order that a message names for the one that it wants.
	reversals = vocabulary{"unsupported", "not support*", "t support", "not implemented", "not allowed", "got", "found", "instead of", "assert not"}

	// unrelated rules out every need: the layout's word is then only a name, or memory has run out.
	unrelated = vocabulary{
		"no attribute", "nameerror", "keyerror", "importerror", "modulenotfounderror", "syntaxerror", "filenotfounderror", "*memoryerror",
		"deprecat*", "futurewarning", "no such file", "no member", "no method", "no field", "no matching function", "undefined", "undeclared",
		"not declared", "unused", "cannot find", "keyword argument*", "positional argument*", "combination of arguments",
		"out of memory", "allocate", "fragment*", "assert not",
	}
)

// NativeCopy is the code that puts an array in the machine's byte order.
const NativeCopy = "`x.astype(x.dtype.newbyteorder(\"=\"))`"

const (
	causesOfGaps = "The usual causes are a transpose or channels-last, a slice of an inner axis or with a step, and a broadcast."
	packedCopy   = "The usual fix is a packed copy: `x.contiguous()` in PyTorch, `np.ascontiguousarray(x)` in NumPy."
)

var (
	wantsCOrder  = cause{Consumer: "c-order", Example: transposed, Meaning: "C order. " + causesOfGaps + " " + packedCopy}
	wantsPacking = cause{Example: stepped, anyOrder: true, Meaning: "memory that is packed in some order; the words do not settle which. " + causesOfGaps +
		" The usual fix is a copy in the order that it wants, as `x.contiguous()`, `np.ascontiguousarray(x)` and `np.asfortranarray(x)` make."}
	wantsOtherStrides = cause{Example: stepped, Meaning: "other strides than the tensor has; the words do not say which. " + causesOfGaps + " " + packedCopy}
	wantsLastAxis     = cause{
		Consumer: "last-axis", Example: transposed,
		Meaning: "stride 1 on the last axis. The usual causes are a transpose that moves that axis, and a step on it. " + packedCopy,
	}
)

// needs is tried in order, so the narrower come first. Only a need that one verdict states exactly has a Consumer.
var needs = []need{
	{
		cause: cause{
			Consumer: "eigen-ref", Example: "shape=4,3&dtype=float64",
			Meaning: "a writable matrix in Fortran order, of exactly the declared dtype, as an `Eigen::Ref` is. " +
				"The usual cause is NumPy's default, C order. The usual fix is `np.asfortranarray(x)`, or a `RowMajor` matrix in the binding.",
		},
		cues:   []vocabulary{{"flags f contiguous"}, {"flags writeable"}},
		unless: rowMajor,
	},
	{
		cause: cause{
			Question: Broadcasting, Example: "text=np.zeros((4, 3)) + np.zeros(4)",
			Meaning: "shapes that broadcast: aligned on the right, two extents must be equal, or one must be 1. " +
				"The usual causes are a missing axis and swapped axes. The usual fix is an axis of extent 1, as `x[..., None]` adds.",
		},
		cues: []vocabulary{{"broadcast*", "incompatible shapes", "incompatible dim*"}, {"shape*", "dimension*", "broadcastable"}, {"broadcast*", "vs"}},
		// Julia aligns on the left, and products and joins have rules of their own.
		unless: vocabulary{"dimensionmismatch", "*matmul*", "dot", "einsum", "concat*", "remapped", "nccl", "gloo", "mpi*", "broadcast dimensions"},
	},
	{
		cause: cause{
			Example: "text=torch.zeros(3).expand(4, 3).add_(1)",
			Meaning: "a tensor whose elements do not overlap. " +
				"The usual causes are `expand`, `broadcast_to` and sliding windows. The usual fix is `x.clone()` or `x.copy()`.",
		},
		cues: []vocabulary{{"internal overlap*", "internally overlap*", "self overlap*", "overlapping elements", "overlapping strides", "two different indices"}, tensors},
	},
	{
		cause: cause{
			Question: Sharing, Example: "text=x = torch.arange(5)\nx[1:].copy_(x[:-1])",
			Meaning: "tensors that share no memory. " +
				"The usual causes are tied weights, and two views of one tensor. The usual fix is `x.clone()` or `x.copy()` on one of them.",
		},
		cues: []vocabulary{{
			"tensors share*", "arrays share*", "shared tensors", "shares memory", "shares storage", "share memory with", "not share memory",
			"share storage", "share the same memory", "share the same storage", "sharing memory", "sharing storage",
			"memory overlap*", "overlapping memory", "overlap in memory", "buffers overlap", "tensors overlap", "arrays overlap", "same buffer twice",
		}, {"tensor*", "*array*", "input*", "output*", "weight*", "param*", "operand*", "buffers", "donat*"}},
	},
	{
		cause: cause{
			Meaning: "the stride that a Halide pipeline was compiled for; the message gives the one found, and then the one wanted. " +
				"By default that is 1 on dimension 0, which an interleaved image does not have.",
			Fix: "`set_stride` only states what a buffer must have. Allocate the buffer so, or lift the constraint with `dim(0).set_stride(Expr())`.",
		},
		cues: []vocabulary{{"constraint violated"}, {"stride"}},
	},
	{
		cause:  wantsLastAxis,
		cues:   []vocabulary{lastAxis, slices.Concat(contiguity, vocabulary{"stride 1", "stride of 1", "unit stride", "stride one", "stride must be 1"})},
		unless: vocabulary{"last two", "last 2", "second to last", "second last", "either", "multiple of", "divisible"},
	},
	{
		cause: wantsLastAxis,
		cues: []vocabulary{{
			"stride -1 1", "strides -1 1", "stride -1 must be 1", "last stride must be 1", "last stride should be 1", "last stride 1", "innermost stride must be 1",
			"nb 0 sizeof", "nb0 sizeof", "nb00 sizeof", "nb10 sizeof", "nb 0 ggml type size", "nb00 ggml type size", "nb10 ggml type size",
		}},
		unless: vocabulary{"or", "stride -2"},
	},
	{
		cause: cause{
			Question: Alignment, Example: "shape=4,21&offset=1&dtype=float16",
			Meaning: "an address or strides that are multiples of some number of bytes, often 16. " +
				"The usual causes are a slice that starts part of the way into a row, and rows of odd length. " +
				"The usual fix is `x.clone()` or `x.copy()` for the address, and padded rows for the strides.",
		},
		cues: []vocabulary{
			{"aligned", "isaligned", "misalign*", "unaligned", "alignment"},
			{"isaligned", "byte*", "address*", "pointer*", "ptr", "stride*", "memory", "buffer*", "storage offset", "aligned array*", "misaligned array*", "unaligned array*", "aligned tensor*", "misaligned operand", "misaligned access"},
		},
		unless: vocabulary{"shapes", "struct*", "member", "stack", "section", "page", "partition", "sector*", "cast"},
	},
	{
		cause: cause{
			Example: "text=torch.zeros(4, 3)[:, :2].view(torch.float64)",
			Meaning: "strides and an offset that are whole numbers of the larger dtype's items. " +
				"The usual cause is a slice of rows of odd length, or one that starts at an odd place. The usual fix is `x.clone()`.",
		},
		cues: []vocabulary{{"divisible"}, {"to view"}},
	},
	{
		cause: cause{
			Question: Alignment, Example: "shape=4,21&dtype=float16",
			Meaning: "strides that are multiples of some number. The usual cause is rows of odd length. " +
				"The usual fix is to allocate padded rows, and slice them to length.",
		},
		namesMultiple: true,
		cues:          []vocabulary{{"multiple of", "multiples of", "divisible", "%"}, {"stride", "strides"}, tensors},
		unless:        slices.Concat(convolutions, vocabulary{"of stride", "by stride", "of the stride", "by the stride", "of max stride", "image size"}),
	},
	{
		cause: cause{
			Question: Alignment, Example: "shape=4,3&offset=2&unit=bytes&strides=12,4",
			Meaning: "an offset that is a whole number of items. The usual cause is data of a smaller dtype earlier in the same buffer. The usual fix is to copy that part of the buffer first, or to pad before it.",
		},
		cues: []vocabulary{{"offset", "byteoffset"}, {"multiple of"}, {"*array", "buffer*", "tensor*"}},
	},
	{
		cause: cause{
			Example: "text=torch.zeros(4, 1, 3).expand(4, 5, 3)",
			Meaning: "stride 0 on an axis, so that one row stands for all of them. A packed copy cannot give that: make the axis of extent 1, and `expand` it.",
		},
		cues: []vocabulary{{"stride 0 0 to be true", "stride 1 0 to be true", "stride 2 0 to be true", "must be broadcasted"}},
	},
	{
		cause: cause{
			Consumer: "int32", Example: "shape=65536,32769",
			Meaning: "strides and offsets that fit in 32 bits. The usual cause is a tensor of over 2^31 elements, and the usual fix is to work on it in parts. The limit may be that of one memory format's kernel.",
		},
		cues:   []vocabulary{{"overflow*", "exceeds int32", "int32 max", "int max", "32 bit", "32bit"}, {"stride", "strides", "numel", "indexing", "int max elements"}},
		unless: vocabulary{"calculation"},
	},
	{
		cause: cause{
			Example: "shape=2,3,4,5&library=torch",
			Meaning: "a particular memory format, such as channels-last. The usual cause is a model in one format and a tensor in another. " +
				"The usual fix is `x.contiguous(memory_format=...)` with the format that it wants.",
		},
		cues:   []vocabulary{{"channels last*", "channelslast*", "memory format"}, slices.Concat(contiguity, vocabulary{"memory format", "tensor*"})},
		unless: vocabulary{"data format"},
	},
	{
		cause: cause{
			Meaning: "its channels on another axis: last in NHWC, as TensorFlow and images have them, and second in NCHW, as PyTorch and ONNX do.",
			Fix:     "Transposing by (0, 2, 3, 1) makes NHWC of NCHW, and by (0, 3, 1, 2) the reverse; `reshape` would scramble the data. A model's layers must agree with their input.",
		},
		cues:   []vocabulary{{"nhwc", "nchw", "ndhwc", "ncdhw", "hwc", "chw", "channels first", "data format"}, {"expect*", "must", "only", "support*", "unsupported", "require*", "mismatch*", "unimplementederror"}},
		unless: contiguity,
	},
	{
		cause: cause{
			Consumer: "f-order", Example: "shape=4,3",
			Meaning: "Fortran order. The usual causes are NumPy's default, which is C order, and a slice. " +
				"The usual fix is `np.asfortranarray(x)`, or `order=\"F\"` where the array is made.",
		},
		cues:   []vocabulary{colMajor, slices.Concat(tensors, contiguity, vocabulary{"must be", "expected"})},
		unless: slices.Concat(rowMajor, reversals, vocabulary{"c or", "or c", "c nor", "nor c", "c and"}),
	},
	{
		cause: wantsPacking,
		cues:  []vocabulary{contiguity, {"last two", "last 2", "second to last", "second last", "first dim*", "first axis", "either"}, {"dim*", "axis", "axes"}},
	},
	{
		cause: wantsPacking,
		cues: []vocabulary{
			slices.Concat(colMajor, vocabulary{
				"non overlapping and dense", "single segment", "contiguous columns", "contiguous rows", "contiguous along",
				"contiguous in dim*", "contiguous in the", "contiguous at dim*", "contiguous on dim*", "contiguous on axis", "or transposed", "contiguous or", "any contiguous",
				"c or f", "f or c", "c nor f", "c or fortran",
			}),
			tensors,
		},
	},
	{
		cause: cause{
			Example: "shape=1,4,3&strides=24,3,1",
			Meaning: "exactly the strides of C order, on axes of extent 1 too. The usual cause is a slice that leaves such an axis. " +
				"`contiguous()` leaves its stride alone; the usual fix is `x.clone(memory_format=torch.contiguous_format)`.",
		},
		cues: []vocabulary{{"strictly contiguous", "canonical strides"}},
	},
	{
		cause: wantsCOrder,
		cues:  []vocabulary{{"c contiguous", "c style contiguous", "*contiguous tensor*", "is contiguous to be true"}},
	},
	{
		cause:  wantsCOrder,
		cues:   []vocabulary{rowMajor, slices.Concat(tensors, vocabulary{"expected"})},
		unless: reversals,
	},
	{
		cause: wantsCOrder,
		cues:  []vocabulary{contiguity, slices.Concat(tensors, vocabulary{"be contiguous", "bytes are not contiguous"})},
		// Numbers and blocks are called contiguous too.
		unless: vocabulary{
			"ids", "id", "integers", "range*", "starting", "start at", "from 0", "numbered", "free", "pages", "disk", "time*", "dates", "region*",
			"fortran", "ranks", "layers", "bins", "intervals",
		},
	},
	{
		cause: cause{
			Question: Bounds, Example: "shape=4,5&strides=1,6&offset=6&buffer=24",
			Meaning: "a view that stays inside its buffer. The usual causes are an offset or strides in the wrong unit, and a size that overflowed.",
		},
		cues: []vocabulary{
			{"view offs", "storage offset", "byte offset", "stride", "strides"},
			{"nbytes", "out of bounds", "buffer is too small", "buffer too small", "exceeds the buffer", "exceeds buffer", "storage size"},
		},
		unless: slices.Concat(convolutions, vocabulary{"indexerror"}),
	},
	{
		cause: cause{
			Question: Merging, Example: "text=torch.zeros(4, 5)[:, :3].view(12)",
			Meaning: "axes that can merge into one with no copy. The usual causes are a transpose, and a part that was split off a wider tensor. " + packedCopy,
		},
		cues: []vocabulary{{"flattenable", "collapsible", "collapsable", "mergeable", "viewable"}, {"dim*", "axes", "axis", "tensor*"}},
	},
	{
		cause: cause{
			Example: "shape=4,3&strides=3,-1",
			Meaning: "strides that are not negative. The usual causes are `[::-1]` and `flip`. The usual fix is `x.copy()`.",
		},
		cues:   []vocabulary{{"negative stride*", "negatively strided"}},
		unless: convolutions,
	},
	{
		cause: cause{
			Question: Writing, Example: "text=x = np.broadcast_to(np.arange(3), (4, 3))\nx[0] = 1",
			Meaning: "memory that it may write to. The usual causes are `broadcast_to`, `frombuffer` of bytes, a read-only memory map, " +
				"and an array that another library owns. The usual fix is `x.copy()`.",
		},
		cues:   []vocabulary{{"read only", "readonly", "not writable", "not writeable", "non writable", "non writeable", "writeable flag"}, {"*array*", "memoryview", "buffererror"}},
		unless: vocabulary{"file*", "property", "attribute", "errno", "typeerror cannot assign"},
	},
	{
		cause: cause{
			Example: "text=x = np.zeros((4, 3))\nx[1:]",
			Meaning: "memory of its own, where it got a view of another's. The usual causes are a slice, a reshape and a transpose, which copy nothing. " +
				"The usual fix is `x.clone()` or `x.copy()`.",
		},
		cues:   []vocabulary{{"it is a view", "is a view of", "on a view", "on views", "not be a view", "not own its", "t own its", "not own the", "owndata"}, {"*tensor*", "*array*", "*matrix", "mat", "buffer*", "memory"}},
		unless: vocabulary{"table", "sql*", "dataframe", "django", "android"},
	},
	{
		cause: cause{
			Question: ByteOrder, Example: "shape=4,3&dtype=>f4",
			Meaning: "the machine's own byte order. The usual cause is data read from a FITS or netCDF file. The usual fix is " + NativeCopy + ".",
		},
		cues: []vocabulary{{"big endian", "byte order", "byteorder", "endianness"}, {"*array*", "buffer*", "dtype*", "tensor*"}, {"not support*", "unsupported", "native"}},
	},
	{
		cause: cause{
			Consumer: "c-order", Example: transposed,
			Meaning: "an array that fits a compiled signature. If its dtype and rank do, suspect its strides: many bindings take only C order, and do not say so. " +
				"The usual causes are a crop, a transpose and `[..., ::-1]`, and the usual fix is `np.ascontiguousarray(x)`.",
		},
		cues: []vocabulary{{"incompatible function arguments", "incompatible constructor arguments", "any overloaded call", "wrong argument types"}, {"ndarray", "memoryview"}},
	},
	{
		cause: cause{
			Example: transposed,
			Meaning: "its axes in another order in memory, most often C order. The usual causes are a transpose, " +
				"and an axis of extent 1 whose stride suggests one. " + packedCopy,
		},
		vague: true,
		cues:  []vocabulary{{"xla layout", "default layout", "minor to major", "major to minor"}, {"xla*", "dlpack", "*array*", "*tensor*", "buffer*"}},
	},
	{
		cause: wantsOtherStrides,
		vague: true,
		cues: []vocabulary{
			{"stride", "strides", "striding", "strided array*", "incompatiblelayout", "memory layout"},
			{"*tensor*", "*array*", "buffer*", "matrix", "layout", "dlpack", "assert*", "stride 0", "stride 1", "stride 2", "stride -1", "strides", "to be true"},
		},
		unless: slices.Concat(convolutions, vocabulary{
			"sparse*", "nested*", "symbolic", "do not have", "tuple", "integer*", "int", "ints", "list", "positive", "greater than", "slice", "stridedslice", "argument",
		}),
	},
	{
		cause: cause{Example: transposed, Meaning: "exactly the strides that it was built for. " + causesOfGaps +
			" Such a check may also refuse strides that are never used, on an axis of extent 1 or in an empty array. " + packedCopy},
		vague:  true,
		cues:   []vocabulary{{"strides mismatch*", "mismatched strides"}},
		unless: convolutions,
	},
	{
		cause: wantsOtherStrides, vague: true,
		cues:   []vocabulary{{"layout"}, {"array", "arrays", "ndarray"}},
		unless: vocabulary{"sparse*", "tight layout", "constrained layout", "awkward"},
	},
}
