package view

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// Title is the title of a view, or the title or a label of a facet's header.
type Title struct {
	Text, Subtitle Caption
	// SubtitlePadding is the gap between the two.
	SubtitlePadding float64

	// Orient is the side that the title is on. On one that is none of the four, it is at the view's origin.
	Orient Orient
	Anchor Anchor
	// OnRectangle anchors the title on the view's rectangle, and not on the bounds of all that the view draws.
	OnRectangle bool
	// Offset is the distance from those bounds.
	Offset float64
	// Align and Baseline are Vega's keywords. Empty ones, and a nil Angle, follow from Anchor and Orient.
	Align, Baseline string
	Angle           *float64

	ZIndex     int
	AriaHidden bool
	// Resettle is as in [Axis].
	Resettle Late[*Title]
}

// Caption is the text of a title or subtitle, with its looks.
type Caption struct {
	Lines []string // nil for none
	scene.Style
	Font               text.Font
	Dx, Dy, LineHeight float64
	LineBreak          string
	// Limit is the width past which a line is cut, or with Wrap broken. There is none if it is 0.
	Limit    float64
	Ellipsis string
	Wrap     bool
	// RTL cuts the start of a line, and not its end.
	RTL bool
}

// Header says how the panels of a facet are labelled in one direction.
type Header struct {
	// Title stands beside the whole grid, on the side that it is oriented to. It may be nil.
	Title *Title
	// Label is the look of every label, without its text. It may be nil.
	Label *Title
	// InPanels puts a label on every panel, in place of the panel's title, and not one beside each row or column.
	InPanels bool
	// LabelExpr, unless nil, rewrites each label. Its datum is the row of the domain, with a value and a label added.
	LabelExpr *expr.Expr
	// TitleSide is where the title is, or would be if there were one.
	TitleSide Orient
}
