package view

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/table"
)

// Legend explains one or more scales of the same values. Exactly one of Symbols and Gradient is set.
type Legend struct {
	At diag.Pointer
	// Scale gives the entries.
	Scale *Scale
	// Explains lists the properties of the marks that the legend is about, by Vega's names.
	Explains []Property
	// Selections names those that are bound to the legend.
	Selections []string
	// Resettle is as in [Axis].
	Resettle Late[*Legend]

	// Orient is a side, a corner such as "top-left", or "none" to use X and Y, which are NaN if not given.
	Orient Orient
	X, Y   float64
	// Offset is the distance from the plot and its axes, or nil to leave it to layout.
	Offset *float64
	ZIndex int

	// Frame paints the legend's rectangle, which is Padding away from its content.
	Frame        scene.Style
	CornerRadius float64
	Padding      float64
	// Horizontal says that entries, or the gradient, run along x.
	Horizontal bool

	Ticks    Ticks
	Symbols  *LegendSymbols
	Gradient *LegendGradient
	Labels   LegendLabels
	Title    *LegendTitle // may be nil

	AriaHidden bool
	// Description replaces the generated text for screen readers.
	Description string
}

// LegendSymbols is a grid of entries, each a symbol and a label.
type LegendSymbols struct {
	Fill, Stroke                        Sample[scene.Paint]
	Shape                               Sample[string]
	Size, StrokeWidth, DashOffset       Sample[float64]
	Opacity, FillOpacity, StrokeOpacity Sample[float64]
	Dash                                Sample[[]float64]
	Join                                scene.Join
	MiterLimit                          float64
	// Offset moves symbols and labels to the right.
	Offset float64

	// Limit is the most entries to draw, the last of which then counts the rest. It is 0 for no limit.
	Limit int
	// Columns is 0 for a single row.
	Columns                   int
	ColumnPadding, RowPadding float64
	// Align is "all", "each" or "none": whether all cells, or those of a row or column, are of one size.
	Align string
	// ClipHeight, unless 0, is the height that each entry is cut to.
	ClipHeight float64
}

// Sample is a property of a legend's symbols. If Scale is set, it is what that
// makes of each entry's value, or of Datum if that is set too.
type Sample[T any] struct {
	Varying[T]
	Scale *Scale
	Datum Late[table.Value]
}

// LegendGradient is a bar of colour: a ramp, or a band for each class of a discretizing scale.
type LegendGradient struct {
	// Colors is the scale that paints the bar.
	Colors               *Scale
	Length               Late[float64]
	Thickness            float64
	Stroke               string
	StrokeWidth, Opacity float64
}

// LegendLabels is the text beside symbols or a gradient.
type LegendLabels struct {
	Lettering
	Angle float64
	// Offset is the distance from the symbol or gradient.
	Offset float64
	// Fade is the opacity of whole labels, which a selection may dim.
	Fade Varying[float64]
	// Overlap and Separation thin the labels of a gradient.
	Overlap    Overlap
	Separation float64
}

// LegendTitle is the title of a legend.
type LegendTitle struct {
	Lettering
	Lines  []string
	Orient Orient
	// Anchor is empty to leave it to Orient.
	Anchor  Anchor
	Padding float64
}
