package codes

import (
	"flag"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

var update = flag.Bool("update", false, "rewrite docs/errors.md")

func entries(t *testing.T) []Entry {
	t.Helper()
	all, err := All()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEveryCodeIsExplainedInOrder(t *testing.T) {
	text, err := os.ReadFile("../../diag/codes.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared, explained []diag.Code
	for _, m := range regexp.MustCompile(`(\w+) Code = "(\w+)"`).FindAllStringSubmatch(string(text), -1) {
		name, code := m[1], diag.Code(m[2])
		if !strings.EqualFold("PRISM"+name, strings.ReplaceAll(m[2], "_", "")) && code != diag.ResolveTooManyRows {
			t.Errorf("the constant %s does not spell %s", name, code)
		}
		declared = append(declared, code)
	}
	for _, e := range entries(t) {
		if explained = append(explained, e.Code); e.Means == "" || e.Fix == "" || (e.Spec == "") == (e.Example == "") {
			t.Errorf("%s needs a meaning, a fix, and either a spec or an example", e.Code)
		}
	}
	if slices.Sort(declared); !slices.Equal(declared, explained) {
		t.Errorf("diag declares\n%v\nbut codes.yaml explains\n%v", declared, explained)
	}
}

func TestEachSpecGetsItsCode(t *testing.T) {
	for _, e := range entries(t) {
		if e.Spec == "" {
			continue
		}
		warnings, err := prism.Render(t.Context(), io.Discard, []byte(e.Spec))
		got := append(diag.From(err, diag.InternalError, ""), warnings...)
		if !slices.ContainsFunc(got, func(d diag.Diagnostic) bool { return d.Code == e.Code }) {
			t.Errorf("the spec for %s gets %v", e.Code, got)
		}
	}
}

func TestPageIsCurrent(t *testing.T) {
	const file = "../../docs/errors.md"
	var page strings.Builder
	page.WriteString("# Error codes\n\n`prism errors CODE` prints these too. [Diagnostics](diagnostics.md) describes their form. This page is made from `internal/codes/codes.yaml`.\n")
	for _, e := range entries(t) {
		page.WriteString("\n## " + string(e.Code) + "\n\n" + e.Text())
	}
	if *update {
		if err := os.WriteFile(file, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(file); err != nil || string(written) != page.String() {
		t.Errorf("docs/errors.md is out of date (%v); run this test with -update", err)
	}
}
