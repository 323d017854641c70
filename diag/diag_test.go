package diag_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/prism/prism/diag"
)

func ExampleDiagnostic() {
	d := diag.Errorf(diag.ResolveUnknownField, diag.Pointer("/encoding").Key("y").Key("field"), "the data has no field %q", "revnue")
	d.File, d.Line, d.Column = "sales.vl.json", 9, 21
	if near, ok := diag.Nearest("revnue", []string{"region", "revenue"}); ok {
		d = d.WithHint("did you mean %q?", near)
	}
	fmt.Println(d)
	// Output:
	// sales.vl.json:9:21: error[PRISM_RESOLVE_UNKNOWN_FIELD] /encoding/y/field: the data has no field "revnue"
	//     did you mean "revenue"?
}

func TestNearest(t *testing.T) {
	names := []string{"x", "color", "Horsepower", "title"}
	for typed, want := range map[string]string{"colour": "color", "horsepower": "Horsepower", "titel": "title", "y": "", "weight": ""} {
		if got, _ := diag.Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestPointerEscapesKeys(t *testing.T) {
	p := diag.Pointer("").Key("a/b~").Index(2)
	if p != "/a~1b~0/2" || p.Parent() != "/a~1b~0" || p.Parent().Parent().Parent() != "" {
		t.Errorf("pointer %q has parent %q", p, p.Parent())
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	if got, want := diag.Warnf("C", "", "a\x1b[2Jb").Error(), `warning[C]: a\x1b[2Jb`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFromKeepsEveryBranchAndCause(t *testing.T) {
	one := diag.Errorf(diag.ResolveUnknownField, "/a", "one")
	list := diag.From(errors.Join(fmt.Errorf("wrapped: %w", one), fs.ErrNotExist, context.Canceled, diag.List{one}), diag.InternalError, "/b")
	if len(list) != 4 || list[0] != one || list[1].Pointer != "/b" || list[2].Code != diag.RenderCancelled {
		t.Fatalf("got %v", list)
	}
	if err := list.Sorted().Err(); !errors.Is(err, fs.ErrNotExist) || !errors.Is(err, context.Canceled) || len(list.Sorted()) != 3 {
		t.Errorf("causes are lost, or twins kept, in %v", err)
	}
}
