package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
)

// unselected returns the test for the entries of a legend that a selection bound to it leaves out.
// It is nil if there is no such selection, or if that is empty and so leaves out nothing.
func (c *compiler) unselected(use *scaleUse) *expr.Expr {
	for _, written := range use.unit.spec.Params {
		p := c.params.find(written.Name)
		if !use.def.isField() || !p.isSelection() || !bindsLegend(written) {
			continue
		}
		s := p.selection
		if s.interval || len(s.keys) != 1 || len(s.entries) == 0 {
			continue
		}
		if key := s.keys[0]; key.channel == use.channel || key.field.Column() == use.def.source().Column() {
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
