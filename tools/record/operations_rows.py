"""How to call each operation of the interpreter's tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import operations_layers as fit
from operations_draw import ANY, FLOATS, WHOLE, Draw
from operations_modules import MODULES

Arguments = str | Callable[[Draw], str]


@dataclass(frozen=True)
class Row:
    """Names that take the same arguments."""

    # Each letter is a key of FORMS.
    forms: str
    names: str
    arguments: Arguments = ""
    ranks: Sequence[int] = (0, 1, 2, 3, 3, 4, 4, 5, 4)
    dtypes: Sequence[str] = tuple(ANY)
    # What is recorded of the call's result, which stands in the braces.
    result: str = "{}"
    # How many times more than the others it is drawn.
    weight: int = 1


# The library of x, and the call. Those in capitals leave x to the arguments.
FORMS = {
    "t": ("torch", "torch.{}(x, {})"),
    "m": ("torch", "x.{}({})"),
    "i": ("torch", "x.{}_({})"),
    "f": ("torch", "torch.nn.functional.{}(x, {})"),
    "p": ("torch", "x.{}{}"),
    "M": ("torch", "torch.nn.{}({})"),
    "T": ("torch", "torch.{}({})"),
    "n": ("np", "np.{}(x, {})"),
    "a": ("np", "x.{}({})"),
    "q": ("np", "x.{}{}"),
    "N": ("np", "np.{}({})"),
}

SOME, MATRIX, IMAGE = (1, 2, 3, 4, 4), (2, 3, 4, 5, 4), (3, 4, 4, 4)
NUMBER, NUMPY_NUMBER = "torch.tensor({})", "np.array({})"


def one_of(*choices: str) -> Arguments:
    return lambda d: d.pick(*choices)


def positions(d: Draw) -> str:
    return d.pick("0", "[-1]", "[0, 1]", "[[1], [0]]") + d.maybe(str(d.axis()))


def one_axis(d: Draw) -> str:
    return f"{d.axis()}{d.maybe('keepdims=True')}"


def many_axes(d: Draw) -> str:
    return d.pick("", one_axis(d), f"{d.axes()}{d.maybe('keepdims=True')}")


def bounds(d: Draw) -> str:
    return d.pick("1, 3", "None, 2", "0.5, None", f"{d.other()}, None", f"{d.other()}, {d.other()}")


POINTWISE = [
    Row("tmi", "neg negative abs sign floor ceil trunc round relu square exp exp2 expm1 log log2 log10 log1p sqrt"),
    Row("tmi", "rsqrt reciprocal sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh sinc sigmoid logit"),
    Row("tmi", "erf erfc erfinv lgamma nan_to_num logical_not"),
    Row("tmi", "bitwise_not", dtypes=WHOLE),
    Row("tmi", "bitwise_and bitwise_or bitwise_xor", Draw.operand, dtypes=WHOLE),
    Row("tmi", "bitwise_left_shift bitwise_right_shift", Draw.operand, dtypes=WHOLE),
    Row("p", "data", lambda d: f" {d.pick('<<', '>>')} {d.operand()}", dtypes=WHOLE),
    Row("tmi", "mul multiply true_divide floor_divide remainder fmod xlogy pow", Draw.operand),
    Row("tmi", "eq ne lt le gt ge not_equal less less_equal greater greater_equal", Draw.operand),
    Row("tmi", "atan2 logical_and logical_or logical_xor", Draw.other),
    Row("tmi", "add sub subtract", lambda d: d.operand() + d.maybe("alpha=2", "alpha=0.5")),
    Row("tmi", "div divide", lambda d: d.operand() + d.maybe("rounding_mode='floor'", "rounding_mode='trunc'")),
    Row("tmi", "clamp clip", bounds, weight=2),
    Row("tmi", "clamp_min clamp_max", Draw.operand),
    Row("tmi", "addcmul addcdiv", lambda d: f"{d.other()}, {d.other()}{d.maybe('value=2')}"),
    Row("tmi", "lerp", lambda d: f"{d.other()}, {d.operand()}"),
    Row("tmi", "masked_fill", lambda d: f"{d.mask()}, {d.pick('0', '-1e9', 'torch.tensor(2)', '1.5')}", weight=3),
    Row("tmi", "masked_scatter", lambda d: f"{d.mask()}, {d.tensor(d.shape)}"),
    Row("tmi", "tril triu", one_of("", "1", "-1"), MATRIX),
    Row("tm", "maximum minimum max min", Draw.other),
    Row("tm", "isnan isinf isfinite"),
    Row("T", "pow", one_of("2, x", "0.5, x")),
    Row("T", "where", lambda d: f"{d.mask()}, {d.pick('x', 'x', '1', '0.5')}, {d.operand()}", weight=8),
    Row("m", "where", lambda d: f"{d.mask()}, {d.operand()}"),
    Row("t", "complex polar", Draw.other, dtypes=FLOATS),
]

REDUCTIONS = [
    Row("tm", "sum mean amax amin any all var std", many_axes),
    Row("tm", "sum mean prod", one_of("dtype=torch.float64", "-1, dtype=torch.float16")),
    Row("tm", "prod argmax argmin logsumexp", one_axis),
    Row("tm", "max min argmax prod"),
    Row("tm", "max min", one_axis, result="{}[0]"),
    Row("tm", "max sort cummax cummin", "-1", result="{}[1]"),
    Row("tm", "sort cummax cummin", lambda d: str(d.axis()), result="{}[0]"),
    Row("tm", "median"),
    Row("tm", "median", one_axis, result="{}[0]"),
    Row("t", "isin", "torch.tensor([1, 2])", SOME, ["int64", "float32"]),
    Row("t", "var_mean std_mean", many_axes, result="{}[1]"),
    Row("tm", "var std", one_of("False", "-1, False, True", "-1, correction=0")),
    Row("tm", "norm", lambda d: f"{d.pick(1, 2, 'None')}, {many_axes(d)}".replace("keepdims", "keepdim")),
    Row("t", "linalg.norm linalg.vector_norm", lambda d: d.pick("", "dim=-1", f"2, {many_axes(d)}"), weight=2),
    Row("tm", "cumsum cumprod softmax log_softmax", lambda d: f"{d.axis()}{d.maybe('dtype=torch.float32')}"),
    Row("tm", "diff", lambda d: f"dim={d.axis()}{d.maybe('prepend=x')}"),
    Row("tm", "argsort", lambda d: str(d.axis())),
    Row("tm", "topk", lambda d: f"{d.pick(1, 2)}, {d.axis()}", result="{}[1]", weight=2),
    Row("tm", "nonzero argwhere", ranks=(1, 3, 2)),
    Row("t", "nonzero", "as_tuple=True", (1, 3, 2), result="{}[-1]"),
    Row("t", "where", ranks=(1, 3, 2), result="{}[0]"),
    Row("tf", "cosine_similarity", lambda d: f"{d.other()}, {d.axis()}"),
]

COMBINATIONS = [
    Row("tm", "matmul", fit.matrix, SOME, weight=5),
    Row("tm", "mm", lambda d: d.tensor([d.shape[1], d.extent()]), [2]),
    Row("tm", "bmm", lambda d: d.tensor([*d.shape[::2], d.extent()]), [3]),
    Row("tm", "mv", lambda d: d.tensor(d.shape[1:]), [2]),
    Row("tm", "dot outer", lambda d: d.tensor(d.shape), [1]),
    Row("tm", "addmm", fit.added_product, [2]),
    Row("tm", "baddbmm", fit.added_product, [3]),
    Row("t", "tensordot", lambda d: f"{d.tensor([*d.shape[-2:], 3])}{d.maybe('([-1], [1])', '0')}", MATRIX),
    Row("TN", "einsum", fit.einsum, weight=15),
    Row("tmi", "scatter scatter_add", partial(fit.gathering, source=True), SOME),
    Row("tmi", "scatter", lambda d: fit.gathering(d) + ", 1", SOME),
    Row("tmi", "scatter_reduce", lambda d: fit.gathering(d, source=True) + ", 'amax'", SOME),
    Row("tmi", "index_add index_copy", partial(fit.picking, source=True), SOME),
    Row("tm", "gather", fit.gathering, SOME, weight=2),
    Row("tm", "take_along_dim", lambda d: ", ".join(reversed(fit.gathering(d).split(", ", 1))), SOME),
    Row("tm", "index_select", fit.picking, SOME),
    Row("tm", "masked_select", Draw.mask, (1, 3, 2)),
    Row("tmi", "index_fill", lambda d: fit.picking(d) + ", 1", SOME),
    Row("tm", "repeat_interleave", lambda d: f"{d.positions(d.shape[-1:], 3)}, -1", SOME),
    Row("t", "cdist", lambda d: d.tensor([*d.shape[:-2], d.extent(), d.shape[-1]]), MATRIX, FLOATS),
    Row("tm", "diag diag_embed", ranks=(1, 1, 3, 2)),
    Row("tmn", "roll", fit.rolling, MATRIX, weight=3),
    Row("t", "meshgrid", lambda d: d.tensor([d.extent()]) + d.maybe("indexing='xy'"), [0, 1], result="{}[0]"),
    Row("T", "meshgrid", lambda d: f"[x, {d.tensor([d.extent()])}, x], indexing='xy'", [1], result="{}[2]"),
    Row("t", "bucketize", "torch.arange(3)"),
    Row("T", "searchsorted", "torch.arange(3), x"),
    Row("T", "cat concat concatenate", fit.joining, SOME, weight=2),
]


def spatial_rows(n: int) -> list[Row]:
    """The layers that come in one, two and three dimensions."""
    row = partial(Row, ranks=(n + 1, n + 2, n + 2, n + 2), dtypes=FLOATS, weight=3)
    return [
        row("tf", f"conv{n}d", partial(fit.convolution, spatial=n, transposed=False)),
        row("tf", f"conv_transpose{n}d", partial(fit.convolution, spatial=n, transposed=True)),
        row("f", f"max_pool{n}d avg_pool{n}d", partial(fit.pooling, spatial=n)),
        row("f", f"max_pool{n}d", "1, dilation=2, return_indices=True", result="{}[1]", weight=1),
        row("f", f"adaptive_avg_pool{n}d adaptive_max_pool{n}d", lambda d: d.numbers(n, 1, 2, 3)),
        row("f", f"dropout{n}d", one_of("", "0.1, False", "1.0", "inplace=True"), weight=1),
    ]


layer = partial(Row, dtypes=FLOATS)

LAYERS = [
    *(row for n in (1, 2, 3) for row in spatial_rows(n)),
    layer("f", "adaptive_avg_pool2d", "(None, 1)", IMAGE),
    layer("f", "linear", fit.linear, SOME, weight=5),
    layer("f", "embedding", lambda d: d.tensor([300, d.extent()], "float32"), (0, 1, 3, 2), dtypes=WHOLE[:3]),
    layer("f", "one_hot", one_of("", "30"), (0, 1, 2), dtypes=["int64"]),
    layer("f", "scaled_dot_product_attention", fit.attention, (2, 3, 5, *[4] * 9), weight=20),
    layer("f", "tanh sigmoid gelu softplus hardshrink softshrink logsigmoid softsign tanhshrink"),
    layer("f", "relu relu6 silu mish selu hardswish hardsigmoid elu celu", one_of("", "", "inplace=True")),
    layer("f", "leaky_relu hardtanh", one_of("", "0.1", "inplace=True")),
    layer("f", "gumbel_softmax", one_of("", "hard=True", "dim=0")),
    layer("T", "bernoulli", "x * 0"),
    layer("m", "mul", "0", result="{}.bernoulli()"),
    layer("f", "threshold", "1, 0"),
    layer("tf", "relu_"),
    layer("tf", "prelu", lambda d: d.tensor(d.pick([1], d.shape[1:2]))),
    layer("f", "glu softmax log_softmax softmin normalize", lambda d: f"dim={d.axis()}", weight=2),
    layer("f", "dropout", one_of("", "0.1", "0.0", "1.0", "0.1, False", "inplace=True"), weight=4),
    layer("tf", "layer_norm rms_norm", fit.last_axes, MATRIX, weight=3),
    layer("tf", "group_norm", lambda d: f"{d.pick(1, 2)}, {fit.channel_parameters(d, 2)}", MATRIX, weight=3),
    layer("f", "batch_norm instance_norm", lambda d: fit.channel_parameters(d, 4) + d.maybe("True"), MATRIX, weight=5),
    layer("f", "interpolate", fit.resizing, (3, 5, 4, 4), weight=12),
    layer("f", "grid_sample", lambda d: d.tensor([d.shape[0], *[2] * (d.rank - 2), d.rank - 2]), (5, 4)),
    layer("f", "unfold", lambda d: d.numbers(2, 1, 2) + d.maybe("padding=1", "stride=2", "2"), IMAGE),
    layer("f", "fold", fit.folding, (2, 3)),
    layer("f", "mse_loss l1_loss smooth_l1_loss binary_cross_entropy_with_logits", lambda d: d.tensor(d.shape)),
    layer("f", "cross_entropy nll_loss", fit.classes, MATRIX),
    Row("f", "pad", fit.padding, MATRIX, weight=12),
    Row("T", "nn.functional.pad", lambda d: f"x[:0], ({d.pick(1, 2)}, {d.pick(0, 1)}), value=1", [1]),
    Row("tf", "pixel_shuffle", fit.shuffling, (3, 5, 4, 4), weight=2),
    Row("tf", "pixel_unshuffle", one_of("1", "2"), (3, 5, 4, 4), weight=2),
]

NUMPY = [
    Row("n", "add subtract multiply divide power maximum minimum floor_divide remainder mod", Draw.operand),
    Row("n", "equal not_equal less less_equal greater greater_equal", Draw.operand),
    Row("n", "negative abs absolute sign round floor ceil trunc exp expm1 log log2 log10 log1p sqrt"),
    Row("n", "sin cos tan sinh cosh tanh logical_not isnan isinf isfinite"),
    Row("n", "logical_and logical_or logical_xor", Draw.other),
    Row("N", "where", lambda d: f"{d.mask()}, {d.pick('x', 'x', '1', '0.5')}, {d.operand()}", weight=3),
    Row("na", "clip", bounds),
    Row("na", "sum mean max min any all var std", many_axes),
    Row("n", "amax amin", many_axes),
    Row("na", "argmax argmin", one_axis),
    Row("n", "sort", lambda d: str(d.axis())),
    Row("na", "argsort cumsum cumprod", lambda d: d.pick("", str(d.axis()), str(d.axis())), weight=2),
    Row("n", "diff", lambda d: f"axis={d.axis()}", weight=2),
    Row("na", "take", positions, weight=4),
    Row("n", "diag", ranks=(1,)),
    Row("n", "delete", positions, weight=4),
    Row("n", "append", lambda d: d.tensor(d.shape) + d.maybe(str(d.axis()))),
    Row("na", "nonzero", ranks=(1, 3, 2), result="{}[-1]"),
    Row("n", "where", ranks=(1, 3, 2), result="{}[-1]"),
    Row("n", "argwhere", ranks=(1, 3, 2)),
    Row("n", "tensordot", lambda d: d.tensor([*d.shape[-2:], 3]), MATRIX),
    Row("n", "matmul", fit.matrix, (1, 3, 2)),
    Row("na", "dot", fit.matrix, SOME),
    Row("n", "outer", Draw.other, (1, 2)),
    Row("n", "pad", one_of("1", "(0, 2), 'edge'", "[(1, 0)], constant_values=1", "1, 'wrap'"), weight=3),
]

EXACT = ["float32", "float32", "float64", "complex64", "int64"]
matrices = partial(Row, ranks=(4, 3, 2), dtypes=EXACT, weight=2)
signals = partial(Row, ranks=SOME, dtypes=EXACT, weight=3)

# The values that a decomposition needs are given to it by positive_definite.
MATRICES = [
    matrices("TN", "linalg.inv linalg.cholesky linalg.det linalg.eigvalsh", fit.positive_definite),
    matrices("T", "inverse det", fit.positive_definite),
    matrices("TN", "linalg.solve", fit.system),
    matrices("tn", "linalg.pinv linalg.svdvals"),
    *(matrices("TN", "linalg.eigh", fit.positive_definite, result=f"{{}}[{k}]") for k in range(2)),
    *(matrices("T", "linalg.eig", fit.positive_definite, result=f"{{}}[{k}]") for k in range(2)),
    *(matrices("tn", "linalg.qr", one_of("", "mode='complete'"), result="{}." + name) for name in "QR"),
    *(matrices("tn", "linalg.svd", one_of("", "False"), result="{}." + name) for name in ("U", "S", "Vh")),
    *(matrices("t", "svd", one_of("", "False"), result="{}." + name) for name in "USV"),
]

SIGNALS = [
    signals("tn", "fft.fft fft.ifft fft.rfft fft.irfft", lambda d: f"{d.pick(None, None, 3, 6)}, {d.axis()}"),
    signals("tn", "fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2", one_of("", "(3, 4)", "None, (1, 0)"), ranks=MATRIX),
    signals("tn", "fft.fftn fft.ifftn fft.rfftn fft.irfftn", lambda d: d.pick("", f"None, {d.axes()}")),
    signals("tn", "fft.fftshift fft.ifftshift", lambda d: d.pick("", str(d.axes()))),
    signals("t", "stft", fit.framing, ranks=(1, 2), dtypes=FLOATS),
    Row("tn", "abs angle", dtypes=["complex64"], weight=2),
    Row("mi", "abs", dtypes=["float32", "complex64"]),
]

basic = partial(Row, ranks=[2], dtypes=["float32"], weight=0)

# Views and constructors are drawn at length by programs.py. These rows leave none of their names out.
BASICS = [
    Row("tm", "is_floating_point is_complex numel", result=NUMBER),
    Row("t", "is_tensor", result=NUMBER),
    Row("T", "finfo", "x.dtype", dtypes=FLOATS, result="torch.tensor([{0}.min, {0}.eps, {0}.tiny], dtype=x.dtype)"),
    Row("T", "iinfo", "x.dtype", dtypes=WHOLE, result="torch.tensor([{0}.min, {0}.max])"),
    Row("T", "get_default_dtype", result="x.to({})"),
    Row("T", "promote_types", "x.dtype, torch.float16", result="x.to({})"),
    Row("t", "randint_like", "2"),
    Row("T", "randperm", "3"),
    Row("m", "new_tensor", one_of("[1, 0]", "x")),
    Row("t", "empty_like", result="{}.zero_()"),
    basic("i", "bernoulli normal uniform zero requires_grad t squeeze"),
    basic("i", "fill copy unsqueeze", "1"),
    basic("i", "transpose", "0, 1"),
    basic("tmi", "as_strided", "(2,), (1,)"),
    basic("t", "as_strided_", "(2,), (1,)"),
    basic("p", "H T mH mT data real"),
    basic("q", "T mT real imag"),
    basic("tm", "adjoint clone conj detach diagonal flatten fliplr flipud ravel rot90 squeeze t"),
    basic("tn", "atleast_1d atleast_2d atleast_3d from_dlpack real ones_like zeros_like linalg.diagonal"),
    basic("t", "as_tensor tensor rand_like randn_like"),
    basic("m", "bfloat16 bool byte cdouble cfloat char contiguous cpu double float half int long short numpy"),
    basic("m", "to type", "torch.int32"),
    basic("m", "type_as view_as reshape_as expand_as", "x"),
    basic("m", "expand", "2, -1, -1"),
    basic("m", "permute", "1, 0"),
    basic("t", "permute", "(1, 0)"),
    basic("m", "view", "-1"),
    basic("m", "unfold", "0, 1, 1"),
    basic("m", "new_empty new_ones new_zeros repeat", "2, 3"),
    basic("m", "new_full", "(2,), 1"),
    basic("m", "new_empty_strided", "(2,), (3,)"),
    basic("tmn", "swapaxes moveaxis", "0, 1"),
    basic("tm", "swapdims transpose movedim select", "1, 0"),
    basic("tm", "narrow", "0, 0, 1"),
    basic("tm", "unflatten", "0, (1, -1)"),
    basic("tm", "unsqueeze repeat_interleave", "1"),
    basic("tmn", "flip reshape tile", lambda d: d.pick("(-1,)", "(1,)")),
    basic("tmn", "broadcast_to", lambda d: str((2, *d.shape))),
    basic("tmn", "split vsplit hsplit dsplit", "1", ranks=[3], result="{}[0]"),
    basic("tm", "chunk tensor_split unbind", "1", result="{}[0]"),
    basic("tm", "split_with_sizes", lambda d: str(d.shape[:1]), result="{}[0]"),
    basic("t", "broadcast_tensors", Draw.other, result="{}[1]"),
    basic("tn", "full_like", "2"),
    basic("TN", "stack vstack hstack", "[x, x]"),
    basic("TN", "empty zeros ones", "(2, 3)"),
    basic("TN", "full", "(2, 3), 1"),
    basic("TN", "eye linspace", one_of("3", "0, 1, 3")),
    basic("N", "linspace", "0, 1, 4, endpoint=False"),
    basic("TN", "broadcast_shapes", "x.shape, (2, 1, 1)", result="x.reshape({}[1:])"),
    basic("T", "rand randn Tensor FloatTensor LongTensor", "2, 3"),
    basic("T", "normal", "0, 1, (2, 3)"),
    Row("t", "normal", "1", dtypes=["float32", "float64"], result="{} + 0"),
    basic("T", "hann_window hamming_window blackman_window kaiser_window", "4"),
    basic("m", "clone", result="{}.detach_()"),
    basic("T", "randint", "3, (2,)"),
    basic("T", "empty_strided empty_permuted", "(2, 3), (1, 0)"),
    basic("T", "from_numpy", "np.ones((2, 3)).T"),
    basic("T", "imag view_as_real", "x.cfloat()"),
    basic("T", "view_as_complex", "torch.ones(3, 2)"),
    basic("m", "cfloat", result="{}.imag"),
    basic("T", "Size", "[2, 3]", result=NUMBER),
    basic("T", "device", "'cpu'", result="x.to({}).to(x.device, x.dtype)"),
    basic("T", "manual_seed", "0", result="({}, x)[1]"),
    basic("m", "dim ndimension nelement element_size is_contiguous size stride storage_offset tolist", result=NUMBER),
    basic("m", "item", ranks=[0], result=NUMBER),
    basic("m", "storage untyped_storage", result="torch.tensor(x.data_ptr() - {}.data_ptr())"),
    basic("p", "shape ndim itemsize nbytes is_cuda requires_grad", result=NUMBER),
    basic("n", "array asanyarray asarray ascontiguousarray asfortranarray copy diag empty_like fliplr flipud"),
    basic("n", "matrix_transpose permute_dims require rot90 imag"),
    basic("na", "diagonal ravel squeeze transpose copy"),
    basic("a", "flatten view"),
    basic("a", "reshape", "-1"),
    basic("a", "swapaxes", "0, 1"),
    basic("na", "astype", "np.int32"),
    basic("na", "repeat", "2"),
    basic("n", "expand_dims rollaxis", "1"),
    basic("n", "array_split", "2", result="{}[0]"),
    basic("n", "unstack", result="{}[0]"),
    basic("n", "broadcast_arrays", Draw.other, result="{}[1]"),
    basic("N", "concat concatenate", "[x, x]"),
    basic("N", "identity ndarray", "3"),
    basic("n", "float32 uint8"),
    basic("N", "float32", "[[1, 2], [3, 4]]"),
    basic("N", "frombuffer", "np.ones(3)"),
    basic("N", "memmap", lambda d: f"'/dev/zero', 'f4', {d.pick('r', 'c')!r}, 8, (2, 3), {d.pick('C', 'F')!r}"),
    basic("N", "zeros", "3, 'u1, f4'", result="{}['f1']"),
    basic("N", "dtype", "'i4'", result="x.astype({}).astype(x.dtype, copy=False)"),
    basic("N", "prod", "x.shape", result="np.zeros({}, device=x.device)"),
    basic("n", "copyto", "1", result="({}, x)[1]"),
    basic("a", "fill setflags", "0", result="({}, x)[1]"),
    basic("n", "shares_memory may_share_memory", "x[1:]", result=NUMPY_NUMBER),
    basic("n", "shape", result=NUMPY_NUMBER),
    basic("a", "tolist", result=NUMPY_NUMBER),
    basic("a", "item", ranks=[0], result=NUMPY_NUMBER),
    basic("q", "shape strides size ndim itemsize nbytes flags.c_contiguous", result=NUMPY_NUMBER),
    basic("a", "view", result="{}.base", ranks=[1]),
]

# In-place writes that autograd records.
WRITES = [
    layer("i", "add copy", lambda d: f"{d.tensor(d.shape)} * torch.ones((), requires_grad=True)", weight=2),
    layer("m", "chunk", "2, -1", ranks=SOME, result="{}[0].mul_(2)", weight=2),
    layer("m", "transpose", "0, -1", ranks=SOME, result="{}[1:].relu_()", weight=2),
]

CLASSES = [Row("M", names, arguments, ranks, ["float32"], result) for names, arguments, ranks, result in MODULES]

ROWS = WRITES + CLASSES + POINTWISE + REDUCTIONS + COMBINATIONS + LAYERS + NUMPY + MATRICES + SIGNALS + BASICS
