package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

func inline(t *testing.T, text string, declared ...Field) *Table {
	t.Helper()
	out, err := FromInline([]byte(text), declared, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func describe(t *Table) string {
	s := fmt.Sprint(t.Schema())
	for i := range t.Len() {
		s += " " + t.Row(i).String()
	}
	return s
}

func diagnostic(err error) (d diag.Diagnostic) {
	errors.As(err, &d)
	return d
}

func TestNewTableChecks(t *testing.T) {
	one, two := ColumnOf(Int(1)), ColumnOf(Int(1), Int(2))
	a, b := Field{"a", KindInt}, Field{"b", KindInt}
	for name, c := range map[string]struct {
		schema Schema
		cols   []Column
		want   diag.Code
	}{
		"no fields":  {nil, nil, diag.ResolveInvalidTable},
		"no column":  {Schema{a, b}, []Column{one}, diag.ResolveInvalidTable},
		"nil column": {Schema{a}, []Column{nil}, diag.ResolveInvalidTable},
		"same name":  {Schema{a, a}, []Column{one, one}, diag.ResolveInvalidTable},
		"lengths":    {Schema{a, b}, []Column{one, two}, diag.ResolveInvalidTable},
		"kind":       {Schema{{"a", KindBool}}, []Column{one}, diag.ResolveInvalidTable},
		"row cap":    {Schema{a}, []Column{two}, diag.ResolveTooManyRows},
		"valid":      {Schema{a, b}, []Column{one, one}, ""},
	} {
		if _, err := NewTable(c.schema, c.cols, limits.Limits{Rows: 1}); diagnostic(err).Code != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestFromInline(t *testing.T) {
	for text, want := range map[string]string{
		`[{"b":1},{"a":"x","b":1.5},{"a":null}]`: `[{b float} {a string}] {"b":1} {"b":1.5,"a":"x"} {"a":null}`,
		`[1,"a",null]`:                           `[{data any}] {"data":1} {"data":"a"} {"data":null}`,
		`[[1,2]]`:                                `[{0 int} {1 int}] {"0":1,"1":2}`,
		`{"a":{"b":[1]},"c":1,"c":true}`:         `[{a any} {c bool}] {"a":{"b":[1]},"c":true}`,
		`[{},{}]`:                                "[{" + Hidden + " bool}] {} {}",
		`[]`:                                     "[{" + Hidden + " bool}]",
	} {
		if got := describe(inline(t, text)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDeclaredFields(t *testing.T) {
	declared := Schema{{"d", KindDate}, {"t", KindTimestamp}, {"f", KindFloat}, {"i", KindInt}}
	got := describe(inline(t, `[{"x":0,"i":2.0,"f":1,"t":"2026-03-31T12:00:00+02:00","d":"1969-12-31"}]`, declared...))
	want := `[{d date} {t timestamp} {f float} {i int} {x int}] {"d":"1969-12-31","t":"2026-03-31T10:00:00Z","f":1,"i":2,"x":0}`
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	for text, at := range map[string]diag.Pointer{
		`[{},{"i":1.5}]`:                     "/1/i",
		`[{"f":"1"}]`:                        "/0/f",
		`[{"d":"2026-02-30"}]`:               "/0/d",
		`[{"t":0},{"t":"2026-01-01 10:00"}]`: "/1/t",
	} {
		_, err := FromInline([]byte(text), declared, limits.Limits{})
		if d := diagnostic(err); d.Code != diag.ResolveInlineTypeMismatch || d.Pointer != at {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestSparseRowsMeetTheMemoryLimit(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `{"k%d":1}`, i)
	}
	if _, err := FromJSONLines([]byte(text.String()), nil, limits.Limits{Memory: 1 << 20}); diagnostic(err).Code != diag.LimitExceeded {
		t.Errorf("got %v", err)
	}
}

func TestHashes(t *testing.T) {
	base := inline(t, `[{"a":1,"b":2},{"a":3,"b":4}]`)
	if base.Hash() != inline(t, `[{"b":2,"a":1}, {"a":3,"b":4.0}]`).Hash() {
		t.Error("key order or spacing changed the hash")
	}
	first := Filter(base, []bool{true, false}, "x")
	if describe(first) != `[{a int} {b int}] {"a":1,"b":2}` || first.Hash() != Filter(base, []bool{true, false}, "x").Hash() {
		t.Errorf("Filter gave %s", describe(first))
	}
	seen := map[uint64]bool{}
	for i, other := range []*Table{
		base, first, Filter(base, []bool{true, false}, "y"), Filter(base, []bool{false, true}, "x"),
		inline(t, `[{"a":1,"b":2},{"a":3,"b":4}]`, Field{"a", KindFloat}), inline(t, `[{"a":1,"b":2},{"a":3,"b":"4"}]`),
		base.Slice(0, 1), base.Slice(1, 2),
	} {
		if seen[other.Hash()] {
			t.Errorf("table %d repeats a hash", i)
		}
		seen[other.Hash()] = true
	}
	if base.Slice(0, 1).Digest() != first.Digest() || base.Digest() == first.Digest() {
		t.Error("the digest does not follow the content")
	}
}

func ExampleFromInline() {
	t, _ := FromInline([]byte(`[{"city": "Oslo", "mm": 4}, {"city": "Rome", "mm": 0.5}]`), nil, limits.Limits{})
	fmt.Println(t.Schema(), t.Column("mm").(*FloatColumn).Values)
	// Output: [{city string} {mm float}] [4 0.5]
}

func BenchmarkFromInline(b *testing.B) {
	data := []byte("[" + strings.Repeat(`{"name":"alpha","x":12.5,"n":1234},`, 1000) + "]")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := FromInline(data, nil, limits.Limits{}); err != nil {
			b.Fatal(err)
		}
	}
}
