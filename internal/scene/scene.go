// Package scene is the picture that layout positions and the renderers draw.
//
// It follows Vega's model. A [Group] holds groups and marks; a [Mark] holds any
// number of items of one kind, a column a property. Lengths are in pixels, y
// grows downwards, and a node's coordinates are relative to its group.
//
// The package also owns geometry: the outline of every item, and its bounds as
// Vega computes them, on which layout depends to the pixel. Nothing is cached,
// so a node may be changed and measured again; measuring changes nothing, so a
// finished scene may be shared between goroutines.
package scene

import (
	"cmp"
	"slices"

	"github.com/prism/prism/internal/text"
)

// Scene is a whole positioned picture.
type Scene struct {
	Width, Height float64
	X, Y          float64 // where the origin of Root's coordinates lies on the page
	Background    string  // a CSS colour; empty for none
	Description   string  // for screen readers; may be empty
	Root          *Group
}

// Node is a *[Group] or a *[Mark].
type Node interface {
	// Bounds returns the node's box in the coordinates of the group that holds it.
	Bounds(fonts *text.Fonts) Box
	zIndex() int
	recycle()
}

// Group is a translated, optionally painted and clipped rectangle of children.
// Make one with [NewGroup], since the zero value has no opacity.
type Group struct {
	Role   string // Vega's, without the prefix: "frame", "scope", "axis", "legend", "title"…
	Name   string // an extra SVG class; may be empty
	ZIndex int    // siblings are painted in rising order, ties as listed

	X, Y, Width, Height float64

	// The rectangle's paint. Opacity fades the rectangle only, not the children.
	Style
	Corners Corners
	// StrokeOffset shifts the rectangle right and down. NaN, as from NewGroup,
	// shifts a stroke of about one pixel onto the pixel grid.
	StrokeOffset float64
	// StrokeForeground draws the stroke over the children.
	StrokeForeground bool
	// Clip confines the children to the rectangle, with its corners.
	Clip bool

	Aria     Aria
	Children []Node
}

// Aria is what a screen reader is told about a group.
type Aria struct {
	Hidden          bool
	Label           string
	RoleDescription string // such as "axis" or "legend"; used with Label
}

// NewGroup returns an empty, unpainted group with Vega's defaults.
func NewGroup(role string) *Group {
	g := spareGroups.Get().(*Group)
	g.Role, g.Style, g.StrokeOffset = role, DefaultStyle(), nan
	return g
}

// Add appends children to g.
func (g *Group) Add(children ...Node) { g.Children = append(g.Children, children...) }

// PaintOrder returns the children from the bottom up. The result may be g.Children itself.
func (g *Group) PaintOrder() []Node {
	byZ := func(a, b Node) int { return cmp.Compare(a.zIndex(), b.zIndex()) }
	if slices.IsSortedFunc(g.Children, byZ) {
		return g.Children
	}
	nodes := slices.Clone(g.Children)
	slices.SortStableFunc(nodes, byZ)
	return nodes
}

func (g *Group) zIndex() int { return g.ZIndex }
func (m *Mark) zIndex() int  { return m.ZIndex }

// Corners holds the radii of a rectangle's corners.
type Corners struct{ TopLeft, TopRight, BottomRight, BottomLeft float64 }

// Round returns four corners of the same radius.
func Round(radius float64) Corners { return Corners{radius, radius, radius, radius} }
