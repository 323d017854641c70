// Package guide draws axes and legends.
//
// A settled [view.Axis] or [view.Legend] goes in, with the scales of the panel that
// it is drawn for, and a scene group comes out. Positions and bounds equal Vega's,
// on which the rest of the layout depends. An axis comes out in its place against
// the plot; a legend comes out at the origin, for layout to move.
package guide

import (
	"context"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Panel gives the scales and values of the panel that a guide is drawn for.
type Panel interface {
	view.Env
	Context() context.Context
	// EvalRows runs an expression once for each row. It returns nil if that fails, and keeps the failure.
	EvalRows(p *expr.Expr, rows *table.Table) table.Column
}

// Env is what a guide is drawn with. All but Panel may be nil, for the defaults.
type Env struct {
	Panel  Panel
	Fonts  *text.Fonts
	Locale *format.Locale
	Zone   *calendar.Zone
}
