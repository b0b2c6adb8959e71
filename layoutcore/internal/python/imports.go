package python

import (
	"slices"
	"strings"
	"unicode"
)

// importedSource is the hidden code for what model code imports: parts of the standard library, and PyTorch's utilities.
const importedSource = `
def second(one, value): return value
def never(*values, **keywords): return False
def always(): return True
def mul(a, b): return a * b
def add(a, b): return a + b
def product(*lists, repeat=1): return fold(lambda rows, items: [(*row, item) for row in rows for item in items], lists * repeat, [()])
def chain(*lists): return [item for items in lists for item in items]
def repeated(item, times): return [item] * times
def pairwise(items): return zip(items, list(items)[1:])
def accumulate(items, func=None, initial=None):
    totals = [] if initial is None else [initial]
    for item in items: totals.append((func or add)(totals[-1], item) if totals else item)
    return totals
def factorial(n): return fold(mul, range(1, n + 1), 1)
def comb(n, k): return fold(lambda ways, i: ways * (n - i) // (i + 1), range(k), 1)
def lcm(*numbers): return fold(lambda a, b: a * b // math.gcd(a, b), numbers, 1)
def isclose(a, b, rel_tol=1e-9, abs_tol=0.0): return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
def OrderedDict(pairs=(), **keywords): return dict(pairs, **keywords)
class partial:
    def __init__(self, func, *args, **keywords):
        if not __unsettled__(func) and isinstance(func, partial): func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords
    def __call__(self, *more, **others): return self.func(*self.args, *more, **{**self.keywords, **others})
class SimpleNamespace:
    def __init__(self, **keywords):
        for name, value in keywords.items(): setattr(self, name, value)
class Enum:
    def __new__(cls, value): return value
class NamedTuple:
    def __iter__(self): return [getattr(self, name) for name in type(self).__annotations__]
    def __len__(self): return len(list(self))
    def __getitem__(self, at): return tuple(self)[at]
def namedtuple(typename, field_names):
    names = field_names.replace(',', ' ').split() if isinstance(field_names, str) else field_names
    class Record(NamedTuple):
        __annotations__ = names
        def __init__(self, *values, **keywords):
            for name, value in zip(names, values) + keywords.items(): setattr(self, name, value)
    return Record
def field(default=None, default_factory=None, **keywords): return default_factory() if default_factory else default
def rebuilt(value, each):
    if isinstance(value, dict): return {key: each(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)): return type(value)([each(item) for item in value])
    if not hasattr(value, '__dict__'): return value
    made = __new__(type(value))
    for name, item in vars(value).items(): setattr(made, name, each(item))
    return made
def shallowcopy(value): return value.detach() if isinstance(value, torch.Tensor) else np.array(value) if isinstance(value, np.ndarray) else rebuilt(value, first)
def deepcopy(value):
    if isinstance(value, torch.Tensor): return torch.empty_strided(value.shape, value.stride(), dtype=value.dtype, device=value.device, requires_grad=value.requires_grad)
    return np.array(value) if isinstance(value, np.ndarray) else rebuilt(value, deepcopy)
def replace(value, **changes): return type(value)(**{**vars(value), **changes})
class Logger:
    debug = info = warn = warning = warning_once = error = ignore

def checkpoint(function, *values, use_reentrant=None, **keywords): return function(*values, **keywords)
def check(condition, message=None): assert condition
def fans(tensor): return tensor.numel() // tensor.shape[0], tensor.numel() // tensor.shape[1]
def autocast(device_type=None, dtype=None, enabled=True, cache_enabled=None):
    if enabled: automatic_casting()
class Function:
    save_for_backward = mark_non_differentiable = mark_dirty = ignore
    @classmethod
    def apply(cls, *values): return cls.forward(*values) if hasattr(cls, 'setup_context') else cls.forward(Function(), *values)
`

// importedHelpers gives the dotted paths that each hidden name answers to. A * stands for any name that ends in an underscore.
var importedHelpers = map[string]string{
	"partial": "functools.partial", "fold": "functools.reduce", "mul": "operator.mul", "add": "operator.add",
	"product": "itertools.product", "chain": "itertools.chain", "repeated": "itertools.repeat",
	"pairwise": "itertools.pairwise", "accumulate": "itertools.accumulate",
	"factorial": "math.factorial", "comb": "math.comb", "lcm": "math.lcm", "isclose": "math.isclose",
	"OrderedDict": "collections.OrderedDict", "SimpleNamespace": "types.SimpleNamespace argparse.Namespace",
	"Enum": "enum.Enum enum.IntEnum enum.StrEnum", "NamedTuple": "typing.NamedTuple", "namedtuple": "collections.namedtuple",
	"field": "dataclasses.field", "replace": "dataclasses.replace", "shallowcopy": "copy.copy", "deepcopy": "copy.deepcopy",
	"column_stack": "numpy.column_stack", "dstack": "numpy.dstack", "append": "numpy.append", "columns": "numpy.c_",
	"meshgrid": "numpy.meshgrid", "mgrid": "numpy.mgrid",
	"Logger": "logging.getLogger", "second": "torch.jit.annotate typing.cast",
	"ignore": "warnings.warn logging.debug logging.info logging.warning logging.warning_once contextlib.nullcontext",
	"always": "torch.distributed.is_available",
	"never": "torch.jit.is_scripting torch.jit.is_tracing torch.compiler.is_compiling torch.compiler.is_exporting " +
		"torch.distributed.is_initialized torch.onnx.is_in_onnx_export torch.is_autocast_enabled torch.is_autocast_cpu_enabled " +
		"torch.overrides.has_torch_function torch.overrides.has_torch_function_variadic",
	// These change only values, or only how the code is run.
	"first": "torch.compile torch.jit.script torch.nn.Buffer torch.nn.init.* torch.nn.utils.weight_norm torch.nn.utils.parametrizations.weight_norm",
	"check": "torch._assert torch._check", "checkpoint": "torch.utils.checkpoint.checkpoint",
	"autocast": "torch.autocast torch.amp.autocast", "Function": "torch.autograd.Function",
	"fans":      "torch.nn.init._calculate_fan_in_and_fan_out",
	"to_2tuple": "torch.nn.modules.utils._pair", "to_3tuple": "torch.nn.modules.utils._triple",
	"Rearrange": "einops.layers.torch.Rearrange", "Reduce": "einops.layers.torch.Reduce",
}

var helpersByPath = func() map[string]string {
	byPath := map[string]string{}
	for name, paths := range importedHelpers {
		for path := range strings.FieldsSeq(paths) {
			byPath[path] = name
		}
	}
	return byPath
}()

// helperAt returns the hidden definition or the viewless function that a dotted path names, or nil.
func (s *Interpreter) helperAt(path string) value {
	owner, name := path[:max(strings.LastIndexByte(path, '.'), 0)], path[strings.LastIndexByte(path, '.')+1:]
	switch {
	case name == "":
	case viewless[owner].library != "":
		return viewlessMember(owner, name)
	case helpersByPath[path] != "":
		return s.hiddenName(helpersByPath[path])
	case helpersByPath[owner+".*"] != "" && strings.HasSuffix(name, "_"):
		return s.hiddenName(helpersByPath[owner+".*"])
	case (owner == "torch.nn" || strings.HasPrefix(owner, "torch.nn.modules")) && unicode.IsUpper(rune(name[0])):
		return s.hiddenName(name)
	case strings.HasPrefix(name, "to_") && slices.Contains(globalHelpers, name):
		return s.hiddenName(name)
	}
	return nil
}
