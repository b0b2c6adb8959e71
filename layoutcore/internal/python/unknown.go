package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore/internal/python/syntax"
	"github.com/stridescope/stridescope/layoutcore/internal/suggest"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// unknown is what a name, an attribute or a call stands for when the code does not define it.
// It becomes a number or a tensor when it is first used as one.
type unknown struct {
	s *Interpreter
	// path is how the code spells it: B, self.heads, self.qkv().
	path string
	// source and at are where it was first written.
	source *Source
	at     span
	// owner is the unknown whose attribute it is.
	owner *unknown
	// foreign is its dotted path in a library that is not modelled, such as cv2.circle.
	foreign string
	// like is the tensor that was handed to the call whose result it is.
	like *object
	// mayRearrange is set if the call took several tensors, gave several or is named for moving axes, so that its axes need not be those of like.
	mayRearrange bool
	// ordered is what a call that is named like a constructor asked for, or nil.
	ordered *order
	// body is the Python of a function that Numba compiles, if that is worth following.
	body *closure
	// declared is tensor or number, if an annotation says so.
	declared string

	parts    map[string]value
	asNumber *size
	asTensor *object
}

func (s *Interpreter) newUnknown(at span, path string) *unknown {
	u := &unknown{s: s, path: shortened(path)}
	u.source, u.at = s.written(at)
	if _, given := s.StandIns.Given[path]; given {
		u.number()
	}
	return u
}

// shortened keeps the two ends of a long path, or a long chain of calls would cost the square of its length.
func shortened(path string) string {
	const kept = 60
	if len(path) <= 3*kept {
		return path
	}
	return strings.ToValidUTF8(path[:kept]+"…"+path[len(path)-kept:], "")
}

// unknownNumber is what item gives for a tensor whose values are not known.
func (s *Interpreter) unknownNumber(at span) *unknown {
	source, written := s.written(at)
	u := s.newUnknown(at, "item"+strconv.Itoa(source.line(written.Start)))
	u.declared = "number"
	return u
}

// settled returns the tensor that an unknown has become. Any other value stays as it is.
func settled(v value) value {
	if u, ok := v.(*unknown); ok && u.asTensor != nil {
		return u.asTensor
	}
	return v
}

// isUnsettled reports whether nothing is known of a value yet.
func isUnsettled(v value) bool {
	u, ok := v.(*unknown)
	return ok && u.asNumber == nil && u.asTensor == nil || v == opaque{}
}

func (u *unknown) lastName() string {
	name := strings.TrimRight(u.path, "()[]0123456789-#")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// part returns an attribute or an item, which is the same each time.
func (u *unknown) part(at span, spelling string) value {
	if u.parts[spelling] == nil {
		part := u.s.newUnknown(at, u.path+spelling)
		part.like, part.mayRearrange = u.like, true
		if spelling[0] == '.' {
			part.owner = u
		} else if u.isSetting() {
			part.declared = "number"
		}
		if u.foreign != "" {
			part.foreign = shortened(u.foreign + spelling)
		}
		u.setPart(spelling, part)
	}
	return settled(u.parts[spelling])
}

func (u *unknown) setPart(spelling string, v value) {
	if u.parts == nil {
		u.parts = map[string]value{}
	}
	u.parts[spelling] = v
}

func (u *unknown) items(count int64) []value {
	u.s.spend(max(count, 0))
	items := make([]value, max(count, 0))
	for i := range items {
		items[i] = u.part(u.s.site.span, "["+strconv.Itoa(i)+"]")
	}
	return items
}

// Where its use does not show what an unknown is, its name mostly does.
var (
	holders     = strings.Fields("self cls config cfg args opt opts kwargs model module ctx lib ops utils linalg blas lapack")
	tensorNames = strings.Fields("x y z q k v a u t xs img im arr out inp tensor array data cos sin residual shortcut identity")
	tensorWords = strings.Fields("state input output mask weight bias emb embed query key value attn score logit feat feature image frame latent token pos gamma beta")
	indexWords  = strings.Fields("id idx index indices label target")
	// movingWords name a call that moves or regroups axes.
	movingWords = strings.Fields("transpose permute rearrange reshape shape view split merge combine separate head partition reverse flatten unflatten fold unfold patchify unpatchify")
	sizeWords   = strings.Fields("size shape dim dims num n len length stride heads head channels ratio scale scaling factor eps count width height rate prob")
)

func (u *unknown) nameHas(words []string) bool {
	for word := range strings.SplitSeq(strings.ToLower(u.lastName()), "_") {
		if slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s")) {
			return true
		}
	}
	return false
}

