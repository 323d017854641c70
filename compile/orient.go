package compile

import "github.com/prism/prism/internal/lang"

// The orientations of a mark.
const (
	horizontal = "horizontal"
	vertical   = "vertical"
)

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

// orientByRange lets a second position say which way a mark grows, if it has one.
func orientByRange(u *unit, written string) string {
	for _, ch := range [...]lang.Channel{lang.Y, lang.X} {
		switch {
		case isRange(u, ch):
			return along(ch)
		case u.def(secondary(ch)) != nil:
			return along(across(ch))
		}
	}
	return orientByTypes(u, written)
}

// orientByTypes lets a mark grow along its measure, or else across its times, unless the spec says otherwise.
func orientByTypes(u *unit, written string) string {
	x, y := u.def(lang.X), u.def(lang.Y)
	switch {
	case written != "":
		return written
	case y.isMeasure():
		return vertical
	case x.isMeasure():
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
