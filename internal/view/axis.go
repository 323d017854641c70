package view

import "github.com/prism/prism/diag"

// Axis shows a position scale along one side of a plot. Each of its parts is nil if
// it is not drawn. A grid is an Axis of its own, since it goes under the other axes
// and stays in the panels of a facet that shares the rest.
type Axis struct {
	At     diag.Pointer
	Scale  *Scale
	Orient Orient
	// ZIndex is 0 for an axis behind the marks.
	ZIndex int
	// Resettle, unless nil, gives the axis again with the values of the properties
	// that are expressions of sizes, scales or data. Here they have their defaults.
	Resettle Late[*Axis]

	// Offset moves the axis away from the plot, and Position along its side.
	Offset, Position float64
	// Translate moves what is drawn right and down, without effect on layout.
	Translate float64
	// MinExtent and MaxExtent bound the room that is left for ticks and labels inside the title.
	MinExtent, MaxExtent float64

	Ticks Ticks
	// BandPosition is how far across its band a tick is, and TickOffset moves it on in pixels.
	BandPosition, TickOffset float64
	// TickExtra adds a tick at the start of the first band.
	TickExtra bool
	TickRound bool

	Grid      *AxisGrid
	TickMarks *AxisTickMarks
	Labels    *AxisLabels
	Domain    *Pen
	Title     *AxisTitle

	AriaHidden bool
	// Description replaces the generated text for screen readers.
	Description string
}

// AxisGrid is the lines across a plot at each tick.
type AxisGrid struct {
	Pen
	// Across is the scale whose range the lines span, or nil for the whole plot.
	Across *Scale
	// Back moves the lines towards the plot, against the axis's Offset.
	Back float64
}

// AxisTickMarks is the short lines at each tick.
type AxisTickMarks struct {
	Pen
	Size Varying[float64]
}

// AxisLabels is the text at each tick.
type AxisLabels struct {
	Lettering
	Angle float64
	// Band, unless nil, is exactly how far across its band a label is, in place of the middle and every offset.
	Band *float64
	// Padding is the distance from the tick marks, and Offset a shift along the axis.
	Padding, Offset Varying[float64]
	// Flush aligns the labels within that many pixels of an end of the axis with it,
	// and FlushOffset then pushes them outwards. It is negative for none.
	Flush, FlushOffset float64

	Overlap    Overlap
	Separation float64
	// Bound hides labels that pass an end of the axis by more than that many pixels,
	// where Overlap is in use. It is 0 for no bound.
	Bound float64
}

// AxisTitle is the title of an axis.
type AxisTitle struct {
	Lettering
	Lines   []string
	Anchor  Anchor
	Padding float64
	// Angle, X and Y are nil to leave them to the axis.
	Angle, X, Y *float64
}