// namesShape reports whether it is likelier a tuple of sizes than one size.
func (u *unknown) namesShape() bool {
	return u.nameHas([]string{"shape", "dims", "sizes", "perm", "order", "axes"})
}

// mayBeTensor is false for a module, and for an object that holds settings or layers.
func (u *unknown) mayBeTensor() bool {
	return u.foreign == "" && !slices.Contains(holders, u.lastName()) && !u.isSetting()
}

// isFramesArray reports whether it is all the values of what is named as pandas's frames are.
func (u *unknown) isFramesArray() bool {
	return slices.Contains([]string{"df.values", "df.to_numpy()"}, u.path)
}

func (u *unknown) isSetting() bool {
	return u.owner != nil && u.owner.nameHas([]string{"config", "cfg"})
}

// isTensor guesses, where a number would do as well.
func (u *unknown) isTensor() bool {
	if chosen, ok := u.s.StandIns.tensors[u.path]; ok {
		return chosen
	}
	u.s.meet(standIn{key: u.path, kind: undecided})
	switch {
	case u.asTensor != nil:
		return true
	case u.asNumber != nil || !u.mayBeTensor():
		return false
	case u.declared != "":
		return u.declared == "tensor"
	case u.nameHas(sizeWords):
		return false
	}
	return u.like != nil || u.ordered != nil || slices.Contains(tensorNames, u.lastName()) || u.nameHas(tensorWords) || u.nameHas([]string{"ids", "indices", "labels"})
}

// likeliest settles the unknown as a tensor or as a number.
func (u *unknown) likeliest() value {
	if u.isTensor() {
		return u.tensor("")
	}
	return u.number()
}

// asIndex is likeliest, between the brackets of an index. There k is a counter, and not the keys of attention.
func (u *unknown) asIndex() value {
	if u.path == "k" && u.asTensor == nil {
		return u.number()
	}
	return u.likeliest()
}

func (u *unknown) number() *size {
	if u.asNumber == nil {
		u.asNumber = u.s.standInNumber(u.path, u.s.small(u.path))
	}
	return u.asNumber
}

// tensor settles the unknown as a tensor of the library, or of the code's own if that is "".
func (u *unknown) tensor(library tensor.Library) *object { return u.tensorShaped(library, nil) }

// tensorShaped is tensor, with the sizes that its use suggests.
func (u *unknown) tensorShaped(library tensor.Library, sizes []*size) *object {
	s := u.s
	switch {
	case u.asTensor != nil:
	case s.given != nil && u.like == nil && u.source.AnyName:
		u.asTensor, s.given = s.given, nil
		u.asTensor.name = u.path
		if u.path != "x" {
			s.globals.set("x", nil) // If the code has an x too, that is another tensor.
			s.note("The code does not define " + prose.Quote(u.path) + ", so that is taken to be the layout given.")
		}
	case s.given != nil && u.like == nil:
		at := s.site.span
		if u.source == s.source {
			at = u.at
		}
		at.Fail("Unknown name "+prose.Quote(u.path)+".", "The layout is named x here.")
	default:
		s.hintAtSlip(u)
		u.asTensor = s.standInTensor(u, library, sizes)
	}
	return u.asTensor
}

// standInData settles what is handed to a function such as asarray, which takes numbers too.
func (c *call) standInData(u *unknown) value {
	switch {
	case c.name == "from_numpy" && u.mayBeTensor():
		return u.tensor(tensor.NumPy)
	case u.nameHas(sizeWords) || !u.mayBeTensor():
		return u.number()
	}
	return u.tensor(c.library)
}

