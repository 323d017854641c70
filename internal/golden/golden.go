// Package golden checks charts against golden files. It is the engine of both "prism test" and package prismtest.
//
// A [Suite] finds the specs in a folder, draws their cases and yields a [Result] for each. [Files.Check] does the same
// for one picture. Results can be printed, or written as an HTML report or as JUnit XML.
package golden

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/drawn"
)

// Pins returns the options that keep a chart the same from day to day. Stored goldens depend on these values, so they
// can never change. The time zone and the fonts need no pin, since a render takes neither from the machine.
// The digests make a local picture part of the chart that shows it.
func Pins() []prism.Option {
	return []prism.Option{prism.SVG, prism.Now(time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)), prism.Seed(0), prism.DigestImages()}
}

// Stamp is the first line of a golden file, and says who looks after it. Like the pins, it can never change.
type Stamp string

// Only a file with OfSpec is ever deleted.
const (
	OfSpec   Stamp = "<!-- prism golden file: drawn from a spec -->"
	OfGoTest Stamp = "<!-- prism golden file: drawn by a Go test -->"
)

func (s Stamp) on(file []byte) bool {
	return bytes.Contains(file[:min(len(file), headSize)], []byte(s))
}

// headSize is how much of a file shows whose it is.
const headSize = 512

// isChart reports whether a file starts as Prism's SVG does.
func isChart(file []byte) bool {
	return bytes.Contains(file[:min(len(file), headSize)], []byte(` class="marks"`))
}

// Status is how a check ended.
type Status string

// The first four are successes.
const (
	Passed   Status = "passed"
	Created  Status = "created"
	Updated  Status = "updated"
	Deleted  Status = "deleted"
	Changed  Status = "changed"
	Missing  Status = "missing"
	Orphaned Status = "orphaned"
	Broken   Status = "broken"
)

// Failed reports whether the status fails a test.
func (s Status) Failed() bool { return s != Passed && s != Created && s != Updated && s != Deleted }

// Result is the outcome for one golden file, or for a spec whose cases are not known.
type Result struct {
	Name   string // the path within the folder, without extensions: "sales/by-region.dark"
	Path   string // of the golden file, or of whichever file is at fault
	Case   string // set if Path is a spec that one case could not draw
	Status Status
	// Changes says what differs, for Changed and Updated.
	Changes []string
	// Problems holds the chart's warnings and, if the result is a failure, at least one error.
	Problems diag.List

	// What a report shows. Either picture may be nil.
	before, after, overlay []byte
	sizes                  [2][2]float64 // of before and after
}

func (r *Result) fail(status Status, d diag.Diagnostic) {
	d.File = r.Path
	r.Status, r.Problems = status, append(r.Problems, d)
}

// Files says what becomes of golden files.
type Files struct {
	// Update makes the files agree with the charts. One that already does is left as it is.
	Update bool
	// Write replaces a file, making its folder if need be.
	Write func(path string, data []byte) error
	// Mend is what a user runs to update the files.
	Mend string
}

// Check compares a picture with the golden file at a path.
func (f Files) Check(name, path string, picture []byte, stamp Stamp) Result {
	r := Result{Name: name, Path: path, Status: Passed}
	stored, err := os.ReadFile(path)
	if err == nil && bytes.Equal(bytes.TrimSpace(bytes.TrimPrefix(stored, []byte(stamp))), bytes.TrimSpace(picture)) {
		return r
	}
	after, unreadable := drawn.Read(picture)
	if unreadable != nil {
		r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "what was drawn is not an SVG that can be compared: %v", unreadable))
		return r
	}
	r.after, r.sizes[1] = picture, [2]float64{after.Width, after.Height}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.fail(Missing, diag.Errorf(diag.TestMissing, "", "there is no golden file").WithHint("write it with %s", f.Mend))
	case err != nil:
		r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "the golden file cannot be read: %v", err))
		return r
	case stamp == OfSpec && !stamp.on(stored) && !isChart(stored) && bytes.Contains(stored, []byte("<svg")):
		r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "this is where the golden file belongs, but Prism did not draw it").
			WithHint("rename the picture or the spec"))
		return r
	default:
		if f.compare(&r, stored, after); r.Status == Passed {
			return Result{Name: name, Path: path, Status: Passed}
		}
	}
	if f.Update {
		f.update(&r, stamp)
	}
	return r
}

func (f Files) compare(r *Result, stored []byte, after *drawn.Picture) {
	before, err := drawn.Read(stored)
	if err != nil {
		r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "the golden file is damaged: %v", err).WithHint("restore it, or replace it with %s", f.Mend))
	} else if d := drawn.Compare(before, after); d != nil {
		r.Changes, r.before, r.overlay, r.sizes[0] = d.Summary(), stored, d.Overlay(), [2]float64{before.Width, before.Height}
		r.fail(Changed, diag.Errorf(diag.TestChanged, "", "%s", strings.Join(r.Changes, "; ")).WithHint("if that is right, accept it with %s", f.Mend))
	}
}

func (f Files) update(r *Result, stamp Stamp) {
	status := Updated
	if r.Status == Missing {
		status = Created
	}
	// Nothing may come before an XML declaration, and the file needs none.
	picture := r.after
	if _, rest, ok := bytes.Cut(picture, []byte("?>")); ok && bytes.HasPrefix(picture, []byte("<?xml")) {
		picture = rest
	}
	if r.Status, r.Problems = status, diag.From(f.Write(r.Path, append([]byte(stamp+"\n"), picture...)), diag.RenderWrite, ""); r.Problems.HasErrors() {
		r.Status = Broken
	}
}

// DropPictures frees what only a report needs.
func (r *Result) DropPictures() { r.before, r.after, r.overlay = nil, nil, nil }
