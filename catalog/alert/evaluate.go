package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/rows"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// maxPosted is the most rows that a webhook gets.
const maxPosted = 1000

// message is what a webhook gets.
type message struct {
	Version   int             `json:"version"`
	Alert     string          `json:"alert"`
	Cluster   string          `json:"cluster"`
	Tick      string          `json:"tick"`
	Time      time.Time       `json:"time"`
	Skipped   int64           `json:"skipped,omitempty"`
	RowCount  int             `json:"row_count"`
	Truncated bool            `json:"truncated"`
	Rows      json.RawMessage `json:"rows"`
	Chart     *picture        `json:"chart,omitempty"`
	Warnings  diag.List       `json:"warnings,omitempty"`
}

type picture struct {
	ContentType string `json:"content_type"`
	Data        []byte `json:"base64"`
}

// Preview runs an alert's spec now, and returns the JSON that its webhook would get, even if there are no rows. It sends and changes nothing.
func (m *Manager) Preview(ctx context.Context, name string) (message []byte, warnings diag.List, err error) {
	if err := m.ready(ctx); err != nil {
		return nil, nil, err
	}
	r, err := m.load(ctx, name)
	if err == nil {
		ctx, err = m.asCreator(ctx, r)
	}
	if err != nil {
		return nil, nil, err
	}
	r.Tick, r.Table = &storedTick{ID: "preview", Time: m.now()}, ""
	found, warnings, err := m.evaluate(ctx, r)
	if err != nil {
		return nil, warnings, err
	}
	return found.Message, warnings, nil
}

func (m *Manager) checkCreator(r *record) error {
	if m.cfg.SignIn && r.CreatedBy == "" {
		return diag.Errorf(diag.AlertIdentity, "", "the alert %q is not run, because sign-in is on and it has no creator", r.Name).
			WithHint("drop it, and create it again with --owner")
	}
	return nil
}

// asCreator replaces the context's caller, so that an alert never has the rights of whoever runs it.
func (m *Manager) asCreator(ctx context.Context, r *record) (context.Context, error) {
	caller, err := source.Caller{User: r.CreatedBy}, m.checkCreator(r)
	if err == nil && m.cfg.Identify != nil {
		asking, cancel := context.WithTimeout(ctx, m.cfg.Timeout)
		defer cancel()
		if caller, err = m.cfg.Identify(asking, r.CreatedBy); err != nil || caller == (source.Caller{}) {
			err = diag.Errorf(diag.AlertIdentity, "", "the alert %q is not run, because its creator %q cannot be signed in", r.Name, r.CreatedBy).WithCause(err)
		}
	}
	return source.WithCaller(ctx, caller), err
}

func (m *Manager) options(r *record, now time.Time) []prism.Option {
	opts := append(slices.Clone(m.cfg.Options), prism.Now(now))
	for name, value := range r.Params {
		opts = append(opts, prism.Param(name, value))
	}
	return opts
}

// evaluate runs the spec for the record's tick.
func (m *Manager) evaluate(ctx context.Context, r *record) (*result, diag.List, error) {
	ctx, cancel := context.WithTimeout(ctx, m.cfg.Timeout)
	defer cancel()
	name, inside := m.specName(r)
	chart, err := m.cfg.Engine.CompileNamed(name, []byte(r.Spec))
	if err != nil {
		return nil, nil, err
	}
	s := &sighting{chart: chart, opts: m.options(r, r.Tick.Time), limits: m.lake.Limits}
	if err := s.read(ctx); err != nil {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = diag.Errorf(diag.ServerTimeout, "", "the spec did not give its rows within %v", m.cfg.Timeout).WithHint("have it read less, or allow more time with --timeout")
		} else if !inside && hasCode(err, diag.SourceDenied) {
			err = errors.Join(err, diag.Errorf(diag.SourceDenied, "", "the alert was made from a spec in %q, which is not inside %q", r.SpecFolder, m.cfg.Dir).
				WithHint("if its URLs are relative, create it again with --dir, naming the folder that stands for the served one"))
		}
		return nil, nil, err
	}
	if err := m.checkSight(ctx, r, s); err != nil {
		return nil, nil, err
	}
	if r.URL != "" && s.rows.Len() > 0 {
		s.illustrate(ctx, r.Chart)
	}
	n := s.rows.Len()
	found := &result{Version: version, RowCount: n}
	found.Message, err = json.Marshal(message{
		Version: version, Alert: r.Name, Cluster: m.lake.Cluster, Tick: r.Tick.ID, Time: r.Tick.Time, Skipped: r.Tick.Untold,
		RowCount: n, Truncated: n > maxPosted, Rows: s.posted, Chart: s.picture, Warnings: s.warnings,
	})
	if err == nil && r.Table != "" {
		err = found.keep(s.rows, m.lake.Limits)
	}
	return found, s.warnings, err
}

