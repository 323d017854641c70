package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func TestCanonicalForm(t *testing.T) {
	for text, want := range map[string]string{
		`datum['a']+( 1.0*b )`:      `datum.a + 1 * b`,
		`(a+b)*-(-c)`:               `(a + b) * -(-c)`,
		`a-(b-c)`:                   `a - (b - c)`,
		`if(a,'x',datum["a b"][0])`: `a ? "x" : datum["a b"]["0"]`,
		`test(/[/]/i, a) / 2`:       `test(regexp("[/]", "i"), a) / 2`,
		`{a:[1,],2:datum[k]}`:       `{"a": [1], "2": datum[k]}`,
	} {
		if got := mustParse(t, text).String(); got != want {
			t.Errorf("%s prints as %s, want %s", text, got, want)
		}
	}
	if e := mustParse(t, "random()"); e.Key() == e.WithAt("/other").Key() {
		t.Error("two random streams share a key")
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct {
		text string
		code diag.Code
		says string
	}{
		{"datum.a = 1", diag.ExprSyntax, "compare with =="},
		{"datum.unit price", diag.ExprSyntax, "at character 12"},
		{"datum.a.toUpperCase()", diag.ExprSyntax, "no methods"},
		{"'abc", diag.ExprSyntax, "closing quote"},
		{"", diag.ExprSyntax, "found the end"},
		{"/(/", diag.ExprSyntax, "not closed"},
		{"timeformat(1)", diag.ExprUnknownFunction, `"timeFormat"`},
		{"clamp(1)", diag.ExprArgument, "needs 3"},
		{strings.Repeat("(", 300) + "1", diag.LimitExceeded, "nesting"},
		{strings.Repeat("1+", 20000) + "1", diag.LimitExceeded, "nesting"},
	} {
		_, err := Parse(c.text, "/here", limits.Limits{})
		var d diag.Diagnostic
		if !errors.As(err, &d) || d.Code != c.code || d.Pointer != "/here" || !strings.Contains(d.Error(), c.says) {
			t.Errorf("%.30s: got %v, want %s saying %s", c.text, err, c.code, c.says)
		}
	}
	mustParse(t, strings.Repeat("a == 1 ? 2 : ", 1000)+"3")
}

func TestFieldPath(t *testing.T) {
	for field, want := range map[string]string{
		`a`: `a []`, `a.b`: `a.b [a b]`, `a\.b`: `a.b []`, `a[0].b`: `a[0].b [a 0 b]`,
		`a['x.y']`: `a['x.y'] [a x.y]`, `['a.b']`: `a.b []`, `a[`: `a[ []`, `No.`: `No. []`,
	} {
		if e := FieldPath(field); fmt.Sprint(e.Name(), " ", e.Path()) != want {
			t.Errorf("%s is %s %q, want %s", field, e.Name(), e.Path(), want)
		}
	}
}

func TestReads(t *testing.T) {
	got := mustParse(t, "scale('x', datum.a.b) + width * datum.c + length(data('d')) + format(now(), '') + geoScale('p')").Reads()
	const want = "{Fields:[a a.b c] Times:[] Ordered:[] Datum:false Names:[width] Scales:[x] Projections:[p] Data:[d] Computed:false Random:false Now:true Locale:true}"
	if s := fmt.Sprintf("%+v", got); s != want {
		t.Errorf("got %s", s)
	}
	if r := mustParse(t, "domain(datum[k]) + sampleNormal()").Reads(); !r.Datum || !r.Computed || !r.Random {
		t.Errorf("got %+v", r)
	}
}

func TestCheck(t *testing.T) {
	schema := table.Schema{{Name: "revenue"}, {Name: "a.b"}}
	list := mustParse(t, "isDefined(datum.x) ? datum.x : datum.revnue + datum.revnue + datum.a.b").Check(schema)
	if len(list) != 1 || list[0].Hint != `did you mean "revenue"?` || list[0].Pointer != "/test" {
		t.Errorf("got %v", list)
	}
}

func TestSubstituteFolds(t *testing.T) {
	values := map[string]*Expr{"k": Text("price"), "on": Bool(false), "n": Number(2)}
	for text, want := range map[string]string{
		"datum[k] > n * 3":              "datum.price > 6",
		"on ? datum.a : upper(k)":       `"PRICE"`,
		"!on && datum.a < other":        "datum.a < other",
		"datetime(2020, n) + random()":  "datetime(2020, 2) + random()",
		"n > '2020-01-01' || length(k)": `2 > "2020-01-01" || 5`,
	} {
		if got := mustParse(t, text).Substitute(func(name string) *Expr { return values[name] }).String(); got != want {
			t.Errorf("%s becomes %s, want %s", text, got, want)
		}
	}
}

// FuzzExpr checks that nothing panics, and that the canonical form reads back as itself.
func FuzzExpr(f *testing.F) {
	for _, c := range vegaCases(f)[:300] {
		f.Add(c[0])
	}
	f.Add("datum.s ? length(datum.s) : datum.n[0] + datum['n']")
	batch := mustTable(f, []string{"n", "s"}, table.ColumnOf(table.Int(1), table.Null()), table.Repeat(table.String("a"), 2))
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text, "", limits.Limits{})
		if err != nil {
			return
		}
		again, err := Parse(e.String(), "", limits.Limits{Depth: 1 << 20})
		if err != nil || again.String() != e.String() {
			t.Fatalf("%q prints as %s, which reads as %v, %v", text, e, again, err)
		}
		env := &Env{Limits: limits.Limits{Memory: 1 << 20, Marks: 1000}}
		if c, err := e.Evaluator(env).Column(batch, 0); err == nil && c.Len() != batch.Len() {
			t.Fatalf("%q gives %d rows", text, c.Len())
		}
	})
}
