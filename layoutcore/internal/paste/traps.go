package paste

import "strings"

// trap is a rule of some interface that people often break, with the words that show the interface in use.
type trap struct {
	// Each of cues must have a phrase in the text, and unless must have none. The first cue is named.
	cues   []vocabulary
	unless vocabulary
	rule   string
	// modelled is set if the interpreter knows the rule, so that it is news only for code that did not run.
	modelled bool
	// language is set if its words are too common to mean anything but in that one. otherCode stands for any but Python.
	language *Language
}

var crashes = vocabulary{"segmentation fault", "segfault*", "sigsegv", "core dumped", "access violation", "exc bad access"}

// traps is tried in order, so the narrower come first. Each rule is true whether or not the text breaks it.
var traps = []trap{
	{
		cues:   []vocabulary{{"bus adraln", "exc arm da align", "sigbus", "bus error", "alignment trap", "movaps", "movapd", "movdqa", "vmovaps", "vmovapd", "vmovdqa*", "movnt*", "vmovnt*"}},
		unless: vocabulary{"shared memory", "shm"}, // Running out of that is a bus error too.
		rule: "this is how a load or store fails when its address is not a multiple of the size that it moves. " +
			"The usual causes are a pointer cast to a wider type, a region that starts part of the way into a row, and rows of odd length. " +
			"Use unaligned accesses, or pad the rows and copy the region.",
	},
	{
		cues: []vocabulary{{"fromdlpack", "from dlpack", "todlpack", "to dlpack", "dlmanagedtensor"}, crashes},
		rule: "before version 1.2, DLPack lets `strides` be NULL for C order, and a consumer that reads them anyway crashes. " +
			"The shape and strides must also live until the deleter runs, and a capsule can be consumed only once.",
	},
	{
		cues: []vocabulary{{"frombuffer", "from buffer", "memoryview", "getbuffer", "buffer info"}, {"ctypes", "rawarray", "sharedctypes"}, crashes},
		rule: "a ctypes array exports its buffer with NULL for the strides, which means C order, and a consumer that reads them anyway crashes. Wrap it in `np.frombuffer` first.",
	},
	{
		cues:   []vocabulary{{"glteximage*", "gltexsubimage*", "glreadpixels", "glgetteximage", "gldrawpixels", "teximage2d"}},
		unless: vocabulary{"*pack alignment"},
		rule: "OpenGL takes each row to start at a multiple of 4 bytes, so packed rows of another length come out sheared. " +
			"Set `GL_UNPACK_ALIGNMENT`, or `GL_PACK_ALIGNMENT` for reading, to 1 with `glPixelStorei`. For padded rows, set the `ROW_LENGTH` too.",
	},
	{
		cues: []vocabulary{{"qimage"}},
		rule: "a `QImage` pads each row to a multiple of 4 bytes, and takes a buffer to be padded so unless it is given `bytesPerLine`. " +
			"Pass C-contiguous pixels and their row stride in bytes, and step through its own rows by `bytesPerLine()`.",
	},
	{
		cues: []vocabulary{{"linesize", "line size", "avframe", "videoframe", "cudamallocpitch", "cudamemcpy2d", "memcpy2d", "src origin", "rowpitch", "row pitch", "*bytesperrow*", "bytes per row", "getrowstride", "lockbits", "widthstep", "sdl surface"}},
		rule: "such rows may be padded. Row y starts y × the pitch into the buffer, in bytes, and that can be more than y × the width × the size of a pixel. Copy row by row.",
	},
	{
		cues:   []vocabulary{{"mm load ps", "mm load pd", "mm load si128", "mm256 load*", "mm store ps", "mm256 store*", "float4*", "uint4", "uint1", "half2", "misaligned"}},
		unless: vocabulary{"mm256 loadu", "mm256 storeu"},
		rule: "a vector load or store needs an address that is a multiple of its size, often 16 bytes. " +
			"A slice that starts part of the way in, or a row of odd length, breaks that. Use unaligned loads, or pad the rows.",
	},
	{
		cues: []vocabulary{{"unaligned", "not aligned to", "flags aligned"}},
		rule: "an array that is laid over received or mapped bytes starts wherever those do, so its address need not be a multiple of its item size, though it is contiguous. A copy is aligned.",
	},
	{
		cues: []vocabulary{{"cublassgemv", "cublasdgemv", "cublassgemm*", "cublasdgemm*", "cublasgemm*", "cusolverdn*", "cython blas", "cython lapack"}},
		rule: "these routines read matrices column by column, so they see a row-major one transposed, with its row length as the leading dimension. " +
			"For a row-major C = A B, ask for B A with m and n swapped.",
	},
	{
		cues:   []vocabulary{{"eigen map", "map matrix*", "map eigen"}},
		unless: vocabulary{"rowmajor"},
		rule:   "an `Eigen::Map` reads packed columns unless its type says `RowMajor` or has a `Stride`, so it sees C's rows as columns.",
	},
	{
		cues: []vocabulary{{"arma mat", "armadillo", "mlpack"}},
		rule: "Armadillo stores columns first, and mlpack takes each column for one point, so data with a row for each point needs a transpose. " +
			"A matrix that is laid over C-ordered memory is that transpose already.",
	},
	{
		cues: []vocabulary{{"subarray", "view", "sub"}}, language: &juliaCode,
		rule: "Julia stores columns first, so a view of a row, or one with a step, has a first stride other than 1. " +
			"A routine that takes that to be 1 touches other elements, and one whose output shares memory with an input reads what it has written. `copy` the view first.",
	},
	{
		cues: []vocabulary{{"nd4j", "indarray"}, {"f"}}, language: &otherCode,
		rule: "`'f'` makes an array column-major, and its views and many results keep that order. Code that takes C order for granted reads it transposed; `dup('c')` converts it.",
	},
	{
		cues: []vocabulary{{"unsafe buffer pointer"}, {"from dlpack", "device put", "asarray"}},
		rule: jaxSharing + " It copies any other, with no error.",
	},
	{
		cues: []vocabulary{{"major to minor", "minor to major"}},
		rule: "this order lists the axes as they lie in memory: `major_to_minor=(1, 0)` and `minor_to_major={0, 1}` are both column-major. " +
			"An array is made in C order, so put it in the declared layout before the call, as `jax.device_put` does.",
	},
	{
		cues: []vocabulary{{"as slice", "as slice mut", "into shape", "into raw vec", "into owned"}, {"ndarray", "pyarray*", "array2", "array3", "arrayd", "permuted axes", "reversed axes"}},
		rule: "in ndarray, `t()` and `permuted_axes` change only the strides, and `to_owned` keeps them. " +
			"`as_slice` then fails, as it does after a step or a reversal, and `into_shape` and `into_raw_vec` follow the memory. `as_standard_layout()` copies into C order.",
	},
	{
		cues:   []vocabulary{{"float3", "uchar3", "char3", "ushort3", "short3", "int3", "uint3", "double3", "half3"}, {"pyopencl", "opencl", "get global id", "metal"}},
		unless: vocabulary{"struct"},
		rule: "in OpenCL and Metal a vector of 3 takes the room of 4, so an array of them has a gap after each, which packed rows of 3 lack. " +
			"Pad the last axis to 4, or read with `vload3` or a `packed_` type.",
	},
	{
		cues: []vocabulary{{"rawkernel", "rawmodule", "sourcemodule", "load inline", "cl program"}},
		rule: "a kernel of your own gets a pointer and no strides, so its indexing must match the memory. In C order the last axis is the fastest: " +
			"a kernel that steps by 1 in x wants the shape (z, y, x). A transpose or a slice needs a contiguous copy, or its strides passed too.",
	},
	{
		cues:   []vocabulary{{"tl load", "tl store", "make block ptr"}},
		unless: vocabulary{"in ptr0"}, // Inductor's kernels are generated for one layout.
		rule: "a Triton kernel gets a pointer, and only the strides that it is passed. Every load and store must use them: one that leaves a stride out, or has a constant for it, is right only for that layout. " +
			"Pass `x.contiguous()`, or all of its strides.",
	},
	{
		cues: []vocabulary{{"memcpy3d", "cudamemcpy3d*", "arraydescriptor3d", "cudamalloc3d*", "tex3d"}},
		rule: "CUDA gives a volume as width, height and depth, with the width fastest in memory. That is an array of shape (depth, height, width) in C order, or (width, height, depth) in Fortran order.",
	},
	{
		cues: []vocabulary{{"xformers*", "memory efficient attention"}, {"mask", "bias"}},
		rule: "these kernels need the rows of a mask or bias to start a multiple of 8 elements apart. Allocate it padded on the GPU, and slice it to length.",
	},
	{
		cues: []vocabulary{{"causal conv1d*", "mamba split conv1d*"}},
		rule: "with channels last, this kernel needs the batch and time strides to be multiples of 8. A part that is split off a projection has the whole projection's width for its stride.",
	},
	{
		cues: []vocabulary{{"scaled mm"}},
		rule: "`_scaled_mm` wants its first matrix row-major and its second column-major, as `w.t().contiguous().t()` is.",
	},
	{
		cues: []vocabulary{{"inspect types", "nopython signatures"}},
		rule: "Numba infers a layout from an index's form and not from its values, so a slice such as `[0, :, :]` may get `A`, any strides, though the data is contiguous.",
	},
	{
		cues: []vocabulary{{"cdef", "cpdef"}, {"int 1", "double 1", "float 1", "t 1"}},
		rule: "`::1` in a memoryview's type promises stride 1 on that axis. A slice of it keeps its parent's other strides, so code that takes its pointer cannot count on packed rows.",
	},
	{
		cues: []vocabulary{{"frombuffer", "memmap"}, {"offset"}},
		rule: "an `offset` that is no multiple of the item size gives a misaligned array, though a contiguous one. Kernels with vector loads may crash on it; a copy is aligned.",
	},
	{
		cues: []vocabulary{{"structuredgrid", "uniformgrid", "rectilineargrid", "numpy to vtk", "vtkimagedata", "vtkimageimport", "gridtovtk", "imagetovtk"}},
		rule: "VTK numbers a grid's points with x fastest, which for an array indexed [x, y, z] is Fortran order. Flatten values with `ravel(order=\"F\")`.",
	},
	{
		cues: []vocabulary{{"point data", "point array*", "cell data", "vtk to numpy"}, {"pyvista", "vtk"}, {"reshape"}},
		rule: "VTK lists a grid's values with x fastest. Reshape them to its dimensions with `order=\"F\"`, or to (z, y, x) without.",
	},
	{
		cues: []vocabulary{{"setimage", "imageitem", "imageview", "imageaxisorder"}, {"pyqtgraph", "pg"}},
		rule: "pyqtgraph takes an image as [x, y] unless `imageAxisOrder` is `row-major`, while image libraries give [row, column]. One that comes out turned needs that option, or its first two axes swapped.",
	},
	{
		cues: []vocabulary{{"surfarray"}},
		rule: "pygame indexes a surface as [x, y] over memory that lies row by row, so its `pixels` arrays are not C-contiguous. Swap the first two axes for code that wants [row, column].",
	},
	{
		cues: []vocabulary{{"soundfile write", "sf write", "wavfile write"}},
		rule: "this writer takes audio as (frames, channels), while librosa and torchaudio give (channels, frames). Pass `x.T`.",
	},
	{
		cues: []vocabulary{{"save pretrained", "save file", "safe serialization", "safetensors"}},
		rule: "safetensors saves only C-contiguous tensors that share no memory. Transposed weights need `contiguous()`, and tied ones `clone()` or `save_model`.",
	},
	{
		cues:   []vocabulary{{"all gather*", "all reduce", "all to all*", "reduce scatter*", "dist broadcast", "dist send", "gatherv", "scatterv", "allgather", "bcast"}},
		unless: vocabulary{"disable custom all reduce"},
		rule:   "a collective sends the memory and not the strides. It refuses a tensor that is not contiguous, or scrambles one whose order differs between the ranks. Gradients and transposes need a copy in C order.",
	},
	{
		cues: []vocabulary{{"f2py", "subroutine", "iso c binding", "loadmat", "savemat", "h5read", "h5write", "hdf5read", "matlab", "mxgetpr", "rpy2", "reticulate", "cmdstan*", "pystan"}},
		rule: "Fortran, MATLAB, R and Stan store columns first, and C and NumPy rows. The same bytes are then the array with its axes reversed. " +
			"Transpose it, or use `order=\"F\"` where it is made, flattened or reshaped.",
	},
	{
		cues: []vocabulary{{"info strides", "view strides", "buf strides", "buffer info", "pyarray stride*", "py buffer", "array t"}, {"*stride*"}},
		rule: "NumPy and the buffer protocol count strides in bytes, and they may be negative or 0. PyTorch, DLPack, nanobind and Eigen count elements. " +
			"Keep them in a signed type, and apply the item size exactly once.",
	},
	{
		cues:   []vocabulary{{"pyarray data", "data ptr", "ctypes data", "data as", "ndpointer", "mutable data", "memcpy htod*", "execute async*", "execute v2", "torch2trt", "trtmodule", "bind input", "from blob", "buf ptr", "info ptr", "data pointer"}},
		unless: vocabulary{"stride*", "ascontiguousarray", "contiguous", "c style", "getcontiguous", "untyped storage"},
		rule: "a pointer carries no strides, so code that indexes it is right only for one layout, most often C order. " +
			"A transpose or a slice keeps the old memory: pass `np.ascontiguousarray(x)` or `x.contiguous()`.",
	},
	{
		cues: []vocabulary{{"grad out*", "gradoutput", "register hook", "grad stride"}, {"backward", "grad"}},
		rule: "a gradient in the backward pass can have any strides: that of `sum()` is one element, broadcast with stride 0. " +
			"A leaf's `.grad` gets the leaf's own strides, if those are dense.",
	},
	{
		cues: []vocabulary{{"dpnp", "dpctl", "paddle"}, {"strides"}},
		rule: "dpctl counts strides in elements, as some versions of dpnp and Paddle do, where NumPy and CuPy count bytes.",
	},
	{
		cues: []vocabulary{{"horizontalflip", "verticalflip", "fliplr", "flipud"}, {"totensor*", "from numpy"}},
		rule: "a flip in NumPy is a view with a negative stride, which PyTorch cannot take. Copy the image or the mask after it.",
	},
	{
		cues: []vocabulary{{"point step"}},
		rule: "each point takes `point_step` bytes, which may be more than its fields do. Give the dtype that `itemsize`, as well as the fields' offsets.",
	},
	{
		cues: []vocabulary{{"slice"}, {"pyarrow", "arrow"}},
		rule: "a slice of an Arrow array keeps its parent's buffers, with an offset. Code that leaves that out, for the values or for the nulls, reads from the parent's start.",
	},
	{
		cues: []vocabulary{{"env step", "sim step", "mj step"}, {"obs", "observation", "qpos", "qvel"}},
		rule: "a simulator may hand out views of its own state, which its next step overwrites. Copy an observation that you keep.",
	},
	{
		cues: []vocabulary{{"audioframe from ndarray"}},
		rule: "PyAV takes audio as (planes, samples). A packed format such as `s16` is one interleaved plane, so (frames, channels) must become (1, frames × channels).",
	},
	{
		cues: []vocabulary{{"reshape c h w", "reshape 3 h w", "reshape 1 3 h w", "reshape channels height width", "reshape 3 height width"}},
		rule: "a decoded image is (height, width, channels), and a reshape moves no axis. To put the channels first, transpose by (2, 0, 1).",
	},
	{
		cues: []vocabulary{{"get weights", "set weights"}, {"torch", "nn conv2d"}, {"flatten", "view"}},
		rule: "Keras flattens an image with its channels last, and PyTorch with them first. So a dense layer after convolutions gets its features in another order, " +
			"and transposing its weights is not enough. Permute by (0, 2, 3, 1) before flattening in PyTorch.",
	},
	{
		cues: []vocabulary{{"flatten order", "ravel order"}},
		rule: "`flatten` and `ravel` run along the last axis first, and along the first with `order=\"F\"`. Code that takes flat values for a grid assumes one of the two.",
	},
	{
		cues: []vocabulary{{"channels last"}, {"memory format"}},
		rule: "channels-last changes strides and not shapes, and a layer then picks another kernel, which should change only the rounding. " +
			"With one channel, or 1 × 1 images, both formats have the same addresses, and a kernel may guess the wrong one. It is defined only at rank 4: rank 5 needs `channels_last_3d`.",
	},
	{
		cues: []vocabulary{{"dataframe"}, {"dataframe np", "dataframe numpy", "values", "to numpy", "flags", "from pandas"}},
		rule: "pandas keeps a frame's data by columns, so `values` and `to_numpy()` are often F-contiguous, and may be a view of the frame. A frame that wraps an array in C order has columns with gaps.",
	},
	{
		cues: []vocabulary{{"getarray*", "getimagefromarray", "array from image", "array view from image", "getsize"}, {"sitk", "itk", "simpleitk"}},
		rule: "ITK gives indices, sizes and spacings as (x, y, z), with x fastest in memory. Its arrays are that memory in C order, so they are indexed [z, y, x].",
	},
	{
		cues: []vocabulary{{"getpixel", "putpixel", "fromarray", "imread"}, {"getpixel", "putpixel", "reshape", "img size", "image size", "im size", "circle", "rectangle", "cv2 resize"}},
		rule: "an image's array is (height, width, channels), so it is indexed [y, x], while Pillow's `size` and pixels and OpenCV's sizes and points put x first. " +
			"Move axes with `transpose`: `reshape` would scramble the pixels.",
	},
	{
		cues: []vocabulary{{"expand", "expanda*", "broadcast to", "broadcast arrays"}}, unless: vocabulary{"expand dims", "expandable"}, modelled: true,
		rule: "a broadcast has stride 0, so many elements share one cell. A write in place hits that cell many times, and code that ignores strides reads past it. Copy it first.",
	},
	{
		cues: []vocabulary{{"asfortranarray", "order f", "colmajor", "col major", "column major"}}, modelled: true,
		rule: "in Fortran order the first axis is the fastest, so code that takes C order for granted reads such a matrix transposed.",
	},
	{
		cues: []vocabulary{{"transpose", "transposed", "permute", "permuted", "permutedims", "swapaxes", "moveaxis"}}, modelled: true,
		rule: "most libraries transpose by changing the strides alone, so code that reads the buffer in order still sees the old arrangement. A contiguous copy moves the data.",
	},
	{
		cues: []vocabulary{{"submat", "colrange", "rect", "roi", "getcolumn*", "getrow*", "ndarrayindex", "tensoralongdimension", "slice", "narrow", "view"}}, language: &otherCode,
		rule: "a part that is cut from an array is a view, with its parent's strides and an offset. It has gaps unless it keeps whole rows, and a write to it changes the parent. " +
			"Code that takes it to be packed reads other elements: copy it first.",
	},
}

