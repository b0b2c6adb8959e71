package paste

import (
	"slices"
	"strings"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/dtypes"
	"github.com/stridescope/stridescope/layoutcore/internal/token"
)

// The compilers' graphs write a tensor's type as its dtype, then its shape in brackets.

var graphDTypes = []string{
	"f16", "f32", "f64", "bf16", "b8", "pred", "c32", "c64", "c128",
	"i8", "i16", "i32", "i64", "s4", "s8", "s16", "s32", "s64", "u4", "u8", "u16", "u32", "u64",
}

// annotation reads FX's f32[4, 3][1, 6]cpu and XLA's f32[2,3]{1,0}.
func (s *scanner) annotation(c *cursor) bool {
	first, name := c.at, c.peek().Text
	if c.word(first+1) != "[" || !slices.Contains(graphDTypes, name) && !strings.HasPrefix(name, "f8e") {
		return false
	}
	c.at++
	dtype := fact{field: "dtype", span: c.since(first)}
	dtype.text, _ = settleDType(name, layoutcore.MLIR)
	shape, ok := c.listFact("shape")
	if !ok {
		return false
	}
	if c.is("{") && !c.atLineEnd() {
		return s.xlaLayout(c, dtype, shape)
	}
	if name == "pred" { // Without XLA's braces, that is a variable in people's code.
		return false
	}
	facts := []fact{dtype, shape}
	if c.is("[") && c.touches(c.at) || c.is("[") && !c.atLineEnd() {
		strides, ok := c.listValue(keys["strides"], true)
		if !ok {
			return false
		}
		strides.span = c.since(shape.end)
		facts = append(facts, strides)
	}
	if device, ok := c.device(); ok {
		facts = append(facts, device)
	}
	if s.word(first-1) == `"` {
		c.accept(`"`)
	}
	s.notation(fxGraph, c.since(first), facts...)
	return true
}

// torchScript reads Float(4, 3, strides=[1, 6], requires_grad=0, device=cpu).
func (s *scanner) torchScript(c *cursor) bool {
	first := c.at
	if c.word(first+1) != "(" || !c.acceptAny(dtypes.TorchScript...) {
		return false
	}
	dtype := fact{field: "dtype", span: c.since(first)}
	dtype.text, _ = settleDType(s.word(first), layoutcore.Torch)
	c.at++
	extents := list{numbers: []Number{}}
	for c.peek().Kind == token.Number || c.is("*") {
		n, ok := c.operand(c.at + 1)
		if c.add(&extents, n, c.since(first)); !ok || !c.accept(",") && !c.is(")") {
			return false
		}
	}
	facts := []fact{dtype, extents.fact("shape", c, first+1)}
	keyed := c.is("strides", "requires_grad", "device") && c.word(c.at+1) == "="
	if c.accept("strides", "=") {
		strides, ok := c.listFact("strides")
		if !ok {
			return false
		}
		facts = append(facts, strides)
		c.accept(",")
	}
	if c.accept("requires_grad", "=") {
		c.next()
		c.accept(",")
	}
	if c.accept("device", "=") {
		if device, ok := c.device(); ok {
			facts = append(facts, device)
		}
	}
	if name, _ := s.nameBefore(first); !keyed && !strings.HasPrefix(name, "%") {
		return false
	}
	c.accept(")")
	s.notation(torchScript, c.since(first), facts...)
	return true
}

// numbaType reads array(float32, 2d, A) and Array(float32, 2, 'F', False, aligned=True).
func (s *scanner) numbaType(c *cursor) bool {
	first := c.at
	readOnly := c.accept("readonly")
	if !c.accept("array", "(") {
		return false
	}
	dtype, ok := c.evidentDType()
	if !ok || !c.accept(",") {
		return false
	}
	rank, ok := c.digits("", strings.TrimSuffix(c.peek().Text, "d"), c.at+1)
	if !ok || !c.accept(",") {
		return false
	}
	c.acceptQuote()
	class := c.peek().Text
	if !c.acceptAny("a", "c", "f") {
		return false
	}
	c.acceptQuote()
	readOnly = c.accept(",", "true") || readOnly
	if closer := int(s.tokens[dtype.first-1].partner); closer >= c.at && s.lineOf(closer) == s.lineOf(first) {
		c.at = closer + 1
	}
	l := s.notation(numbaType, c.since(first), dtype).more()
	l.Rank, l.ReadOnly = &rank, readOnly
	if class != "a" {
		l.Packing = Packing(strings.ToUpper(class))
	}
	return true
}