// sighting is what a spec gives at one moment.
type sighting struct {
	chart  *prism.Chart
	opts   []prism.Option
	limits limits.Limits

	rows     *table.Table
	posted   []byte // the first rows, as JSON
	picture  *picture
	warnings diag.List
}

func (s *sighting) read(ctx context.Context) (err error) {
	if s.rows, s.warnings, err = s.chart.Rows(ctx, s.opts...); err != nil {
		return err
	}
	if s.rows, err = withLeadingZeros(s.rows, s.limits); err != nil {
		return err
	}
	s.posted, err = rowsJSON(s.rows, min(s.rows.Len(), maxPosted), s.limits)
	return err
}

// illustrate draws the chart. That reads the data again, so the rows are read once more to see that the two agree.
// Rows that were found are reported whatever happens here.
func (s *sighting) illustrate(ctx context.Context, format prism.Format) {
	for tries := 1; s.draw(ctx, format); tries++ {
		after := sighting{chart: s.chart, opts: s.opts, limits: s.limits}
		err := after.read(ctx)
		if err == nil && after.rows.Len() == s.rows.Len() && bytes.Equal(after.posted, s.posted) {
			return
		}
		if err != nil || after.rows.Len() == 0 || tries == 3 {
			s.warnings = append(s.warnings, diag.Warnf(diag.SourceChanged, "", "the data changed as the chart was drawn, so it may show newer rows than these"))
			return
		}
		*s = after
	}
}

// draw reports whether there is a picture.
func (s *sighting) draw(ctx context.Context, format prism.Format) bool {
	var out bytes.Buffer
	warnings, err := s.chart.Render(ctx, &out, append(slices.Clip(s.opts), format)...)
	for _, d := range diag.From(err, diag.InternalError, "") {
		if d.Code == diag.CompileNoMark && d.Pointer == "" {
			return false
		}
		d.Severity, d.Message = diag.Warning, "there is no chart: "+d.Message
		warnings = append(warnings, d)
	}
	if s.warnings = slices.Concat(s.warnings, warnings).Sorted(); err != nil {
		return false
	}
	s.picture = &picture{map[prism.Format]string{prism.PNG: "image/png", prism.SVG: "image/svg+xml", prism.PDF: "application/pdf"}[format], out.Bytes()}
	return true
}

// rowsJSON returns the first n rows as an array of objects.
func rowsJSON(t *table.Table, n int, lim limits.Limits) ([]byte, error) {
	format := rows.JSON(t)
	text := []byte(format.Head)
	for i := range n {
		text = format.Row(text, i)
		// They are copied as they are saved, and again as they are appended.
		if err := lim.Check(limits.Memory, 4*float64(len(text)), "", "the alert's rows"); err != nil {
			return nil, err
		}
	}
	return append(text, format.Tail...), nil
}

// withLeadingZeros makes text of the columns that have numbers such as 007, which are codes that JSON would change.
func withLeadingZeros(t *table.Table, lim limits.Limits) (*table.Table, error) {
	padded := func(s table.Spelling) bool {
		digits := strings.TrimLeft(s.Text, "+-")
		return len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9'
	}
	names, columns := rows.Columns(t)
	changed := false
	for k, column := range columns {
		var spellings table.Spellings
		switch c := column.(type) {
		case *table.IntColumn:
			spellings = c.Spellings
		case *table.FloatColumn:
			spellings = c.Spellings
		}
		if !slices.ContainsFunc(spellings, padded) {
			continue
		}
		text := &table.StringColumn{Values: make([]string, t.Len()), Nulls: table.Nulls(column)}
		for i := range text.Values {
			text.Values[i] = rows.CellText(column.ValueAt(i))
		}
		for _, s := range spellings {
			text.Values[s.Row] = s.Text
		}
		columns[k], changed = text, true
	}
	if !changed {
		return t, nil
	}
	return table.FromColumns(names, columns, lim)
}
