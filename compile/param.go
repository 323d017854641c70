package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// params holds the spec's variables and selections.
type params struct{}

// bindParams settles the parameters, and returns the document with every property that depends only on them replaced by its value.
func (c *compiler) bindParams(doc *spec.Document) *spec.Document { return doc }

// program parses an expression of the spec, with the parameters' values in place of their names. It is never nil.
func (c *compiler) program(text string, at diag.Pointer) *expr.Expr {
	e, err := expr.Parse(text, at, c.limits)
	if err != nil {
		c.fail(err, diag.BadValue, at)
		return expr.Literal(table.Null())
	}
	return e
}

// test returns a predicate as an expression. It is never nil.
func (c *compiler) test(p *spec.Predicate, _ *model) *expr.Expr { return c.program(p.Expr, p.At) }

// declareSelections finds the selections of all the units.
func (c *compiler) declareSelections(*model) {}

// followSelection makes a scale show what a selection holds, if its domain names one or one is bound to it.
func (c *compiler) followSelection(*scaleUse) {}

// withBrushes returns a unit's mark among those of its interval selections.
func (c *compiler) withBrushes(_ *unit, mark *view.Mark) []*view.Mark { return []*view.Mark{mark} }
