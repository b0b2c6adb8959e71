package wgsl

import (
	"fmt"
	"strings"
)

// llvmpipe runs 8 threads at once. Their arithmetic is vector instructions, but each load or
// store is a loop over the threads that keeps spilling to the stack. The two hints here work
// round that. Both rest on the uniform start.zero, which the compiler cannot see through.

// pinned keeps the shifts and masks of a word in vector instructions. LLVM would
// otherwise move them into the loop of the store, and do them once for each thread.
func pinned(word string) string { return "max(" + word + ", start.zero)" }

// prefetch returns a zero that depends on a load from each cache line that the threads will
// write, or "" if that would not pay. The spills fill the CPU's store queue, so stores wait
// for memory almost one at a time, while the loads of 8 threads wait together.
//
// A thread loads only words that it alone writes. Those that share lines take a row each.
func (k *block) prefetch() string {
	if !k.scatters {
		return ""
	}
	rows, pitch := int64(len(k.rows)), k.rows[1].dst-k.rows[0].dst
	for n, row := range k.rows {
		if row.dst != k.dst+int64(n)*pitch {
			return ""
		}
	}
	sharers, turn := k.sharers(), sum("")
	if sharers > 1 {
		turn = turn.plus(fmt.Sprintf("%s %% %du", indexName(k.row.outer()), sharers), pitch)
	}
	var loads []string
	for first := int64(0); first < rows; first += sharers {
		// The division rounds up, to the unit at which the row starts writing.
		offset := turn.plus("", k.dst%k.store+first*pitch+k.store-1)
		loads = append(loads, wordOf(fmt.Sprintf("dst[d + (%s) / %du]", offset, k.store), k.store, 0))
	}
	return "(" + strings.Join(loads, " | ") + ") & start.zero"
}

// sharers returns how many neighbours write to one line. It divides the number of rows.
func (k *block) sharers() int64 {
	most := min(cacheLine/k.row.length, k.grid.counts[k.row.outer()])
	for n := most; n > 1; n-- {
		if int64(len(k.rows))%n == 0 {
			return n
		}
	}
	return 1
}
