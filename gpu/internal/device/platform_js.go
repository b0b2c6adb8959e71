package device

import (
	"cmp"
	"errors"
	"strings"
	"syscall/js"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/stridescope/stridescope/gpu/internal/wgsl"
)

// platform reaches the browser's GPUDevice directly. Through wgpu alone, limits cannot
// be raised, a software adapter passes for a discrete GPU, and errors give zeros.
type platform struct {
	device js.Value
	owned  bool
	loss   error
}

func open() (host *platform, raw *wgpu.Device, info Info, err error) {
	navigator := js.Global().Get("navigator")
	if !navigator.Truthy() || !navigator.Get("gpu").Truthy() {
		return nil, nil, Info{}, errors.New("there is no navigator.gpu here")
	}
	adapter, err := await(navigator.Get("gpu").Call("requestAdapter", map[string]any{"powerPreference": "high-performance"}))
	if err != nil || !adapter.Truthy() {
		return nil, nil, Info{}, errors.New("the browser offers no adapter")
	}
	limits := map[string]any{}
	for _, name := range []string{"maxStorageBufferBindingSize", "maxBufferSize"} {
		limits[name] = adapter.Get("limits").Get(name)
	}
	handle, err := await(adapter.Call("requestDevice", map[string]any{"requiredLimits": limits}))
	if err != nil {
		return nil, nil, Info{}, err
	}
	device := wgpu.NewDevice(handle)
	host, info = attach(&device)
	host.owned = true
	info.Adapter, info.Software = describe(adapter)
	return host, &device, info, nil
}

func describe(adapter js.Value) (name string, software bool) {
	var words []string
	software = adapter.Get("isFallbackAdapter").Truthy() // where browsers kept it at first
	if info := adapter.Get("info"); info.Truthy() {
		software = software || info.Get("isFallbackAdapter").Truthy()
		for _, key := range []string{"vendor", "architecture", "description"} {
			if info.Get(key).Truthy() {
				words = append(words, info.Get(key).String())
			}
		}
	}
	return cmp.Or(strings.Join(words, " "), "unnamed adapter"), software
}

func attach(raw *wgpu.Device) (*platform, Info) {
	p := &platform{device: *field[js.Value](raw, "jsValue")}
	var onLoss js.Func
	onLoss = js.FuncOf(func(_ js.Value, args []js.Value) any {
		p.loss = failure(ErrLost, args[0].Get("message").String())
		onLoss.Release()
		return nil
	})
	p.device.Get("lost").Call("then", onLoss)
	limit := func(name string) int64 { return int64(p.device.Get("limits").Get(name).Float()) }
	return p, Info{BufferSize: limit("maxBufferSize"), Limits: wgsl.Limits{
		BindingSize:      limit("maxStorageBufferBindingSize"),
		BindingAlignment: limit("minStorageBufferOffsetAlignment"),
		Workgroups:       limit("maxComputeWorkgroupsPerDimension"),
		Invocations:      limit("maxComputeInvocationsPerWorkgroup"),
		WorkgroupStorage: limit("maxComputeWorkgroupStorageSize"),
		StorageBuffers:   limit("maxStorageBuffersPerShaderStage"),
	}}
}

func (p *platform) close() {
	if p.owned {
		p.device.Call("destroy")
	}
}

func (p *platform) lost() error { return p.loss }

// scopes run from the likeliest root cause, which is popped last.
var scopes = []struct {
	filter string
	kind   error
}{{"out-of-memory", ErrOutOfMemory}, {"internal", ErrValidation}, {"validation", ErrValidation}}

func (p *platform) pushScopes() {
	for _, scope := range scopes {
		p.device.Call("pushErrorScope", scope.filter)
	}
}

func (p *platform) popScopes() error {
	promises := make([]any, len(scopes))
	for n := range scopes {
		promises[len(scopes)-1-n] = p.device.Call("popErrorScope")
	}
	results, err := await(js.Global().Get("Promise").Call("all", promises))
	if err != nil {
		return failure(ErrLost, err.Error())
	}
	for n, scope := range scopes {
		if result := results.Index(n); result.Truthy() {
			return failure(scope.kind, result.Get("message").String())
		}
	}
	return nil
}

// catch turns a JavaScript exception, which syscall/js raises as a panic, into an error.
func (p *platform) catch(calls func() error) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
			if thrown.Get("name").String() == "RangeError" {
				err = failure(ErrOutOfMemory, thrown.Error())
			}
		default:
			panic(thrown)
		}
	}()
	return calls()
}

func (p *platform) wait() error {
	if _, err := await(p.device.Get("queue").Call("onSubmittedWorkDone")); err != nil {
		return failure(ErrLost, err.Error())
	}
	return nil
}

// write does without wgpu's WriteBuffer, which needs a global named wasm.
func (p *platform) write(_ *wgpu.Queue, raw *wgpu.Buffer, offset int, data []byte) error {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	p.device.Get("queue").Call("writeBuffer", *field[js.Value](raw, "jsValue"), offset, array)
	return nil
}

// mapForReading does without wgpu's MapAsync, which logs a failure and reports success.
func (p *platform) mapForReading(raw *wgpu.Buffer, size uint64) error {
	_, err := await(field[js.Value](raw, "jsValue").Call("mapAsync", uint32(wgpu.MapModeRead), 0, size))
	if thrown := (js.Error{}); errors.As(err, &thrown) && thrown.Get("name").String() == "AbortError" {
		return failure(ErrLost, err.Error())
	}
	return err
}

func bufferSize(raw *wgpu.Buffer) int64 {
	return int64(field[js.Value](raw, "jsValue").Get("size").Float())
}

func endPass(pass *wgpu.ComputePassEncoder) error {
	pass.End()
	return nil
}

// await blocks the goroutine until the promise settles.
func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = js.Error{Value: args[0]}
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}