// Trap states a rule that is often broken with some interface that the text uses, or is "".
func (p Paste) Trap(wasRun bool) string {
	const mostLines = 400
	d := p.s.document
	if p.Code.HasBlocks {
		d, _ = newDocument(p.whole, 0) // A fault in its brackets leaves the words as they are.
	}
	var parts []span
	isCut := p.EndsInTraceback() // The frames are then all that says what failed.
	for _, line := range d.lines[:min(len(d.lines), mostLines)] {
		if !line.quoted || isCut {
			parts = append(parts, line.span)
		}
	}
	words := d.wordingOf(parts...)
	var language *Language
	if !wasRun {
		language = p.Language()
	}
	for _, t := range traps {
		cues := words.match(t.cues, t.unless)
		fits := t.language == nil || t.language == language || t.language == &otherCode && language != nil
		if cues == nil || !fits || d.lineOf(cues[0].first) != d.lineOf(cues[0].end-1) {
			continue
		}
		if strings.Contains(d.spelling(cues[0]), "(") { // "save(file" is no save_file.
			continue
		}
		isSetting := d.word(cues[0].end) == "=" // and so no use of the operation
		if !t.modelled || !wasRun && !isSetting {
			return "A rule that may apply, since the text has `" + d.spelling(cues[0]) + "`: " + t.rule
		}
	}
	return ""
}
