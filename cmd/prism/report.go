package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism/diag"
)

// reporter collects what goes wrong. It ignores its own failures to write, having nowhere left to report them.
type reporter struct {
	style string // "text" or "json"
	// reword, if not nil, puts a diagnostic in the terms of the command's flags.
	reword func(diag.Diagnostic) diag.Diagnostic
	held   diag.List
	failed diag.Code // of the first error
}

// report prints warnings and an error, either of which may be nil, and says whether there was no error.
func (a *app) report(warnings diag.List, err error) bool {
	problems := slices.Concat(warnings, diag.From(err, diag.RenderWrite, "")).Sorted()
	for _, d := range problems {
		if a.reword != nil {
			d = a.reword(d)
		}
		if d.Code == diag.RenderCancelled {
			d.Message = strings.Replace(d.Message, context.Canceled.Error(), "interrupted", 1)
		}
		if d.Severity == diag.Error {
			a.fail(d.Code)
		}
		if a.style == "json" {
			a.held = append(a.held, d)
		} else {
			a.print(d.Error()+"\n", fmt.Sprintf("%s[%s]", d.Severity, d.Code), d.Severity)
		}
	}
	return !problems.HasErrors()
}

func (a *app) fail(code diag.Code) {
	if a.failed == "" {
		a.failed = code
	}
}

// print writes text to standard error, with its label in the colour of a severity if there is colour.
func (a *app) print(text, label string, severity diag.Severity) {
	if a.coloured == nil {
		_, _ = io.WriteString(a.stderr, text)
		return
	}
	const red, yellow, plain = "\x1b[1;31m", "\x1b[1;33m", "\x1b[m"
	colour := red
	if severity == diag.Warning {
		colour = yellow
	}
	_, _ = io.WriteString(a.coloured, strings.Replace(string(plainText([]byte(text))), label, colour+label+plain, 1))
}

// note tells a person what is going on. It is left out where standard error is to hold only JSON.
func (a *app) note(format string, args ...any) {
	if a.style != "json" {
		_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
	}
}

// reportUsage reports a command line that is wrong.
func (a *app) reportUsage(cmd *cobra.Command, err error) {
	help := cmd.CommandPath() + " --help"
	if a.style == "json" {
		a.report(nil, diag.Errorf(diag.CommandUsage, "", "%v", err).WithHint("run '%s' for usage", help))
	} else {
		a.print(fmt.Sprintf("prism: %v\nRun '%s' for usage.\n", err, help), "prism:", diag.Error)
	}
}

// flush prints the diagnostics of the whole run as one JSON array, if that is the style.
func (a *app) flush() {
	if a.style == "json" {
		_ = json.NewEncoder(a.stderr).Encode(append(diag.List{}, a.held...))
	}
}

// strictly makes errors of warnings if --strict asks for that. It is for those that do not come from a render, which does so itself.
func strictly(strict bool, problems diag.List) diag.List {
	if strict {
		for i := range problems {
			problems[i].Severity = diag.Error
		}
	}
	return problems
}
