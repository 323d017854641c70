package limits_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

func ExampleLimits_Check() {
	fmt.Println(limits.Limits{Views: 100}.Check(limits.Views, 400, "/facet", "the panels"))
	// Output:
	// error[PRISM_LIMIT_EXCEEDED] /facet: the panels would come to 400, over the views limit of 100
	//     if that is intended, raise it with --limit views=VALUE, or in limits.Limits
}

func TestSet(t *testing.T) {
	for text, want := range map[string]int64{"5000": 5000, "1e8": 1e8, "512MiB": 512 << 20, "2 GB": 2e9, "10k": 1e4, "0": 0, "-1": 0, "lots": 0, "NaN": 0} {
		var l limits.Limits
		if err := l.Set(limits.Memory, text); l.Memory != want || (err == nil) != (want > 0) {
			t.Errorf("Set(%q) gave %d, %v; want %d", text, l.Memory, err, want)
		}
	}
	if err := new(limits.Limits).Set("size", "1"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestZeroMeansDefault(t *testing.T) {
	for _, name := range limits.Names() {
		if got := (limits.Limits{}).Get(name); got != limits.Default().Get(name) || got < limits.Tight().Get(name) {
			t.Errorf("%s is %d", name, got)
		}
	}
}

func TestRowCapHasItsOwnCode(t *testing.T) {
	var d diag.Diagnostic
	if err := (limits.Limits{Rows: 1}).Check(limits.Rows, 2, "", "rows"); !errors.As(err, &d) || d.Code != "PRISM_RESOLVE_007" {
		t.Errorf("got %v", err)
	}
}
