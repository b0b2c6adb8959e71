package script

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore/internal/python"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// knownCalls are not followed, but surprise people in a known way. A packed copy is no cure for most.
var knownCalls = []struct {
	// callees are whole names, or methods that start with a dot.
	callees []string
	applies func(handed *python.State) bool
	// rule follows the call's place.
	rule string
}{
	{
		callees: []string{".tobytes", ".tostring", ".tofile"}, applies: isPermutedArray,
		rule: "writes the elements row by row, in C order of their indices, whatever their order in memory. For column-major bytes, write `x.T`.",
	},
	{
		callees: []string{".item", ".itemset"}, applies: isPermutedArray,
		rule: "counts a flat index row by row, in C order of the indices, whatever the order in memory. `x.ravel(order=\"K\")` follows the memory.",
	},
	{
		callees: []string{".nditer"}, applies: isPermutedArray,
		rule: "visits the elements in the order of their memory, which here is not row by row. `order=\"C\"` makes it follow the indices.",
	},
	{
		callees: []string{"random.shuffle"}, applies: hasViewsForItems,
		rule: "may repeat some rows and lose others. Python's `shuffle` swaps items, and these are views, so one overwrites the other. Index with a permutation instead.",
	},
	{
		callees: []string{".resize_", ".resize_as_"}, applies: func(*python.State) bool { return true },
		rule: "lays a new shape over the storage in C order, whatever the strides were, and may grow that storage, which its views share. Use `reshape`, or resize `x.clone()`.",
	},
	{
		callees: []string{"torch.save", "pickle.dump", "pickle.dumps"}, applies: isPartOfStorage,
		rule: "saves the whole storage that this view lies in, and not only its elements. Save `x.clone()`.",
	},
}

func isPermutedArray(t *python.State) bool {
	return t.Library == tensor.NumPy && t.Layout.Dense() && !t.Layout.CContiguous()
}

func hasViewsForItems(t *python.State) bool { return t.Layout.Rank() > 1 || t.Library == tensor.Torch }

func isPartOfStorage(t *python.State) bool {
	bytes, fits := t.Layout.Bytes()
	return t.Library == tensor.Torch && fits && t.Buffer != nil && bytes < *t.Buffer
}

// knownCall states the rule of the first such call that it applies to, in a script that has no error to explain, or is "".
func (s *Script) knownCall() string {
	for _, step := range s.run.Steps {
		if !step.HandsOver || !s.owns(step.Input) || s.paste.Refusal != nil {
			continue
		}
		callee := calleeOf(step.Code)
		if callee == "random.shuffle" && s.mentions("numpy import") { // That may be NumPy's, which is safe.
			continue
		}
		isCalled := func(name string) bool { return callee == name || name[0] == '.' && strings.HasSuffix(callee, name) }
		for _, known := range knownCalls {
			if slices.ContainsFunc(known.callees, isCalled) && known.applies(step.Input) {
				return step.Place() + " " + known.rule
			}
		}
	}
	return ""
}
