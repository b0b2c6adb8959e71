package npy

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stridescope/stridescope/layoutcore"
)

//go:embed testdata/headers.json
var recordedJSON []byte

type recording struct {
	Header   string
	Shape    []int64
	ItemSize int64
	Fortran  bool
}

func recordings(tb testing.TB) []recording {
	var all []recording
	if err := json.Unmarshal(recordedJSON, &all); err != nil || len(all) == 0 {
		tb.Fatal("no recordings:", err)
	}
	return all
}

func TestNumPysHeadersAreReadAndWrittenBack(t *testing.T) {
	for _, want := range recordings(t) {
		file, _ := toLatin1(want.Header)
		r := bytes.NewReader(append(file, "data"...))
		header, err := ReadHeader(iotest.OneByteReader(r))
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		l := header.Layout
		if !slices.Equal(l.Shape(), want.Shape) || l.ItemSize() != want.ItemSize || l.CContiguous() == want.Fortran || r.Len() != 4 {
			t.Errorf("%q: got %v with %d bytes left", file, l, r.Len())
		}
		if got, err := header.Encode(); err != nil || !bytes.Equal(got, file) {
			t.Errorf("wrote %q, %v\nwant  %q", got, err, file)
		}
	}
}

func file(descr, fortran, shape string) []byte {
	return wrap(2, fmt.Appendf(nil, "{'descr': %s, 'fortran_order': %s, 'shape': %s}", descr, fortran, shape))
}

func TestOtherWritersAreRead(t *testing.T) {
	for _, text := range []string{
		`{"shape":(2,3),"fortran_order":False,"descr":"<i2"}`,
		"{u'descr': u'=i2',\n 'fortran_order': False, 'shape': (2L, 3L,), }",
		"{'descr': 'int16', 'fortran_order': False, 'shape': (2, 3)}",
	} {
		header, data, err := Parse(append(wrap(1, []byte(text)), "twelve bytes and more"...))
		if err != nil || header.Layout.String() != "int16 shape (2, 3), byte strides (6, 2), byte offset 0" || string(data) != "twelve bytes" {
			t.Errorf("%s: got %v, %q, %v", text, header.Layout, data, err)
		}
	}
}

func TestALongHeaderIsWrittenAsVersion2(t *testing.T) {
	want := file("["+strings.Repeat("('a_long_name', '<f4'), ", 4000)+"]", "False", "(0,)")
	header, _, err := Parse(want)
	if err != nil {
		t.Fatal(err)
	}
	got, err := header.Encode()
	if err != nil || got[len(magic)] != 2 || len(got)%dataAlignment != 0 || header.Layout.ItemSize() != 16000 {
		t.Errorf("wrote %q, %v for %v", got[:16], err, header.Layout)
	}
}

func wantInputError(t *testing.T, err error, word string) {
	t.Helper()
	var bad *layoutcore.Error
	if !errors.As(err, &bad) || bad.Hint == "" || !strings.Contains(bad.Message+bad.Hint, word) {
		t.Errorf("got %v, want an input error that says %q", err, word)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for word, bad := range map[string][]byte{
		"magic":                  []byte("hello, world"),
		"zip archive":            []byte("PK\x03\x04........"),
		"Git LFS":                []byte("version https://git-lfs"),
		"CRLF":                   bytes.ReplaceAll(append(file("'<f4'", "False", "()"), "data"...), []byte("\n"), []byte("\r\n")),
		"version is 4.0":         []byte(magic + "\x04\x00...."),
		"limit is 1 MiB":         []byte(magic + "\x02\x00\xff\xff\xff\xff"),
		"UTF-8":                  wrap(3, []byte("\xff")),
		"not a dictionary":       wrap(1, []byte("{'descr': '<f4'}")),
		"stops short":            wrap(1, []byte("{'descr': '<f4',")),
		"no value":               wrap(1, []byte("{'descr': }")),
		"closing quote":          wrap(1, []byte("{'descr")),
		"nesting":                wrap(1, bytes.Repeat([]byte("["), 5000)),
		"cannot be read":         file("np.float32", "False", "()"),
		"True or False":          file("'<f4'", "0", "()"),
		"tuple of integers":      file("'<f4'", "False", "(5)"),
		"negative":               file("'<f4'", "False", "(-1,)"),
		"overflows int64":        file("'<f4'", "False", "(99999999999999999999,)"),
		"element count":          file("'<f4'", "False", "(4294967296, 4294967296)"),
		"rank 65":                file("'<f4'", "False", "("+strings.Repeat("1,", 65)+")"),
		"not one of NumPy's":     file("'bfloat16'", "False", "()"),
		"pickled":                file("[('a', '|O')]", "False", "()"),
		"0 bytes":                file("[]", "False", "()"),
		"a name and a dtype":     file("['<f4']", "False", "()"),
		"record overflows":       file("[('a', '<f8', (4294967296, 4294967296))]", "False", "()"),
		"needs 24 bytes of data": file("'<f4'", "True", "(2, 3)"),
	} {
		_, _, err := Parse(bad)
		wantInputError(t, err, word)
	}
}

func TestEveryTruncationIsCalledShort(t *testing.T) {
	whole := append(file("'<f4'", "False", "(3,)"), make([]byte, 12)...)
	for length := range len(whole) {
		_, _, err := Parse(whole[:length])
		wantInputError(t, err, "too short")
	}
}

func TestAReadersErrorIsPassedOn(t *testing.T) {
	if _, err := ReadHeader(iotest.ErrReader(iotest.ErrTimeout)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestEncodeRefusesWhatNumPyCannotLoad(t *testing.T) {
	for word, c := range map[string]struct {
		dtype, fields string
		stride        int64
	}{
		"Use V2":          {"bf16", "", 2},
		"dtype object":    {"object", "", 8},
		"neither":         {"float32", "", 8},
		"do not describe": {"V4", "[('a', '<f8')]", 4},
	} {
		dtype, _ := layoutcore.ParseDType(c.dtype)
		l, _ := layoutcore.New([]int64{3}, []int64{c.stride}, 0, dtype)
		_, err := Header{l, c.fields}.Encode()
		wantInputError(t, err, word)
	}
}

func FuzzHeader(f *testing.F) {
	for _, seed := range recordings(f) {
		f.Add(seed.Header[strings.IndexByte(seed.Header, '{'):])
	}
	f.Fuzz(func(t *testing.T, text string) {
		header, err := ReadHeader(bytes.NewReader(wrap(3, []byte(text))))
		if err != nil {
			wantInputError(t, err, "")
			return
		}
		encoded, err := header.Encode()
		if err != nil {
			t.Fatal(err)
		}
		again, err := ReadHeader(bytes.NewReader(encoded))
		if err != nil || again.Fields != header.Fields || again.Layout.DType() != header.Layout.DType() ||
			!slices.Equal(again.Layout.Shape(), header.Layout.Shape()) || again.Layout.CContiguous() != header.Layout.CContiguous() {
			t.Fatalf("%v came back as %v, %v", header, again, err)
		}
	})
}
