package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
)

// legendSelections returns the selections that are bound to a channel's legend: those of one key, which it shows.
func (c *compiler) legendSelections(use *scaleUse) (bound []*param) {
	for _, written := range use.unit.spec.Params {
		p := c.params.find(written.Name)
		if !use.def.isField() || !p.isSelection() || !bindsLegend(written) || p.selection.interval || len(p.selection.keys) != 1 {
			continue
		}
		if key := p.selection.keys[0]; key.channel == use.channel || key.field.Column() == use.def.source().Column() || key.field.Column() == use.def.field().Column() {
			bound = append(bound, p)
		}
	}
	return bound
}

// unselected returns the test for the entries of a legend that a selection bound to it leaves out.
// It is nil if there is no such selection, or if that is empty and so leaves out nothing.
func (c *compiler) unselected(use *scaleUse) *expr.Expr {
	for _, p := range c.legendSelections(use) {
		// Vega-Lite dims nothing for a selection that names a derived column, such as month_date.
		if s := p.selection; len(s.entries) > 0 && (s.keys[0].channel == use.channel || s.keys[0].field.Column() == use.def.source().Column()) {
			at := expr.Call("indexof", expr.Literal(s.extent(0)), expr.Field("value"))
			return expr.Binary(expr.OpLt, at, expr.Literal(zero))
		}
	}
	return nil
}

func bindsLegend(p *lang.Param) bool {
	if p.Bind == nil {
		return false
	}
	_, ok := p.Bind.Members.Lookup("legend")
	return ok || p.Bind.Str == "legend"
}
