package python

import (
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/internal/ops"
	"github.com/stridescope/stridescope/layoutcore/internal/tensor"
)

// numpyScalar is a number that has a dtype, as np.int64(2) and np.prod(shape) do. It promotes as an array
// does, where a Python number yields. It stands for a size or a factor, so making one is no step.
type numpyScalar struct{ ops.Array }

func (s *Interpreter) newScalar(n ops.Number, dtype layoutcore.DType) numpyScalar {
	return numpyScalar{s.literalArray(n, ops.Options{Library: tensor.NumPy, DType: dtype}).AsScalar()}
}

// callDType is np.int64(4). Of an array or a list, it is asarray.
func callDType(c *call) any {
	dtype, of := c.arg("dtype").value.(dtype), c.arg("of").value
	if u, ok := of.(*unknown); ok && u.isTensor() {
		of = u.tensor(tensor.NumPy)
	}
	given, isTensor := of.(*object)
	isArray := isTensor && given.Rank() > 0 || isSequence(of)
	if dtype.library != tensor.NumPy || !isArray && !isNumber(of) {
		c.site.Fail("Calling "+c.name+" on this is not supported.", "Write a number in NumPy's scalar type, or np.array(value, dtype).")
	}
	if isArray {
		asArray := function{builtin: members()["numpy"]["asarray"], name: "asarray", library: tensor.NumPy}
		return c.invoke(c.site.span, asArray, []argument{{of, c.arg("of").span}, c.arg("dtype")}, nil)
	}
	return c.newScalar(c.number("of"), dtype.DType)
}

func numpyProduct(c *call) any {
	if q, ok := c.arg("of").value.(*sequence); ok && len(q.items) == 0 {
		return c.newScalar(1.0, ops.DTypeNamed("float64"))
	}
	if o, ok := c.arg("of").value.(*object); ok && o.DType().Name() != "int64" {
		c.site.Fail("np.prod of "+o.DType().String()+" is not supported.", "Give it a shape, or another list of integers.")
	}
	return c.newScalar(c.fold("*", 1), ops.DTypeNamed("int64"))
}

// onScalars combines NumPy's scalars with each other or with Python's numbers. It returns nil for anything else.
func (s *Interpreter) onScalars(op ops.Operator, values ...value) value {
	operands, anyScalar := make([]ops.Array, len(values)), false
	for i, v := range values {
		scalar, isScalar := v.(numpyScalar)
		switch {
		case isScalar:
			operands[i], anyScalar = scalar.Array, true
		case isNumber(plainKnown(v)):
			operands[i] = ops.Constant(plainKnown(v))
		default:
			return nil
		}
	}
	if !anyScalar || op.Apply(int64(1), int64(1)) == nil {
		return nil
	}
	return numpyScalar{ops.Elementwise(op, operands...)}
}

// plainKnown is the Python number that a scalar or a size stands for. Any other value stays as it is.
func plainKnown(v value) value {
	switch v := v.(type) {
	case *size:
		return v.value
	case *unknown:
		if v.asNumber != nil && v.asTensor == nil {
			return v.asNumber.value
		}
	case numpyScalar:
		if values, known := v.Values(); known {
			return values[0]
		}
		return opaque{}
	}
	return v
}

// plainNumber is plainKnown where a number is needed, which settles an unknown as one.
func plainNumber(v value) value {
	if u, ok := v.(*unknown); ok && u.asTensor == nil {
		u.number()
	}
	return plainKnown(v)
}
