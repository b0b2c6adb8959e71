package gpu

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/stridescope/stridescope/gpu/internal/device"
	"github.com/stridescope/stridescope/gpu/internal/wgsl"
	"github.com/stridescope/stridescope/layoutcore/strided"
)

// race is the outcome of timing a rival kernel against register blocks, on a square transpose.
type race struct {
	side          int64
	rival, blocks time.Duration
}

// These are the least that is worth a race, which takes a few compilations.
const tileRaceBytes, soloRaceBytes = 1 << 20, 16 << 20

// softwareMargin is how many times faster tiles must be on a software adapter, whose
// times depend on whatever else the machine is doing.
const softwareMargin = 3

// target returns what to write a plan's shaders for, and why, if there was a choice.
func (a *adapter) target(plan strided.Plan) (target wgsl.Target, reason string, err error) {
	target = guessTarget(a.Info().Limits, a.Info().Software)
	if target.Strategy, reason, err = a.chooseStrategy(plan, target); err != nil {
		return target, "", err
	}
	if plan.Bytes() < soloRaceBytes || !wgsl.SuitsSolo(plan, target) {
		return target, reason, nil
	}
	r, err := a.soloRace.get(func() (race, error) {
		solo := target
		solo.Solo = true
		return a.raceAt(1024, 1, solo)
	})
	// A driver that does not see that a thread is alone is several times slower, so near times mean noise.
	target.Solo = r.rival < r.blocks*5/4
	reason += fmt.Sprintf(" With one thread in each workgroup a %d x %[1]d transpose took %s, and with many %s.",
		r.side, milliseconds(r.rival), milliseconds(r.blocks))
	return target, strings.TrimSpace(reason), err
}

func (a *adapter) chooseStrategy(plan strided.Plan, guess wgsl.Target) (strategy wgsl.Strategy, reason string, err error) {
	if !wgsl.Transposes(plan, guess) {
		return guess.Strategy, "", nil
	}
	if plan.Bytes() < tileRaceBytes {
		return guess.Strategy, "The copy is too small to time tiles against blocks, so the kind of adapter decided.", nil
	}
	r, err := a.tileRace.get(func() (race, error) { return a.raceTiles(guess) })
	reason = fmt.Sprintf("On this adapter a %d x %[1]d float32 transpose took %s in register blocks and %s in workgroup tiles.",
		r.side, milliseconds(r.blocks), milliseconds(r.rival))
	switch {
	case r.blocks <= r.rival:
		return wgsl.Blocks, reason, err
	case guess.Software && r.blocks < softwareMargin*r.rival:
		return wgsl.Blocks, reason + " On a CPU that may be noise, so blocks stay.", err
	}
	return wgsl.Tiles, reason, err
}

// guessTarget chooses without measuring: barriers are dear when threads are emulated.
func guessTarget(limits wgsl.Limits, software bool) wgsl.Target {
	if software {
		return wgsl.Target{Limits: limits, Strategy: wgsl.Blocks, Software: true, SwiftShader: runtime.GOOS == "js"}
	}
	return wgsl.Target{Limits: limits, Strategy: wgsl.Tiles}
}

// raceTiles starts small, since tiles take seconds on some software adapters. Hardware
// needs a transposition larger than its caches before the times mean anything.
func (a *adapter) raceTiles(target wgsl.Target) (race, error) {
	target.Strategy = wgsl.Tiles
	r, err := a.raceAt(512, 1, target)
	if err != nil || target.Software || max(r.rival, r.blocks) > 20*time.Millisecond {
		return r, err
	}
	return a.raceAt(4096, 4, target)
}

func (a *adapter) raceAt(side int64, times int, rival wgsl.Target) (race, error) {
	w, err := permuted("", "float32", []int64{side, side}, 1, 0).workload()
	if err != nil {
		return race{}, err
	}
	plan, err := strided.NewPlan(w.From, w.To)
	if err != nil {
		return race{}, err
	}
	buffers, err := a.newBuffers(plan.Bytes(), plan.Bytes())
	if err != nil {
		return race{}, err
	}
	defer buffers.release()
	var jobs [2]device.Job
	blocks := rival
	blocks.Strategy, blocks.Solo = wgsl.Blocks, false
	for n, target := range []wgsl.Target{rival, blocks} {
		if jobs[n], _, err = a.load(plan, buffers.src.Size(), target); err != nil {
			return race{}, err
		}
		defer jobs[n].Release()
	}
	// Many short turns let each side meet a quiet moment on a busy machine.
	const leastTurns, mostTurns = 4, 16
	var best [2]time.Duration
	for turn, start := 0, time.Now(); turn < leastTurns || turn < mostTurns && time.Since(start) < enoughTime; turn++ {
		for n, job := range jobs {
			took, err := job.Run(buffers.dst, buffers.src, times)
			if err != nil {
				return race{}, err
			}
			if turn == 0 || took < best[n] {
				best[n] = took
			}
		}
		if turn == 0 {
			start = time.Now() // The first turn includes compiling.
		}
	}
	return race{side, best[0], best[1]}, nil
}
