package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

// job is what the formats share during one render. Only the goroutine that
// walks the scene may use more of it than its context and options.
type job struct {
	ctx context.Context
	output.Options
	warnings diag.List
	warned   map[warningKey]bool
	missing  []rune              // characters that no font has
	pictures map[string]*picture // by URL; nil for one that failed
	sizeOnly bool                // pictures are measured and not decoded, which no limit can stop
	pixels   float64             // of all the pictures together
}

// warningKey names what a warning is about, so that it is given once.
type warningKey struct {
	code    diag.Code
	subject string
}

// maxWarnings stops a column of faulty values from giving a warning a row.
const maxWarnings = 20

func newJob(ctx context.Context, o output.Options) (*job, error) {
	o.Scale, o.PPI = cmp.Or(o.Scale, 1), cmp.Or(o.PPI, pointsPerInch)
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	if !(o.Scale > 0 && o.PPI > 0) || math.IsInf(o.Scale*o.PPI, 0) {
		return nil, diag.Errorf(diag.RenderPage, "", "cannot draw at scale %v and %v pixels an inch", o.Scale, o.PPI).
			WithHint("both must be numbers above zero")
	}
	j := &job{ctx: ctx, Options: o}
	return j, j.cancelled()
}

const pointsPerInch = 72

func (j *job) cancelled() error {
	if err := j.ctx.Err(); err != nil {
		return diag.Errorf(diag.RenderCancelled, "", "stopped while drawing: %v", err).WithCause(err)
	}
	return nil
}

func writeFailed(err error) error {
	if err == nil || errors.As(err, new(diag.Diagnostic)) {
		return err
	}
	return diag.Errorf(diag.RenderWrite, "", "cannot write the chart: %v", err).WithCause(err)
}

// warn records d, unless there has been a warning of its code about the same subject.
func (j *job) warn(subject string, d diag.Diagnostic) {
	key := warningKey{d.Code, subject}
	if j.warned[key] || len(j.warnings) >= maxWarnings {
		return
	}
	if j.warned == nil {
		j.warned = map[warningKey]bool{}
	}
	j.warned[key] = true
	j.warnings = append(j.warnings, d)
}

// maxMissing is how many missing characters a warning names.
const maxMissing = 12

// report returns the warnings of a finished render.
func (j *job) report() diag.List {
	if len(j.missing) == 0 {
		return j.warnings
	}
	var names []string
	for _, r := range j.missing[:min(len(j.missing), maxMissing)] {
		names = append(names, fmt.Sprintf("%q (%U)", string(r), r))
	}
	if len(j.missing) > maxMissing {
		names = append(names, "and more")
	}
	return append(j.warnings, diag.Warnf(diag.RenderMissingGlyph, "", "no font has %s; a box is drawn instead", strings.Join(names, ", ")).
		WithHint("supply a font that has them with --font, or write SVG, which leaves fonts to its viewer"))
}

// checkShapes warns of symbols that cannot be drawn.
func (j *job) checkShapes(m *scene.Mark) {
	if m.Kind != scene.Symbol {
		return
	}
	var checked string
	for _, shape := range values(&m.Shape) {
		if shape == checked {
			continue
		}
		checked = shape
		if err := scene.CheckShape(shape); err != nil {
			j.warn(shape, diag.Warnf(diag.RenderSymbol, "", "the shape %.60q cannot be drawn: %v", shape, err).
				WithHint(`use a name such as "circle", "square", "diamond" or "triangle-up", or SVG path data`))
		}
	}
}

// values returns every value that an attribute takes.
func values[T any](a *scene.Attr[T]) []T {
	if a.Each != nil {
		return a.Each
	}
	return []T{a.One}
}

// shapeCount returns how many shapes a mark draws: one an item, or one for a whole series.
func shapeCount(m *scene.Mark) int {
	if m.Kind.IsSeries() {
		return min(m.Len, 1)
	}
	return m.Len
}

// hidden reports whether shape i is left out. The hidden items of a series are only gaps in it.
func hidden(m *scene.Mark, i int) bool { return m.Hidden.At(i) && !m.Kind.IsSeries() }
