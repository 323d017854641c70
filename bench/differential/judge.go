package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"

	"github.com/prism/prism/diag"
)

// outcome is what became of a spec. It also names the folder that the spec is left in.
type outcome string

const (
	matched    outcome = "match"
	missed     outcome = "miss"
	undrawable outcome = "reference-failed"
	deliberate outcome = "deliberate"
)

// departs reports whether Prism says that it differs from Vega-Lite on purpose.
// It is asked before the pictures are compared. Where an unknown field is only
// a warning it reads as null, so the pictures must still match.
func departs(d diag.Diagnostic) bool {
	return d.Code == diag.ScaleNotPositive || d.Code == diag.ResolveUnknownField && d.Severity == diag.Error
}

type verdict struct {
	outcome   outcome
	detail    string
	refusal   diag.Code // of the error, if Prism drew nothing
	want, got string
}

// judge draws specs both ways and compares the pictures.
type judge struct {
	prism, conform string // programs
	reference      reference
	scratch        string // the start of the names of its two files
}

func (j *judge) judge(spec object) (verdict, error) {
	text, err := json.Marshal(spec)
	if err != nil {
		return verdict{}, err
	}
	want, err := j.reference.draw(text)
	if err != nil || want.Error != "" {
		return verdict{outcome: undrawable, detail: want.Error}, err
	}
	got, diagnostics, err := j.render(text)
	if err != nil {
		return verdict{}, err
	}
	v := verdict{outcome: missed, want: want.SVG, got: got.SVG, detail: got.Error}
	for _, d := range diagnostics {
		if departs(d) {
			return verdict{outcome: deliberate, detail: d.Error()}, nil
		}
		if d.Severity == diag.Error && v.refusal == "" {
			v.refusal, v.detail = d.Code, d.Error()
		}
	}
	if got.Error != "" {
		return v, nil
	}
	if v.detail, err = j.differences(want.SVG, got.SVG); v.detail == "" {
		v.outcome = matched
	}
	return v, err
}

func (j *judge) render(spec []byte) (drawing, diag.List, error) {
	svg, report, ok, err := execute(spec, j.prism, "render", "--diagnostics", "json", "-")
	var diagnostics diag.List
	_ = json.Unmarshal([]byte(report), &diagnostics) // a crash is not JSON, and is reported as it is
	if !ok {
		return drawing{Error: "prism failed: " + report}, diagnostics, err
	}
	return drawing{SVG: svg}, diagnostics, err
}

// differences returns what conform says of two pictures, or "" if they match.
func (j *judge) differences(want, got string) (string, error) {
	wantFile, gotFile := j.scratch+".want.svg", j.scratch+".got.svg"
	if err := errors.Join(os.WriteFile(wantFile, []byte(want), 0o644), os.WriteFile(gotFile, []byte(got), 0o644)); err != nil {
		return "", err
	}
	_, report, ok, err := execute(nil, j.conform, "diff", wantFile, gotFile)
	if !ok && report == "" {
		report = "conform failed"
	}
	return report, errors.Join(err, os.Remove(wantFile), os.Remove(gotFile))
}

// execute runs a program, and reports whether it succeeded. The error is for one that cannot be run.
func execute(input []byte, program string, args ...string) (stdout, stderr string, ok bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), drawLimit)
	defer cancel()
	var out, report strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &out, &report
	err = cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return out.String(), strings.TrimSpace(report.String()), false, nil
	}
	return out.String(), strings.TrimSpace(report.String()), err == nil, err
}