// hintAtSlip notes a defined name that an undefined one may be a slip for.
func (s *Interpreter) hintAtSlip(u *unknown) {
	const shortest, mostNames = 4, 200
	if defined := s.scope.names(); len(u.path) >= shortest && len(defined) <= mostNames && s.function == nil && !s.untraced && !strings.HasSuffix(u.path, ")") {
		if nearest := suggest.Nearest(u.path, defined); nearest != "" && nearest != u.path {
			s.note("The code does not define " + prose.Quote(u.path) + ". Did you mean " + nearest + "?")
		}
	}
}

func (s *Interpreter) unknownAttribute(at span, u *unknown, n *syntax.Attribute) value {
	holdsData := n.Name == "data" && s.StandIns.Library == tensor.NumPy && s.given == nil // Far more often a container's array than an array's buffer.
	if u.parts["."+n.Name] == nil && u.mayBeTensor() && u.asNumber == nil && isTensorProperty(n.Name) && !holdsData {
		return s.attribute(at, u.tensor(""), n)
	}
	return u.part(at, "."+n.Name)
}

func isTensorMethod(name string) bool {
	known, _ := memberNamed(name)
	return known && name != "get"
}

func isTensorProperty(name string) bool {
	return slices.ContainsFunc([]string{".numpy", ".torch"}, func(owner string) bool {
		return members()[owner][name] != nil && members()[owner][name].form&property != 0
	})
}

func (s *Interpreter) unknownItem(at span, u *unknown, n *syntax.Index, subscript value) value {
	key, isKey := subscript.(string)
	_, isPosition := plainKnown(subscript).(int64)
	takesGiven := s.given != nil && u.like == nil && u.mayBeTensor() && !u.nameHas(sizeWords)
	switch {
	case isKey:
		return u.part(at, "."+key)
	case u.foreign != "": // a kernel's grid, or a generic type
		return u
	case hasLabels(subscript):
		return u.part(at, "[]")
	case isPosition && !takesGiven && (u.like != nil || !u.isTensor()):
		position, _ := asInt(subscript)
		return u.part(at, "["+strconv.FormatInt(position, 10)+"]")
	case isSlice(subscript) && u.like != nil && u.parts["[0]"] != nil: // It has been used as a tuple.
		return u.part(at, "[:]")
	case isUnsettled(subscript) && !takesGiven && !u.isTensor():
		return u.part(at, "[]")
	case u.isSetting() || u.nameHas(sizeWords) && !u.isTensor():
		return s.index(at, s.sequence(tupleKind, s.iterate(at, u)), n, subscript)
	}
	return s.index(at, u.tensorShaped("", s.indexedSizes(u, subscript)), n, subscript)
}

// modelMethods give a model back. Most are a tensor's too.
var modelMethods = strings.Fields("to cuda cpu half float double bfloat16 eval train")

// isModel reports whether it came from a call that was handed no tensor, and is named as a model's class or loader is.
func (u *unknown) isModel() bool {
	name := u.lastName()
	if !strings.Contains(u.path[strings.LastIndexByte(u.path, '.')+1:], "()") || name == "" || u.like != nil || u.ordered != nil || u.asTensor != nil || u.owner != nil {
		return false
	}
	isClass := 'A' <= name[0] && name[0] <= 'Z' && !strings.Contains(name, "Tensor") && !strings.Contains(name, "Array")
	return isClass || u.nameHas([]string{"eval", "pretrained"})
}

