// Package gputest holds what the GPU tests share: random copies, and the check of a
// result against strided.Reference.
package gputest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/stridescope/stridescope/layoutcore"
	"github.com/stridescope/stridescope/layoutcore/strided"
)

// Need ends a test if opening a device gave an error. In CI that fails the test, but
// for the builds that can have no device: Node, and native code without cgo.
func Need(tb testing.TB, err error) {
	tb.Helper()
	switch {
	case err == nil:
	case os.Getenv("STRIDESCOPE_NEED_GPU") != "" || os.Getenv("CI") != "" && runtime.GOOS != "js" && cgo:
		tb.Fatal(err)
	default:
		tb.Skip(err)
	}
}

// Scaled reduces a number of cases for a browser, where compiling a shader takes far longer.
func Scaled(cases int) int {
	if runtime.GOOS == "js" {
		return cases / 4
	}
	return cases
}

// Copy is a pair of layouts.
type Copy struct{ To, From layoutcore.Layout }

func (c Copy) String() string { return fmt.Sprintf("from %v\nto %v", c.From, c.To) }

// Plan plans the copy.
func (c Copy) Plan(tb testing.TB) strided.Plan {
	tb.Helper()
	plan, err := strided.NewPlan(c.From, c.To)
	if err != nil {
		tb.Fatalf("%v: %v", c, err)
	}
	return plan
}

// Layout builds a layout whose strides count items, and whose lowest byte is lead.
func Layout(item int64, shape, strides []int64, lead int64) layoutcore.Layout {
	inBytes := make([]int64, len(strides))
	for k, stride := range strides {
		inBytes[k] = stride * item
	}
	return byteLayout(item, shape, inBytes, lead)
}

func byteLayout(item int64, shape, strides []int64, lead int64) layoutcore.Layout {
	dtype := must(layoutcore.ParseDType(fmt.Sprint("V", item)))
	lowest := must(layoutcore.New(shape, strides, 0, dtype)).Span().Start
	return must(layoutcore.New(shape, strides, lead-lowest, dtype))
}

// ToPacked returns the copy of a view, whose strides count items, to C order.
func ToPacked(item int64, shape, strides []int64) Copy {
	from := Layout(item, shape, strides, 0)
	return Copy{must(layoutcore.Packed(shape, layoutcore.COrder(len(shape)), from.DType())), from}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Random returns a copy of between least and most bytes. Its layouts permute, pad and flip
// the axes, half of them keep the alignment of their items, and the source may repeat.
func Random(r *rand.Rand, least, most int64) Copy {
	for {
		item, shape := Pick[int64](r, 1, 1, 2, 2, 3, 4, 4, 4, 8, 15, 16), make([]int64, r.IntN(7))
		size := item
		for k := range shape {
			shape[k] = Pick[int64](r, 1, 2, 3, 3, 4, 4, 5, 8, 12, 16, 17, 32, 33, 48, 64, 67, 130, 256, 301)
			size *= shape[k]
		}
		if size < least || size > most {
			continue
		}
		slip := Pick(r, item, 1)
		c := Copy{From: randomLayout(r, item, slip, shape, true), To: randomLayout(r, item, slip, shape, false)}
		if r.IntN(2) == 0 {
			c.To = must(layoutcore.Packed(shape, layoutcore.COrder(len(shape)), c.From.DType()))
		}
		return c
	}
}

// randomLayout pads and offsets by multiples of slip bytes.
func randomLayout(r *rand.Rand, item, slip int64, shape []int64, source bool) layoutcore.Layout {
	strides, step := make([]int64, len(shape)), item
	for _, k := range r.Perm(len(shape)) {
		if r.IntN(7) == 0 {
			step = Pick(r, 2*step, step+slip, step+16*slip)
		}
		strides[k] = step
		step *= shape[k]
		if r.IntN(8) == 0 {
			strides[k] = -strides[k]
		}
		if source && r.IntN(12) == 0 {
			strides[k] = Pick(r, 0, 0, item)
		}
	}
	return byteLayout(item, shape, strides, slip*Pick[int64](r, 0, 0, 0, 1, 3, 260))
}

// RandomPlanes returns a copy between interleaved channels and planes, in either direction.
// A plane is longer than half a binding, and the source may run backward.
func RandomPlanes(r *rand.Rand, binding int64) Copy {
	item, channels := Pick[int64](r, 1, 1, 2, 4, 4, 8), Pick[int64](r, 2, 3, 3, 3, 4, 6, 8, 9)
	pixels := binding/item*Pick[int64](r, 3, 4, 9)/4 + Pick[int64](r, 0, 0, 1, 5)
	shape, apart := []int64{Pick[int64](r, 1, 1, 2), channels, pixels}, pixels+Pick[int64](r, 0, 0, 3)
	src, dst := []int64{channels * pixels, 1, channels}, []int64{channels * apart, apart, 1}
	if r.IntN(2) == 0 {
		src, dst = dst, src
	}
	for k := range src {
		src[k] *= Pick[int64](r, 1, 1, 1, -1)
	}
	lead := func() int64 { return item * Pick[int64](r, 0, 0, 1, 250) }
	return Copy{From: Layout(item, shape, src, lead()), To: Layout(item, shape, dst, lead())}
}

// fragile are float32 values that arithmetic would change: signalling and quiet NaNs with
// payloads, a negative zero and a subnormal. The last holds two float16 NaNs.
var fragile = []uint32{0x7f800001, 0xffc12345, 0x80000000, 0x00000001, 0x7c01fe55}

// Noise returns random bytes, strewn with fragile values.
func Noise(r *rand.Rand, length int64) []byte {
	data := make([]byte, length+8)
	for at := int64(0); at < length; at += 8 {
		binary.LittleEndian.PutUint64(data[at:], r.Uint64())
		if at%88 == 0 {
			binary.LittleEndian.PutUint32(data[at:], Pick(r, fragile...))
		}
	}
	return data[:length:length]
}

// guard is the bytes after the destination's last element that must not change either.
const guard = 64

// Check runs the copy, and compares the whole destination with the reference's: its elements,
// its gaps and its guard bytes. The source ends with its last element.
func (c Copy) Check(tb testing.TB, run func(dst, src []byte) error) {
	tb.Helper()
	r := rand.New(rand.NewPCG(uint64(c.From.Span().End), uint64(c.To.Span().End)))
	src, got := Noise(r, c.From.Span().End), Noise(r, c.To.Span().End+guard)
	want := bytes.Clone(got)
	strided.Reference(want, src, c.To, c.From)
	if err := run(got, src); err != nil {
		tb.Errorf("%v\n%v", c, err)
		return
	}
	for at := range want {
		if got[at] != want[at] {
			tb.Errorf("%v\n%v\nbyte %d of %d is %#x, want %#x", c, c.Plan(tb), at, len(want), got[at], want[at])
			return
		}
	}
}
