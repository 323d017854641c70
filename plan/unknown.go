package plan

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/table"
)

// unknown reports a field that binds to nothing: as an error, or as a warning if the chart can do without it.
func (c *call) unknown(from *vertex, f dag.Field) error {
	d := diag.Errorf(diag.ResolveUnknownField, c.place(f), "the data has no field %q", f.Column())
	names := c.fieldNames(from)
	const listed = 12
	switch near, ok := diag.Nearest(f.Column(), names); {
	case ok:
		d = d.WithHint("did you mean %q?", near)
	case from.wrapperOf(f.Column()) != "":
		d = d.WithHint("the rows inside %q have it; set data.format.property to %[1]q", from.wrapperOf(f.Column()))
	case len(names) > listed:
		d = d.WithHint("its fields are %s and %d more", quoteAll(names[:listed]), len(names)-listed)
	case len(names) > 0:
		d = d.WithHint("its fields are %s", quoteAll(names))
	default:
		d = d.WithHint("it has no fields at all; check the data")
	}
	if !f.Optional && !from.columnsDependOnRows() {
		return d
	}
	d.Severity = diag.Warning
	c.Warn(d)
	return nil
}

// wrapperOf returns the key under which a JSON document that was read as one row holds rows with the field, or "".
func (v *vertex) wrapperOf(field string) string {
	for u := range v.lineage {
		if u.feed == nil {
			continue
		}
		s, _ := u.feed.opened.Peek()
		if t := extra.TableOf(s); t != nil && t.Len() == 1 {
			for i, col := range t.Columns() {
				if rows := col.ValueAt(0); rows.Kind() == table.KindList && !rows.Index(0).Get(field).IsUndefined() {
					return t.Schema()[i].Name
				}
			}
		}
	}
	return ""
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

// fieldNames lists the fields that v would have if no column had been left out as unread.
// The cache may have given v's rows without the step that names them being run, so that is asked for here.
func (c *call) fieldNames(v *vertex) []string {
	var names []string
	seen := map[string]bool{}
	add := func(more []string) {
		for _, name := range more {
			if !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	for _, u := range slices.Backward(slices.Collect(v.lineage)) {
		more := u.Writes
		if known := c.namesInEngine(u); known != nil {
			add(known)
			continue
		}
		switch n := u.node.(type) {
		case *dag.Source:
			_, _ = c.x.open(c.ctx, u) // it has given rows before
			more = u.feed.fields()
		case *dag.Join:
			more = append(slices.Clone(more), joinOp{n}.implicitNames(c, u.in[1])...)
		default:
			if u.reduces() && u.Closed {
				_, _ = c.x.evaluate(c.ctx, u) // as above
			}
			if r, ok := u.result.Peek(); ok && u.Closed {
				more = r.table.Schema().Names()
			}
		}
		add(more)
	}
	return names
}

func (v *vertex) columnsDependOnRows() bool {
	for u := range v.lineage {
		if u.OpenEnded || u.feed != nil && u.feed.isBlank() {
			return true
		}
	}
	return false
}

// pathUse says whether any row so far has had a nested field.
type pathUse struct {
	from    *vertex
	field   dag.Field
	present bool
}

func (c *call) notePath(from *vertex, f dag.Field, present bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range c.paths {
		if p := &c.paths[i]; p.from == from && p.field == f {
			p.present = p.present || present
			return
		}
	}
	c.paths = append(c.paths, pathUse{from, f, present})
}

// checkPaths reports the nested fields that no row had. That is only a warning
// once rows have been dropped, since those may have had it.
func (c *call) checkPaths() error {
	var errs []error
	for _, p := range c.paths {
		if !p.present {
			for u := range p.from.lineage {
				p.field.Optional = p.field.Optional || u.Selective || u.Closed
			}
			errs = append(errs, c.unknown(p.from, p.field))
		}
	}
	return errors.Join(errs...)
}
