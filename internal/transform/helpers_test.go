package transform

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/table"
)

// inline returns a source of JSON rows, in which ' stands for ".
func inline(rows string) *dag.Source {
	return &dag.Source{At: "/data", Inline: []byte(strings.ReplaceAll(rows, "'", `"`))}
}

func field(name string) dag.Field { return dag.Field{Name: name, At: diag.Pointer("/field").Key(name)} }

func fields(names ...string) []dag.Field {
	fs := make([]dag.Field, len(names))
	for i, name := range names {
		fs[i] = field(name)
	}
	return fs
}

// encode selects the named fields.
func encode(in dag.Node, names ...string) *dag.Encode {
	n := &dag.Encode{In: in, At: "/encoding"}
	for _, name := range names {
		n.Columns = append(n.Columns, dag.Output{As: field(name).Column(), Field: field(name)})
	}
	return n
}

// show prints a table as its field names and then its rows, with | between them.
func show(t *table.Table) string {
	lines := []string{strings.Join(t.Schema().Names(), " ")}
	for i := range t.Len() {
		var cells []string
		for _, name := range t.Schema().Names() {
			cells = append(cells, t.Column(name).ValueAt(i).String())
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, " | ")
}

// run evaluates one root, and returns it printed, with the warnings.
func run(t testing.TB, n dag.Node, opts plan.Options) (string, diag.List) {
	t.Helper()
	x := plan.NewExecutor([]dag.Node{n}, opts)
	out, err := x.Table(t.Context(), n)
	if err := errors.Join(err, x.Close()); err != nil {
		t.Fatal(err)
	}
	return show(out), x.Warnings()
}

// failure evaluates a root that must fail, and returns its diagnostics.
func failure(t *testing.T, n dag.Node, opts plan.Options) diag.List {
	t.Helper()
	out, err := plan.NewExecutor([]dag.Node{n}, opts).Table(t.Context(), n)
	if err == nil {
		t.Fatalf("got %.200s, want an error", show(out))
	}
	return diag.From(err, "NOT_A_DIAGNOSTIC", "")
}

// expectOne expects exactly one diagnostic, whose message or hint has the text.
func expectOne(t *testing.T, list diag.List, code diag.Code, at diag.Pointer, text string) {
	t.Helper()
	if len(list) != 1 || list[0].Code != code || list[0].Pointer != at || !strings.Contains(list[0].Error(), text) {
		t.Errorf("got %v\nwant one %s at %q with %q", list, code, at, text)
	}
}

// check expects a node to give those rows and no warning, with the optimiser on and off.
func check(t *testing.T, n dag.Node, want string) {
	t.Helper()
	for _, off := range []bool{false, true} {
		if got, warnings := run(t, n, plan.Options{Unoptimised: off}); got != want || len(warnings) > 0 {
			t.Errorf("unoptimised %t:\n got %s\nwant %s\n%v", off, got, want, warnings)
		}
	}
}

// checkNumbers is check for results whose numbers need only agree to nine digits.
func checkNumbers(t *testing.T, n dag.Node, want string) {
	t.Helper()
	got, _ := run(t, n, plan.Options{})
	a, b := strings.Fields(got), strings.Fields(want)
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		x, xErr := strconv.ParseFloat(a[i], 64)
		y, yErr := strconv.ParseFloat(b[i], 64)
		same = a[i] == b[i] || xErr == nil && yErr == nil && math.Abs(x-y) < 1e-9*max(1, math.Abs(y))
	}
	if !same {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
