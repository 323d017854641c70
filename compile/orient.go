package compile

import (
	"cmp"

	"github.com/prism/prism/internal/lang"
)

// orientation returns the direction in which a mark grows, or a tick lies. It asks
// the surest signs first: bins and aggregates, then ranges, then the fields' types.
func orientation(u *unit) string {
	written := setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Orient }).Or("")
	switch u.markType {
	case "point", "circle", "square", "text", "rect", "image":
		return ""
	case "bar":
		if o := barOrientation(u, written); o != "" {
			return o
		}
		fallthrough
	case "rule":
		if isRange(u, lang.X) && isRange(u, lang.Y) {
			return ""
		}
		fallthrough
	case "area":
		if o := rangeOrientation(u); o != "" {
			return o
		}
		fallthrough
	case "line", "tick":
		return cmp.Or(written, typeOrientation(u))
	}
	return vertical
}

// isRange reports whether a second channel gives the marks a length, and not just the end of a bin.
func isRange(u *unit, ch lang.Channel) bool {
	return u.def(secondary(ch)) != nil && !u.def(ch).binned()
}

// along returns the orientation of a mark that grows in the channel's direction.
func along(ch lang.Channel) string {
	if ch == lang.X {
		return horizontal
	}
	return vertical
}

func barOrientation(u *unit, written string) string {
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		if d := u.def(ch); d.isField() && (d.binned() || u.def(across(ch)).aggregated() && !d.aggregated()) {
			return along(across(ch))
		}
	}
	hasX2, hasY2 := u.def(lang.X2) != nil, u.def(lang.Y2) != nil
	switch {
	case !hasX2 && !hasY2:
		return ""
	case written != "":
		return written
	case !hasX2:
		return vertical
	case !hasY2:
		return horizontal
	}
	return ""
}

func rangeOrientation(u *unit) string {
	for _, ch := range [...]lang.Channel{lang.Y, lang.X} {
		switch {
		case isRange(u, ch):
			return along(ch)
		case u.def(secondary(ch)) != nil:
			return along(across(ch))
		}
	}
	if u.markType == "rule" {
		switch x, y := u.def(lang.X), u.def(lang.Y); {
		case x != nil && y == nil:
			return vertical
		case y != nil && x == nil:
			return horizontal
		}
	}
	return ""
}

func typeOrientation(u *unit) string {
	x, y := u.def(lang.X), u.def(lang.Y)
	switch {
	case x.isMeasure() && y.isMeasure():
		return vertical
	case x.isMeasure() != y.isMeasure():
		// A tick lies across its measure.
		if x.isMeasure() == (u.markType == "tick") {
			return vertical
		}
		return horizontal
	case u.spansOffset(lang.Y):
		return vertical
	case u.spansOffset(lang.X):
		return horizontal
	}
	switch xTime, yTime := x.is(lang.Temporal), y.is(lang.Temporal); {
	case xTime && !yTime:
		return vertical
	case yTime && !xTime:
		return horizontal
	}
	return ""
}
