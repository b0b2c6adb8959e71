// Package tensor holds a layout together with what else is known of the array
// that has it. Readers make one, operations transform it, and rules judge it.
package tensor

import (
	"github.com/stridescope/stridescope/internal/prose"
	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/dlpack"
	"github.com/stridescope/stridescope/layoutcore/internal/memref"
)

// Library names whose rules a tensor's operations follow.
type Library string

// The libraries. The zero value means that nothing shows which it is.
const (
	NumPy Library = "numpy"
	Torch Library = "torch"
)

// Unit is what a stride, an offset or a buffer size counts.
type Unit string

// The units. The zero value means that nothing shows which it is.
const (
	Elements Unit = "elements"
	Bytes    Unit = "bytes"
)

// VectorBytes is the widest load that most kernels make.
const VectorBytes = 16

// Tensor is a layout in its setting.
type Tensor struct {
	Layout layoutcore.Layout
	Device dlpack.Device
	// Buffer is the size of the allocation in bytes, or nil if it is not known.
	Buffer *int64
	// Base is the address of the buffer's byte 0. It is 0, which is as aligned
	// as any address can be, unless a pointer was pasted.
	Base     uint64
	ReadOnly bool
	// NullStrides is set when the strides came as DLPack's NULL pointer.
	NullStrides bool
	Library     Library
	// Memref is the MLIR type that Layout stands in for, if one was pasted. An
	// operation that changes the layout must drop it.
	Memref *memref.Type
	// TensorMap is the rest of the TMA descriptor that Layout was read from, if one was
	// pasted. It is dropped as Memref is.
	TensorMap *TMA
	// Fields are the parts of a record dtype.
	Fields []Field
}

// PackedCopy is the code that puts a tensor x in C order, in its own library.
func (t Tensor) PackedCopy() string {
	switch {
	case t.Library == Torch:
		return "x.contiguous()"
	case !t.Device.Type.HostAccessible():
		return "cupy.ascontiguousarray(x)"
	}
	return "np.ascontiguousarray(x)"
}

// TMA holds the arguments of cuTensorMapEncodeTiled that a layout does not.
type TMA struct {
	// Box and Steps are boxDim and elementStrides, innermost first, or nil if they were not given.
	Box, Steps []int64
	// Interleave and Swizzle are values of the driver's enums, where 0 is none.
	Interleave, Swizzle int64
}

// Field is one part of a record.
type Field struct {
	Name   string
	DType  layoutcore.DType
	Shape  []int64
	Offset int64
	// Fields are its own parts, if it is a record too.
	Fields []Field
}

// Amount writes a number of bytes in this unit, for a sentence.
func (u Unit) Amount(bytes, itemSize int64) string {
	return prose.Distance(bytes, itemSize, u == Bytes)
}
