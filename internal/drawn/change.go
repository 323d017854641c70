package drawn

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

const (
	verbAdded    = "added"
	verbRemoved  = "removed"
	verbMoved    = "moved"
	verbResized  = "changed size"
	verbReshaped = "changed shape"
)

// couple says how an item changed, apart from being carried along by its plot or guide.
func (s *summary) couple(c couple) {
	now := c.now
	shift := scene.Point{X: now.part.origin.X - c.was.part.origin.X, Y: now.part.origin.Y - c.was.part.origin.Y}
	was := c.was.moved(shift)
	switch {
	case was.blank && now.blank:
		return
	case same(was, now):
		// The tallest bar stays where it is when its axis follows it, and is the cause of all the rest.
		if was.label != now.label && sameNames(was.label, now.label) && withoutDigits(was.label) == withoutDigits(now.label) {
			s.count(now, "changed value but not place", changedLabel(was.label, now.label))
		}
		if !nearPoint(shift, scene.Point{}) {
			s.shifted(now, shift)
		}
		return
	case was.content != now.content && now.font != "":
		s.count(now, "changed", "from "+quote(was.content)+" to "+quote(now.content))
	case was.content != now.content:
		s.count(now, "changed", "")
	case was.font != now.font:
		s.count(now, "changed font", "from "+short(was.font)+" to "+short(now.font))
	case !sameShape(was, now) || !nearBox(was.box, now.box):
		s.geometry(was, now)
	case !sameClip(was, now):
		s.count(now, "changed corners or clipping", "")
	}
	s.paint(was, now)
}

func (s *summary) geometry(was, now *item) {
	centre := func(b scene.Box) scene.Point { return scene.Point{X: (b.X1 + b.X2) / 2, Y: (b.Y1 + b.Y2) / 2} }
	side := func(it *item) float64 { return distance(it.outline.Points[0], it.outline.Points[3]) }
	angle := func(it *item) float64 {
		a, b := it.outline.Points[0], it.outline.Points[1]
		return portable.Atan2(b.Y-a.Y, b.X-a.X) * 180 / math.Pi
	}
	example := ""
	if now.part.role == "mark" {
		example = changedLabel(was.label, now.label)
	}
	kind, sameSteps := now.part.kind, slices.Equal(was.outline.Ops, now.outline.Ops)
	series := kind == "line" || kind == "area" || kind == "trail"
	if series && example != "" {
		example = "the one that starts at " + example // a series is labelled with its first row
	}
	switch {
	case now.noun == "background":
		// It is as large as the chart, whose size is reported.
	case now.font != "" && !near(side(was), side(now)):
		s.count(now, "changed font size", "from "+pixels(side(was))+" to "+pixels(side(now))+" px")
	case now.font != "" && math.Abs(angle(was)-angle(now)) > 0.01:
		s.count(now, "turned", "from "+pixels(angle(was))+"° to "+pixels(angle(now))+"°")
	case now.noun == "frame" && sameSteps:
		size := func(b scene.Box) string { return pixels(b.Width()) + " × " + pixels(b.Height()) }
		s.count(now, verbResized, "from "+size(was.box)+" to "+size(now.box)+" px")
	case !sameSteps && (kind != "arc" && kind != "rect" || nearBox(was.box, now.box)):
		s.count(now, verbReshaped, example)
	case kind == "symbol" && nearPoint(centre(was.box), centre(now.box)):
		s.count(now, verbResized, example)
	default:
		far := boxDistance(was.box, now.box)
		for i := 0; sameSteps && i < len(now.outline.Points); i++ {
			far = max(far, distance(was.outline.Points[i], now.outline.Points[i]))
		}
		f := s.count(now, verbMoved, example)
		f.furthest = max(f.furthest, far)
	}
}

func (s *summary) paint(was, now *item) {
	from := func(a, b string) string { return "from " + a + " to " + b }
	inks := func(a, b paint) string {
		text := from(short(cmp.Or(a.ink, "none")), short(cmp.Or(b.ink, "none")))
		// In a heat map, the colour is the value.
		if now.part.role == "mark" && was.label != now.label && was.label != "" && sameNames(was.label, now.label) {
			return changedLabel(was.label, now.label) + ", " + text
		}
		return text
	}
	switch {
	case was.fill.ink != now.fill.ink && was.fill.ramp != nil && now.fill.ramp != nil:
		s.count(now, "changed colours", "")
	case was.fill.ink != now.fill.ink:
		s.count(now, "changed colour", inks(was.fill, now.fill))
	case was.stroke.ink != now.stroke.ink && now.fill.ink != "":
		s.count(now, "changed outline colour", inks(was.stroke, now.stroke))
	case was.stroke.ink != now.stroke.ink:
		s.count(now, "changed colour", inks(was.stroke, now.stroke))
	case !was.sameInks(&now.look) && nearBox(was.box, now.box):
		s.count(now, "changed gradient", "")
	case !was.sameAlphas(&now.look):
		alpha := func(it *item) string {
			a := it.fill.alpha
			if nearAlpha(was.fill.alpha, now.fill.alpha) && !nearAlpha(was.stroke.alpha, now.stroke.alpha) {
				a = it.stroke.alpha
			}
			return strconv.FormatFloat(a*it.opacity, 'g', 3, 64)
		}
		s.count(now, "changed opacity", from(alpha(was), alpha(now)))
	}
	switch {
	case was.pen.width == 0 || now.pen.width == 0:
	case !near(was.pen.width, now.pen.width):
		s.count(now, "changed stroke width", from(pixels(was.pen.width), pixels(now.pen.width))+" px")
	case !was.pen.same(&now.pen) && slices.Equal(was.outline.Ops, now.outline.Ops):
		s.count(now, "changed dashes, ends or corners", "")
	}
	if was.effects != now.effects {
		s.count(now, "changed style", from(short(cmp.Or(was.effects, "plain")), short(cmp.Or(now.effects, "plain"))))
	}
}

// example names an item.
func (it *item) example() string {
	if it.font != "" {
		return quote(it.content)
	}
	return short(brief(it.label))
}

// changedLabel returns a label with the old value of each field that changed, as in "month: May; sales: 10 → 12".
func changedLabel(was, now string) string {
	olds, fields := strings.Split(was, "; "), strings.Split(now, "; ")
	if len(olds) != len(fields) {
		return short(brief(now))
	}
	for i, field := range fields {
		old := olds[i]
		if old == field || brief(old) != brief(field) {
			old, field = brief(old), brief(field)
		}
		if fields[i] = short(field); field != old {
			fields[i] = short(old) + " → " + short(strings.TrimPrefix(field, old[:strings.LastIndex(old, ": ")+1]+" "))
		}
	}
	// A label may list every column of a wide table. What changed is kept first, then the names that say which row it is.
	const few = 4
	for _, spare := range []func(string) bool{isNumber, func(string) bool { return true }} {
		for i := len(fields) - 1; i >= 0 && len(fields) > few; i-- {
			if !strings.Contains(fields[i], " → ") && spare(fields[i]) {
				fields = slices.Delete(fields, i, i+1)
			}
		}
	}
	return strings.Join(fields[:min(len(fields), few)], "; ")
}
