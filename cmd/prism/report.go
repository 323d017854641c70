package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/prism/prism/diag"
)

// reporter collects what goes wrong.
type reporter struct {
	style  string // "text" or "json"
	held   diag.List
	failed bool
}

// report prints warnings and an error, either of which may be nil, and says whether there was no error.
func (a *app) report(warnings diag.List, err error) bool {
	problems := slices.Concat(warnings, diag.From(err, diag.RenderWrite, "")).Sorted()
	a.failed = a.failed || problems.HasErrors()
	if a.style == "json" {
		a.held = append(a.held, problems...)
	} else if len(problems) > 0 {
		_, _ = fmt.Fprintln(a.stderr, problems.Error()) // there is nowhere left to report a failure
	}
	return !problems.HasErrors()
}

// flush prints the diagnostics of the whole run as one JSON array, if that is the style.
func (a *app) flush() {
	if a.style == "json" {
		_ = json.NewEncoder(a.stderr).Encode(append(diag.List{}, a.held...)) // as above
	}
}