// callUnknown calls a tensor's method on what must then be a tensor, and passes over any other call.
func (s *Interpreter) callUnknown(at span, u *unknown, positional []argument, keywords []boundArgument) value {
	name := u.lastName()
	if u.owner != nil && u.owner.isModel() && slices.Contains(modelMethods, name) {
		return u.owner
	}
	if isTensorMethod(name) && u.owner != nil && u.owner.mayBeTensor() && u.owner.asNumber == nil && !u.owner.isModel() {
		self := u.owner.tensorShaped(s.libraryWith(name), s.suggestedSizes(u.owner, name, positional))
		method := &syntax.Attribute{Span: at, Name: name}
		if u.source == s.source && at.Start <= u.at.Start && u.at.End <= at.End {
			method.Span = span{Start: u.at.End - len("."+name), End: u.at.End}
		}
		return s.callValue(at, s.attribute(at, self, method), positional, keywords)
	}
	values := handedValues(positional, keywords)
	handed := s.firstTensor(u, values)
	consumer := consumerOf(u, keywords)
	if consumer != "" && handed != nil {
		s.handOver(at, handed, u.path, consumer)
	}
	if result := s.followBody(at, u.body, positional, keywords); result != nil {
		return result
	}
	if consumer == "" || handed == nil {
		s.skip(at, prose.Quote(u.path)+" is not defined in the code, or is not modelled.")
		if handed != nil {
			step := s.handOver(at, cmp.Or(firstUnusual(values), handed), u.path, "")
			step.SharesOutput, step.RepeatsTensor = sharesOutput(positional, keywords), slices.ContainsFunc(values, repeatsTensor)
			step.GetsTwice = hasTensorTwice(positional)
			step.Inherits = handed == u.like && !slices.ContainsFunc(values, func(v value) bool { return settled(v) == value(handed) })
		}
	}
	s.callsOf[u.path]++
	s.unknownCalls++
	path := u.path + "()"
	if count := s.callsOf[u.path]; count > 1 {
		path += "#" + strconv.Itoa(count)
	}
	result := s.newUnknown(at, path)
	tensors := 0
	for _, given := range positional {
		if _, isTensor := settled(given.value).(*object); isTensor {
			tensors++
		}
	}
	if handed == nil {
		result.ordered = orderOf(u, positional, keywords)
	}
	if result.ordered != nil && u.owner != nil && u.owner.owner == nil && u.owner.mayBeTensor() && !u.nameHas([]string{"create"}) { // Only a library has constructors.
		u.owner.foreign = u.owner.path
	}
	result.like, result.mayRearrange = cmp.Or(handed, u.like), tensors != 1 || u.foreign != "" || u.nameHas(movingWords)
	return result
}

// firstUnusual returns the first tensor that is not in C order or not in the machine's byte order, which is the likeliest to be at fault, or nil.
func firstUnusual(values []value) *object {
	for _, v := range values {
		if o, ok := settled(opened(v)).(*object); ok && (!o.Layout.CContiguous() || o.DType().BigEndian()) {
			return o
		}
	}
	return nil
}

// handedValues lists a call's arguments, each followed by the first few items that it holds. OpenCV's output comes first.
func handedValues(positional []argument, keywords []boundArgument) (values []value) {
	const mostItems = 8
	add := func(v value) {
		values = append(values, v)
		switch v := v.(type) {
		case *sequence:
			values = append(values, v.items[:min(len(v.items), mostItems)]...)
		case *dict:
			values = append(values, v.values[:min(len(v.values), mostItems)]...)
		}
	}
	for _, keyword := range keywords {
		if keyword.name == "dst" {
			add(keyword.value)
		}
	}
	for _, given := range positional {
		add(given.value)
	}
	for _, keyword := range keywords {
		add(keyword.value)
	}
	return values
}

// libraryWith returns the only library whose tensors have the method, or "".
func (s *Interpreter) libraryWith(method string) tensor.Library {
	switch inNumPy, inTorch := members()[".numpy"][method] != nil, members()[".torch"][method] != nil; {
	case inNumPy == inTorch:
		return ""
	case inTorch:
		return tensor.Torch
	}
	return tensor.NumPy
}

// firstTensor returns the tensor that a call is handed, or nil.
func (s *Interpreter) firstTensor(callee *unknown, values []value) *object {
	for _, v := range values {
		if o, ok := settled(opened(v)).(*object); ok {
			return o
		}
	}
	for _, v := range values {
		if u, ok := v.(*unknown); ok && (u.isTensor() || s.given != nil && u.mayBeTensor() && u.asNumber == nil) {
			return u.tensor("")
		}
	}
	return callee.like
}
