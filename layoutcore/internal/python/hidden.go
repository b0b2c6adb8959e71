package python

import (
	"strings"
	"sync"

	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
)

// Much of Python and of torch.nn is simplest to say in Python. That code is hidden: a
// step in it is shown at the user's own call. Each definition runs when it is first needed.

// pythonHelpers are the builtins that only arrange values, and the helpers that model code takes for granted.
const pythonHelpers = `
def ignore(*values, **keywords): pass
def first(value, *others, **keywords): return value
def enumerate(items, start=0):
    items = list(items)
    return zip(range(start, start + len(items)), items)
def map(function, *lists): return [function(*row) for row in zip(*lists)]
def filter(function, items): return [item for item in items if (function(item) if function else item)]
def any(items): return len(filter(None, items)) > 0
def all(items): return not any([not item for item in items])
def fold(function, items, *start):
    result, *rest = [*start, *items]
    for item in rest: result = function(result, item)
    return result
def sum(items, start=0): return fold(lambda a, b: a + b, items, start)
def extreme(better, values, key, default):
    values = list(values[0]) if len(values) == 1 else values
    key = key or first
    return fold(lambda a, b: b if better(key(b), key(a)) else a, values) if values else default
def min(*values, key=None, default=None): return extreme(lambda a, b: a < b, values, key, default)
def max(*values, key=None, default=None): return extreme(lambda a, b: a > b, values, key, default)
def sorted(items, key=None, reverse=False):
    key, result = key or first, []
    for item in items:
        result.insert(len([1 for other in result if not (key(item) > key(other) if reverse else key(item) < key(other))]), item)
    return result
def abs(value): return value.abs() if isinstance(value, torch.Tensor) else np.abs(value) if isinstance(value, np.ndarray) else max(value, -value)
def pow(base, exponent): return base ** exponent
def divmod(a, b): return a // b, a % b
def iter(items): return list(items)
def next(items, *default): return items.pop(0) if items else default[0]
def set(items=()):
    result = []
    for item in items:
        if item not in result: result.append(item)
    return result
def frozenset(items=()): return set(items)
def dict(pairs=(), **keywords):
    return {**(pairs if isinstance(pairs, dict) else {key: value for key, value in pairs}), **keywords}
def dict_items(self): return zip(self.keys(), self.values())
def dict_copy(self): return dict(self)
def dict_update(self, pairs=(), **keywords):
    for key, value in dict(pairs, **keywords).items(): self[key] = value
def dict_setdefault(self, key, value=None):
    self[key] = self.get(key, value)
    return self[key]
def list_copy(self): return list(self)
def list_count(self, item): return len([1 for other in self if other == item])
def list_remove(self, item): self.pop(self.index(item))
def list_sort(self, key=None, reverse=False): self[:] = sorted(self, key, reverse)
def to_ntuple(count): return lambda value: tuple(value) if isinstance(value, (tuple, list)) else (value,) * count
def to_1tuple(value): return to_ntuple(1)(value)
def to_2tuple(value): return to_ntuple(2)(value)
def to_3tuple(value): return to_ntuple(3)(value)
def to_4tuple(value): return to_ntuple(4)(value)
`

// hiddenBuiltins are for the hidden code alone.
var hiddenBuiltins = map[string]*builtin{
	"__unsettled__": {fn, "(of)", func(c *call) any { return isUnsettled(c.arg("of").value) }},
	"__bounds__":    {fn, "(of)", boundsOf},
	// __new__ makes an instance without running its constructor.
	"__new__": {fn, "(of)", func(c *call) any {
		if of, ok := c.arg("of").value.(*class); ok {
			return &instance{class: of, attributes: newScope(nil)}
		}
		return opaque{}
	}},
}

// globalHelpers need no import.
var globalHelpers = strings.Fields(`enumerate map filter any all sum min max sorted abs pow divmod iter next set frozenset dict
	OrderedDict SimpleNamespace partial to_ntuple to_1tuple to_2tuple to_3tuple to_4tuple Rearrange`)

var hiddenSource = sync.OnceValue(func() *Source {
	return &Source{Text: pythonHelpers + importedSource + numpySource + layerSource(), hidden: true}
})

var hiddenDefinitions = sync.OnceValue(func() map[string]syntax.Statement {
	program, err := syntax.Parse(hiddenSource().Text)
	if err != nil {
		panic("the hidden code does not parse: " + err.Error())
	}
	byName := map[string]syntax.Statement{}
	for _, statement := range program {
		switch n := statement.(type) {
		case *syntax.Function:
			byName[n.Name] = n
		case *syntax.Class:
			byName[n.Name] = n
		case *syntax.Assign:
			byName[n.Targets[0].(*syntax.Name).Text] = n
		}
	}
	return byName
})

// hiddenName returns a definition of the hidden code, or nil if there is none.
func (s *Interpreter) hiddenName(name string) value {
	if definition := hiddenDefinitions()[name]; definition != nil && s.hidden.values[name] == nil {
		outer, site := s.frame, s.site
		s.caller, s.callSite = s.written(s.site.span)
		s.source, s.scope = hiddenSource(), s.hidden
		s.execute(definition)
		s.frame, s.site = outer, site
	}
	return s.hidden.values[name]
}
