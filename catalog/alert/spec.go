package alert

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/diag"
)

// specName returns the spec's name in the engine's file system. That of a spec outside it is absolute,
// so that its relative URLs are refused, and do not find other files of the same names.
func (m *Manager) specName(r *record) (name string, inside bool) {
	if r.SpecFolder == "" || m.cfg.Dir == "" {
		return r.SpecName, true
	}
	served, _ := filepath.Abs(m.cfg.Dir)
	folder, err := filepath.Rel(served, r.SpecFolder)
	if err != nil || !filepath.IsLocal(folder) {
		folder, err = filepath.Rel(withoutLinks(served), withoutLinks(r.SpecFolder))
	}
	if inside = err == nil && filepath.IsLocal(folder); !inside {
		folder = r.SpecFolder
	}
	return filepath.ToSlash(filepath.Join(folder, r.SpecName)), inside
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// readsClock reports whether the spec calls now(). One that cannot be compiled at present may.
func (m *Manager) readsClock(r *record) bool {
	chart, err := m.cfg.Engine.CompileNamed(r.SpecName, []byte(r.Spec))
	return err != nil || chart.ReadsClock()
}

var errBlind = errors.New("the spec reads a field that its data lacks")

// checkSight returns an error for a spec that found no rows while reading a field that is not there, since it may never find any.
// An empty source is excused: JSON with no rows has no fields.
func (m *Manager) checkSight(ctx context.Context, r *record, s *sighting) error {
	i := slices.IndexFunc(s.warnings, func(d diag.Diagnostic) bool { return d.Code == diag.ResolveUnknownField })
	if i < 0 || s.rows.Len() > 0 || m.sourceIsEmpty(ctx, r) {
		return nil
	}
	d := s.warnings[i]
	d.Severity, d.Message = diag.Error, "the alert cannot tell whether to fire: "+d.Message
	if d.Hint == "" {
		d.Hint = "if the field may be absent, test it with isDefined"
	}
	return d.WithCause(errBlind)
}

// sourceIsEmpty runs the spec with a count in place of its transforms. It reports false if that fails.
func (m *Manager) sourceIsEmpty(ctx context.Context, r *record) bool {
	var doc map[string]any
	if yaml.Unmarshal([]byte(r.Spec), &doc) != nil && json.Unmarshal([]byte(r.Spec), &doc) != nil {
		return false
	}
	doc["transform"] = json.RawMessage(`[{"aggregate": [{"op": "count", "as": "n"}]}, {"filter": "datum.n > 0"}]`)
	text, err := json.Marshal(doc)
	if err != nil {
		return false
	}
	name, _ := m.specName(r)
	chart, err := m.cfg.Engine.Parse(name, text)
	if err != nil {
		return false
	}
	counts, _, err := chart.Rows(ctx, m.options(r, r.Tick.Time)...)
	return err == nil && counts.Len() == 0
}
