package compile

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
)

// firstFrame keeps the rows that an animation starts with: those with the first value of the time channel.
// It comes after the scales' rows branch off, because they cover every frame.
func (c *compiler) firstFrame(u *unit, f flow) flow {
	d := u.def(lang.Time)
	if !d.isField() {
		return f
	}
	timer := c.timer(u)
	switch {
	case timer == nil || len(timer.selection.entries) > 0:
		return f
	case !slices.ContainsFunc(u.spec.Transform, func(t *lang.Transform) bool { return t.Filter != nil && t.Filter.Test.Param == timer.name }):
		c.report(diag.Warnf(diag.CompileUnsupported, d.At, "every frame is drawn at once, because this view has no filter on %q", timer.name).
			WithHint(`add the transform {"filter": {"param": %q}} to draw the first frame`, timer.name))
		return f
	}
	f, first := c.firstTime(d, f)
	return f.then(&dag.Filter{At: d.At, Pred: expr.Binary(expr.OpEq, valueOf(d.field()), first).WithAt(d.At), Fields: []dag.Field{d.field()}})
}

// timer returns the unit's selection that a clock drives, or nil.
func (c *compiler) timer(u *unit) *param {
	for _, written := range u.spec.Params {
		if isTimer(written.Select) {
			if p := c.params.find(written.Name); p.isSelection() && p.selection != nil {
				return p
			}
		}
	}
	return nil
}

func isTimer(s *lang.Selection) bool {
	return s != nil && s.On != nil && (s.On.Str == "timer" || s.On.Get("type").Str == "timer")
}

// firstTime returns the expression for the start of the time scale's domain, and the rows that it can run on.
func (c *compiler) firstTime(d *def, f flow) (flow, *expr.Expr) {
	if d.Scale != nil && d.Scale.Domain.Has() && len(d.Scale.Domain.V.Values) > 0 && d.Scale.Domain.V.Values[0].Has() {
		return f, expr.Literal(c.value(d.Scale.Domain.V.Values[0].V, d, d.At))
	}
	if d.Sort != nil && len(d.Sort.Values) > 0 {
		return f, expr.Literal(c.value(d.Sort.Values[0], d, d.At))
	}
	first := d.suffixed("first_frame")
	node := &dag.Window{At: d.At, Measures: []dag.Measure{{Op: "first_value", Field: d.field(), As: first.Column()}}}
	if !d.Sort.IsNull() {
		node.Sort = []dag.SortKey{{Field: d.field(), Descending: d.Sort != nil && d.Sort.Order == "descending"}}
	}
	return f.then(node), valueOf(first)
}
