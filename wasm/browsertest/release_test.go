//go:build release

package browsertest

import (
	"bufio"
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

const modulePath = "github.com/stridescope/stridescope"

// TestRelease installs each kind of release from a fresh repository of the working tree, and uses it elsewhere.
func TestRelease(t *testing.T) {
	repository := freshRepository(t)
	shell(t, repository, "./build.sh package")
	dist := filepath.Join(repository, "dist")

	t.Run("native archive", func(t *testing.T) {
		dir := t.TempDir()
		shell(t, dir, `tar -xzf "$1"/stridescope-*-"$(go env GOARCH)".tar.gz --strip-components=1`, dist)
		// With nothing on PATH, the site can only come from inside the program.
		usePlayground(t, startServer(t, filepath.Join(dir, "stridescope"), "PATH="))
		copiesOnTheGPU(t, filepath.Join(dir, "stridescope"))
	})
	t.Run("site archive", func(t *testing.T) {
		dir := t.TempDir()
		shell(t, dir, `mkdir -p tools/strides && tar -xzf "$1"/*-site.tar.gz --strip-components=1 -C tools/strides`, dist)
		usePlayground(t, serve(t, http.FileServer(http.Dir(dir)))+"tools/strides/")
	})
	t.Run("npm tarball", func(t *testing.T) {
		tarballs, _ := filepath.Glob(filepath.Join(dist, "*.tgz"))
		usePackage(t, strings.Join(tarballs, ""))
	})
	t.Run("npm install from git", func(t *testing.T) { usePackage(t, "git+file://"+repository) })
	t.Run("go install", func(t *testing.T) { useGoInstall(t, repository) })
	t.Run("wheel", func(t *testing.T) { useWheel(t, repository) })
	t.Run("pip install from git", func(t *testing.T) {
		pipInstall(t, "git+file://"+repository)
		runPythonTests(t, repository, "test_api.py")
	})
	t.Run("size", func(t *testing.T) {
		for name, limit := range map[string]int{"stridescope.wasm": 2100 << 10, "stridescope-copy.wasm": 900 << 10} {
			size := brotliSize(t, filepath.Join(dist, "site", name))
			t.Logf("%s has %d KiB with brotli", name, size>>10)
			if size > limit {
				t.Errorf("the limit for %s is %d KiB", name, limit>>10)
			}
		}
	})
}

func brotliSize(t *testing.T, path string) int {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var compressed bytes.Buffer
	w := brotli.NewWriterOptions(&compressed, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 24})
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatalf("%s could not be compressed: %v", path, err)
	}
	return compressed.Len()
}

// shell runs a script, whose arguments are $1 and so on, and returns what it prints.
func shell(t *testing.T, dir, script string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	command.Dir = dir
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, output, &complaints)
	}
	return strings.TrimSpace(string(output))
}

func freshRepository(t *testing.T) string {
	dir := t.TempDir()
	shell(t, moduleRoot, `
		tar -c --exclude=.git --exclude=./dist --exclude=./.tools --exclude=node_modules . | tar -x -C "$1"
		cd "$1"
		git init -q -b main
		git add -A
		git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm Release
		git clean -qfdx`, dir)
	return dir
}

// startServer runs `stridescope serve` for the rest of the test, and returns its address.
func startServer(t *testing.T, program string, environment ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, "serve", "--addr=127.0.0.1:0")
	command.Dir, command.Env, command.Stderr = t.TempDir(), append(os.Environ(), environment...), t.Output()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("the server printed %q: %v", line, err)
	}
	return regexp.MustCompile(`http://\S+`).FindString(line)
}

// usePlayground checks the page, and both of the module's programs, at an address.
func usePlayground(t *testing.T, address string) {
	t.Helper()
	b := newTab(t, setup{webGPU: true})
	b.visit(address + "#shape=1,3,15,20&strides=1,300,20,1")
	b.ready()
	if b.attribute(`[data-flag="c_contiguous"]`, "data-value") != "true" || b.attribute(`[data-verdict="dali-before"]`, "data-value") != "false" {
		t.Errorf("the page says: %s", b.text("main"))
	}
	if got := eval[string](b, `import(`+quote(address+"stridescope.js")+`).then(async ({copy}) => {
		const {bytes, engine} = await copy({shape: [2, 3], strides: [1, 2], dtype: "uint8"}, Uint8Array.of(1, 2, 3, 4, 5, 6), {engine: "gpu"});
		return engine + " " + bytes;
	})`); got != "gpu 1,3,5,2,4,6" {
		t.Errorf("the copy gave %s", got)
	}
}

func copiesOnTheGPU(t *testing.T, program string) {
	t.Helper()
	const script = `printf abcdef >in; "$1" copy --shape=2,3 --strides=1,2 --dtype=uint8 --engine=gpu --in=in --out=out >&2; cat out`
	if got := shell(t, t.TempDir(), script, program); got != "acebdf" {
		t.Errorf("the copy gave %q", got)
	}
}

// packageUser is both JavaScript to run and, as a .mts file, TypeScript to check.
const packageUser = `import { copy, explain, svg } from "stridescope";
const request = { shape: [2, 3], strides: [1, 2], dtype: "uint8" };
const { bytes } = await copy(request, Uint8Array.of(1, 2, 3, 4, 5, 6));
console.log((await explain(request)).flags?.f_contiguous, (await svg(request)).includes("<svg"), bytes.join());
// @ts-expect-error The types know a request's fields.
await explain({ shap: [1] });
`

func usePackage(t *testing.T, source string) {
	t.Helper()
	dir := t.TempDir()
	compiler, _ := filepath.Abs(filepath.Join(moduleRoot, "node_modules", ".bin", "tsc"))
	if got := shell(t, dir, `
		echo '{"private": true}' >package.json
		npm install --no-audit --no-fund "$1" >&2
		printf %s "$2" | tee use.mjs >use.mts
		"$3" --strict --noEmit --module nodenext --target esnext use.mts
		node use.mjs`, source, packageUser, compiler); got != "true true 1,3,5,2,4,6" {
		t.Errorf("Node printed %q", got)
	}
	usePlayground(t, serve(t, http.FileServer(http.Dir(dir)))+"node_modules/stridescope/dist/site/")
}

func useGoInstall(t *testing.T, repository string) {
	dir := t.TempDir()
	// The test's own module cache keeps the throwaway version out of the user's, and is filled from it.
	for name, value := range map[string]string{
		"GOPROXY":            shell(t, dir, `echo "file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"`),
		"GOCACHE":            shell(t, dir, "go env GOCACHE"),
		"GOMODCACHE":         filepath.Join(dir, "modules"),
		"GOBIN":              dir,
		"GOFLAGS":            "-modcacherw",
		"GOSUMDB":            "off",
		"GOPRIVATE":          modulePath,
		"GIT_ALLOW_PROTOCOL": "file",
		"GIT_CONFIG_COUNT":   "1",
		"GIT_CONFIG_KEY_0":   "url.file://" + repository + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://" + modulePath,
	} {
		t.Setenv(name, value)
	}
	shell(t, dir, `go install "$1/cmd/stridescope@$(git -C "$2" rev-parse HEAD)"`, modulePath, repository)
	program, home := filepath.Join(dir, "stridescope"), t.TempDir()
	usePlayground(t, startServer(t, program, "HOME="+home, "XDG_CACHE_HOME="+home))
	// The second start has no Go on its PATH, so the site comes from the cache.
	usePlayground(t, startServer(t, program, "HOME="+home, "XDG_CACHE_HOME="+home, "PATH="))
	copiesOnTheGPU(t, program)
}
