package view

// Page holds what surrounds the root view.
type Page struct {
	Background string // a CSS colour; empty for none
	Padding    Padding
	// Width and Height say how the page's size follows from the root's.
	Width, Height Sizing
	// HoldsPadding says that a size which is Fit or Fixed includes the padding.
	HoldsPadding bool
	// Legends says how the legends of each orient are stacked, in every view. An orient that it lacks has the defaults.
	Legends map[Orient]LegendStack
}

// Padding is the empty space along each edge of a page.
type Padding struct{ Top, Right, Bottom, Left float64 }

// Sizing is Vega's autosize, in one direction.
type Sizing uint8

// The ways to size a page.
const (
	Pad   Sizing = iota // the page grows to hold the root and all around it
	Fit                 // the page has the root's size, and the root shrinks to make room
	Fixed               // the page has the root's size, and cuts off what lies outside
)

// Grid says how the children of a facet or concatenation are placed.
type Grid struct {
	// Columns is the number of children in a row, or 0 for all. A facet by row or column sets its own.
	Columns int
	// Across spaces the columns, and Down the rows.
	Across, Down Track
	// Flush measures a child by its rectangle alone, without its axes, legends and title.
	Flush bool
}

// Track says how a grid is spaced in one direction.
type Track struct {
	Spacing float64
	Align   Alignment
	// Center puts a child in the middle of a column or row that is larger than it.
	Center bool
}

// Alignment says which children of a grid get the same room.
type Alignment uint8

// The alignments.
const (
	AlignNone Alignment = iota // those of one column or row, but only after their origin
	AlignEach                  // those of one column or row
	AlignAll
)

// LegendStack says how the legends that share an orient are placed.
type LegendStack struct {
	// Anchor is where along a side the stack is. A corner has no use for it.
	Anchor   Anchor
	Vertical bool
	// Margin is the gap between legends, and Offset that from the view, unless a legend has its own.
	Margin, Offset float64
	Center         bool
	// Full measures a legend with its stroke.
	Full bool
}

// DefaultLegendStack returns the stack of an orient that config.legend.layout says nothing about.
func DefaultLegendStack(o Orient) LegendStack {
	return LegendStack{Anchor: Start, Vertical: o == Left || o == Right, Margin: 8, Offset: 18}
}

// LegendOrients returns the sides and corners that legends are stacked at.
func LegendOrients() [8]Orient {
	return [...]Orient{Left, Right, Top, Bottom, "top-left", "top-right", "bottom-left", "bottom-right"}
}
