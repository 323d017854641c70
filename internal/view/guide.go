package view

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/table"
)

// Orient is a side of a rectangle. A legend may also be in a corner, or "none".
type Orient string

// The sides.
const (
	Top    Orient = "top"
	Bottom Orient = "bottom"
	Left   Orient = "left"
	Right  Orient = "right"
)

// Horizontal reports whether the side runs along x.
func (o Orient) Horizontal() bool { return o == Top || o == Bottom }

// Anchor says where along a side something sits.
type Anchor string

// The anchors.
const (
	Start  Anchor = "start"
	Middle Anchor = "middle"
	End    Anchor = "end"
)

// Overlap says how labels that would touch are thinned.
type Overlap uint8

// The ways to thin labels.
const (
	KeepAll Overlap = iota
	Parity          // drop every other label until none touch
	Greedy          // drop each label that touches the last one kept
)

// Ticks says which values of its scale an axis or a legend shows, and how it writes them.
type Ticks struct {
	// Values, unless nil, are shown in place of those that the scale would choose.
	Values Late[[]table.Value]
	// Count is about how many to show. With neither it nor Interval, each kind of guide has its own number.
	Count    Late[float64]
	Interval *calendar.Interval
	MinStep  *float64
	// ISOWeeks puts a time scale's ticks on Mondays, where its own would be on Sundays or the first of a month.
	ISOWeeks bool

	// Format is a d3 pattern, or nil to let the scale's type and ticks decide.
	Format *string
	// TimeFormats gives a pattern for each time unit, in place of Format.
	TimeFormats map[string]string
	// FormatType is "time" or "utc" to write values as times whatever the scale.
	FormatType string
	FormatAt   diag.Pointer
	// LabelExpr, unless nil, rewrites each label.
	LabelExpr *expr.Expr
}

// Varying is a property that may differ from one tick or entry to the next.
// A tick takes the first of Cases that it passes, or else Value. Expressions see
// the tick as a datum with the fields value, label and index.
type Varying[T any] struct {
	Value T
	Cases []TickCase[T]
}

// TickCase gives the ticks that pass Test (all, if it is nil) the result of Expr, or Value if there is none.
type TickCase[T any] struct {
	Test, Expr *expr.Expr
	Value      T
}

// Pen says how the lines of an axis are stroked. An empty colour draws nothing.
type Pen struct {
	Color                      Varying[string]
	Width, Opacity, DashOffset Varying[float64]
	Dash                       Varying[[]float64]
	Cap                        scene.Cap
}

// Lettering says how the labels or the title of a guide look.
type Lettering struct {
	Color, Font, FontWeight, FontStyle Varying[string]
	FontSize, Opacity                  Varying[float64]
	// Align and Baseline are Vega's keywords, or empty to leave them to the guide.
	Align, Baseline Varying[string]
	LineHeight      float64
	LineBreak       string
	// Limit is the width past which a line is cut, or with Wrap broken. There is none if it is 0.
	Limit float64
	Wrap  bool
	// Dx and Dy shift the text after it is turned.
	Dx, Dy       float64
	Outline      scene.Paint
	OutlineWidth float64
}
