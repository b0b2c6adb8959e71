//go:build js || cgo

package device

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/stridescope/stridescope/gpu/internal/wgsl"
	"github.com/stridescope/stridescope/layoutcore"
)

// uniformSlot is the room for each step's uniforms. No device asks for a coarser alignment.
const uniformSlot = 256

var errReleased = errors.New("the job or one of its buffers has been released")

type job struct {
	device    *webgpu
	steps     []wgsl.Step
	pipelines []*pipeline
	uniforms  *wgpu.Buffer
}

func (d *webgpu) Load(program wgsl.Program) (Job, error) {
	j := &job{device: d, steps: program.Steps}
	err := d.do(func() error {
		for n, source := range program.Shaders {
			p, err := d.pipelines.acquire(d.raw, source, program.FirstUse(n))
			if err != nil {
				return err
			}
			j.pipelines = append(j.pipelines, p)
		}
		return nil
	})
	if err == nil {
		err = j.loadUniforms()
	}
	if err != nil {
		j.release(false)
		return nil, err
	}
	return j, nil
}

func (j *job) loadUniforms() (err error) {
	slots := 1
	if len(j.pipelines) > 0 { // Buffer copies, which may be many, have no uniforms.
		slots = len(j.steps)
	}
	data := make([]byte, uniformSlot*slots)
	for n, step := range j.steps {
		for k, value := range step.Uniforms {
			binary.LittleEndian.PutUint32(data[uniformSlot*n+4*k:], value)
		}
	}
	if j.uniforms, err = j.device.allocate(int64(len(data)), wgpu.BufferUsageUniform|wgpu.BufferUsageCopyDst); err != nil {
		return err
	}
	return j.device.write(j.uniforms, data)
}

func (j *job) Release() { j.release(true) }

func (j *job) release(sound bool) {
	d := j.device
	d.free(&j.uniforms)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pipelines.put(j.pipelines, sound)
	j.pipelines = nil
}

func (j *job) Submit(dst, src Buffer) error {
	return j.device.do(func() error { return j.submit(dst, src, 1) })
}

func (j *job) Run(dst, src Buffer, times int) (each time.Duration, err error) {
	err = j.device.do(func() error {
		// Uploads must not count toward the time.
		if err := j.device.flush(); err != nil {
			return err
		}
		start := time.Now()
		if err := j.submit(dst, src, times); err != nil {
			return err
		}
		err := j.device.host.wait()
		each = time.Since(start) / time.Duration(times)
		return err
	})
	return each, err
}

// submit makes its bind groups afresh. That is cheap, and turns a destroyed buffer
// into an error, where native wgpu would abort on submission.
func (j *job) submit(dst, src Buffer, times int) error {
	to, from := dst.(*buffer).raw, src.(*buffer).raw
	if j.uniforms == nil || to == nil || from == nil {
		return errReleased
	}
	groups := make([]*wgpu.BindGroup, len(j.steps))
	for n, step := range j.steps {
		if step.Shader < 0 {
			continue
		}
		group, err := j.bind(n, to, from)
		if err != nil {
			return err
		}
		defer group.Release()
		groups[n] = group
	}
	record := func(encoder *wgpu.CommandEncoder, n int) error {
		step := j.steps[n]
		if step.Shader < 0 {
			return encoder.CopyBufferToBuffer(from, uint64(step.Src.Start), to, uint64(step.Dst.Start), uint64(step.Dst.Len()))
		}
		return j.dispatch(encoder, step, groups[n])
	}
	for first, total := 0, times*len(j.steps); first < total; first += stepsInSubmission {
		err := j.device.submit(func(encoder *wgpu.CommandEncoder) (err error) {
			for i := first; i < min(first+stepsInSubmission, total) && err == nil; i++ {
				err = record(encoder, i%len(j.steps))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) bind(n int, dst, src *wgpu.Buffer) (*wgpu.BindGroup, error) {
	entry := func(binding uint32, raw *wgpu.Buffer, span layoutcore.Span) wgpu.BindGroupEntry {
		return wgpu.BindGroupEntry{Binding: binding, Buffer: raw, Offset: uint64(span.Start), Size: uint64(span.Len())}
	}
	step, slot := j.steps[n], layoutcore.Span{Start: uniformSlot * int64(n), End: uniformSlot * int64(n+1)}
	entries := []wgpu.BindGroupEntry{entry(0, src, step.Src), entry(1, dst, step.Dst), entry(2, j.uniforms, slot)}
	spread := src
	if step.PlanesInDst {
		spread = dst
	}
	for k, plane := range step.Planes {
		entries = append(entries, entry(wgsl.FirstPlaneBinding+uint32(k), spread, plane))
	}
	return j.device.raw.CreateBindGroup(&wgpu.BindGroupDescriptor{Layout: j.pipelines[step.Shader].layout.bindings, Entries: entries})
}

func (j *job) dispatch(encoder *wgpu.CommandEncoder, step wgsl.Step, group *wgpu.BindGroup) error {
	pass := encoder.BeginComputePass(&wgpu.ComputePassDescriptor{})
	defer pass.Release()
	pass.SetPipeline(j.pipelines[step.Shader].raw)
	pass.SetBindGroup(0, group, nil)
	pass.DispatchWorkgroups(step.Workgroups[0], step.Workgroups[1], step.Workgroups[2])
	return endPass(pass)
}
