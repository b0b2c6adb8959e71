package wgsl

import (
	"fmt"
	"strings"
)

// llvmpipe runs 8 threads at once. Their arithmetic is vector instructions, but each load or
// store is a loop over the threads that keeps spilling to the stack. The hints pinned and
// prefetch work round that. Both rest on start.zero, which the compiler cannot see through.

// suitsSolo reports whether whole words move. Bytes are shuffled faster by 8 threads at once.
func (b box) suitsSolo() bool { return b.grain() == word }

// leaps reports whether the threads of one load skip lines of a nearly dense source.
// They come back for them, but the CPU no longer fetches ahead.
func (k *block) leaps() bool {
	for n, a := range k.axes {
		if abs(a.Src) <= vector && k.size[n]*abs(a.Src) > cacheLine {
			return true
		}
	}
	return false
}

// turnsToFillLine spreads the price of a thread over several blocks, where one larger block would leap.
func (k *block) turnsToFillLine() int64 {
	if len(k.rows) > 1 || k.store < vector {
		return 1
	}
	return max(cacheLine/k.row.length, 1)
}

// pinned keeps the shifts and masks of a word in vector instructions. LLVM would
// otherwise move them into the loop of the store, and do them once for each thread.
func pinned(word string) string { return "max(" + word + ", start.zero)" }

// prefetch returns a zero that depends on a load from each cache line that the threads will
// write, or "" if that would not pay. The spills fill the CPU's store queue, so stores wait
// for memory almost one at a time, while the loads of 8 threads wait together.
func (k *block) prefetch() string {
	offsets, sharers, pitch := k.prefetched()
	if len(offsets) == 0 {
		return ""
	}
	var turn sum
	if sharers > 1 {
		turn = turn.plus(fmt.Sprintf("%s %% %du", indexName(k.row.outer()), sharers), pitch)
	}
	loads := make([]string, len(offsets))
	for n, offset := range offsets {
		loads[n] = wordOf(fmt.Sprintf("dst[d + (%s) / %du]", turn.plus("", offset), k.store), k.store, 0)
	}
	loads = append(loads, k.sourceAhead()...)
	return "(" + strings.Join(loads, " | ") + ") & start.zero"
}

// sourceAhead returns loads from the source rows that the next sweep of threads will read. They
// wait along with those of the destination, and matter once the page tables outgrow the caches.
func (k *block) sourceAhead() (loads []string) {
	down, along := k.row.outer(), k.order(srcSide)[1]
	sweep, pitch := k.grid.digits[0], k.axes[down].Src
	step := k.size[along] * abs(k.axes[along].Src)
	if sweep.axis != down || k.grid.counts[down] <= 4*sweep.radix || abs(pitch) < page/4 || k.grid.counts[along] == 1 || step == 0 {
		return nil
	}
	sharers, last := min(max(cacheLine/step, 1), k.size[down]), k.srcSpan().Len()/k.load-1
	turn := sum("s").plus(fmt.Sprintf("%s %% %du", indexName(along), sharers), pitch/k.load)
	for row := int64(0); row < k.size[down]; row += sharers {
		index := turn.plus("", ((sweep.radix+1)*k.size[down]+row)*pitch/k.load)
		loads = append(loads, wordOf(fmt.Sprintf("src[min(%s, %du)]", index, last), k.load, 0))
	}
	return loads
}

// prefetched returns where to load, in bytes from the unit d. Threads that share lines take a row
// each, pitch further on than the last. Each loads the first unit that it will itself write there.
func (k *block) prefetched() (offsets []int64, sharers, pitch int64) {
	if !k.scatters || k.planes != nil {
		return nil, 0, 0
	}
	sharers, pitch = k.sharers(), k.rows[1].dst-k.rows[0].dst
	for n, row := range k.rows {
		if row.dst != k.dst+int64(n)*pitch {
			return nil, 0, 0
		}
		if int64(n)%sharers == 0 {
			offsets = append(offsets, row.dst-roundDown(k.dst, k.store)+k.store-1)
		}
	}
	return offsets, sharers, pitch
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
