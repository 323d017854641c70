package view

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/table"
)

// Mark says how rows become items. Every string that names a column names one of Data.
type Mark struct {
	At   diag.Pointer
	Name string
	Kind scene.Kind
	Data Data
	// Props are the properties that are set. Those that say where an item is may be
	// any consistent few: X and X2, XCenter and Width, and so on.
	Props []Prop

	// Series lists the columns whose values tell one line, area or trail from another.
	Series []string
	// Defined lists the columns in which a null or NaN leaves a gap in a series.
	Defined []string
	// Order sorts the items, or the points of a series. Without it, a series is sorted by Along, if that is X or Y.
	Order []SortKey
	Along Property
	// ZIndex then lifts items over those for which it is lower. A series has none.
	ZIndex Rule

	// EndRadius rounds the corners of a bar at the end away from its base.
	EndRadius Rule
	// Piles, if not nil, lists the columns that tell one stack of bars from another.
	// Corners are then those of each whole stack.
	Piles []string
	// Horizontal says that bars grow, or an area spreads, along x.
	Horizontal bool

	// Geo places the items through a projection.
	Geo *Geo

	// Clip confines the items to the plot.
	Clip       bool
	AriaHidden bool
}

// SortKey is one column of an order.
type SortKey struct {
	Column     string
	Descending bool
}

// Property is the name that Vega gives a property of an item, such as "x2" or "strokeDash".
type Property string

// The properties that place an item. The others are spelled where they are used.
const (
	X       Property = "x"
	X2      Property = "x2"
	XCenter Property = "xc"
	Width   Property = "width"
	Y       Property = "y"
	Y2      Property = "y2"
	YCenter Property = "yc"
	Height  Property = "height"
)

// Prop sets one property of every item.
type Prop struct {
	Name Property
	Rule Rule
}

// Rule gives a row the value of the first case that it passes, and no value if there is none.
type Rule []Case

// Always returns the rule that has just the one way.
func Always(r Ref) Rule { return Rule{{Ref: r}} }

// Case is a way to get a value, for the rows that pass its test. With no test, all do.
type Case struct {
	Test *expr.Expr
	// Invalid names a column. Rows pass where it is null, or not a finite number.
	Invalid string
	Ref
}

// Ref is a way to get a value. It starts from the first that is set of Column, Expr,
// Late, Text, Entries, Gradient and Squeeze, or else from Value.
type Ref struct {
	Column   string
	Expr     *expr.Expr
	Late     Late[table.Value]
	Text     *Text
	Entries  *Entries
	Gradient *scene.Gradient
	Squeeze  *Squeeze
	Value    table.Value

	// Towards and Fraction move Column's value part of the way to that of another column. Plus is then added to it.
	Towards        string
	Fraction, Plus float64
	// Floor replaces what a log scale cannot place, such as the zero at the foot of a stack, by the start of its domain.
	Floor bool

	// Scale maps the value, and Band adds that part of its bandwidth.
	Scale *Scale
	Band  float64
	// Offsets are added last.
	Offsets []Ref
}

// Squeeze is the offset of one edge of a bin's rectangle. It leaves a gap between
// neighbours, unless the bin is narrower than Min, which it is then widened to.
type Squeeze struct {
	Scale      *Scale
	Start, End string // the columns of the bin's ends; without them it is never widened
	Min        float64
	Gap        float64
	// Outward is 1 for the edge at the greater pixel, and -1 for the other.
	Outward float64
}
