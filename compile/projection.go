package compile

import (
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
)

// isMap reports whether the unit is drawn through a projection.
func isMap(u *unit) bool {
	return u.markType == "geoshape" || u.def(spec.Longitude) != nil || u.def(spec.Latitude) != nil
}

// projections gives each map its projection, and merges those that views can share.
func (c *compiler) projections(*model) {}

// projected returns the column that holds a position channel's pixels if a projection gives them, or else "".
func (c *compiler) projected(*unit, spec.Channel) string { return "" }

// geo returns how the unit's rows pass through its projection, or nil.
func (c *compiler) geo(*unit) *view.Geo { return nil }
