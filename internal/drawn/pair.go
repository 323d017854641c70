package drawn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/scene"
)

const (
	verbAdded    = "added"
	verbRemoved  = "removed"
	verbMoved    = "moved"
	verbResized  = "changed size"
	verbReshaped = "changed shape"
)

// couple is an item as it was and as it is.
type couple struct{ was, now *item }

func (c couple) weight() int {
	if c.was.label != c.now.label {
		return 0
	}
	return 1
}

// maxFields is how many fields of a label are tried as the one that changed.
const maxFields = 6

// pair works out which item became which, and returns those that are left over.
func pair(gone, come []*item) (pairs []couple, _, _ []*item) {
	by := func(key func(*item) string) {
		if len(gone) == 0 || len(come) == 0 {
			return
		}
		waiting := make(map[string][]*item, len(gone))
		for _, it := range gone {
			if k := key(it); k != "" {
				waiting[k] = append(waiting[k], it)
			}
		}
		paired := map[*item]bool{}
		come = slices.DeleteFunc(come, func(it *item) bool {
			k := key(it)
			queue := waiting[k]
			if len(queue) > 0 {
				pairs, waiting[k], paired[queue[0]] = append(pairs, couple{queue[0], it}), queue[1:], true
			}
			return len(queue) > 0
		})
		gone = slices.DeleteFunc(gone, func(it *item) bool { return paired[it] })
	}
	by(func(it *item) string { return it.label + it.content })
	// The same datum with another value. A number is likelier to have changed than a name.
	for _, numeric := range []bool{true, false} {
		for i := range maxFields {
			by(func(it *item) string {
				fields := strings.Split(it.label, "; ")
				if i >= len(fields) || len(fields) < 2 || isNumber(fields[i]) != numeric {
					return ""
				}
				return strings.Join(slices.Delete(fields, i, i+1), "; ")
			})
		}
	}
	by(func(it *item) string {
		if it.label != "" {
			return ""
		}
		b := it.box.Translate(-it.part.origin.X, -it.part.origin.Y)
		return fmt.Sprintf("%.0f %.0f %.0f %.0f", b.X1, b.Y1, b.X2, b.Y2)
	})
	// With nothing else to go by, the order decides. A lone mark with other names is another mark.
	if len(gone) == len(come) && len(gone) > 0 && (gone[0].label == "" || sameNames(gone[0].label, come[0].label) || gone[0].font != "") {
		by(func(*item) string { return "any" })
	}
	by(func(it *item) string {
		if it.label == "" && it.content == "" {
			return "unlabelled"
		}
		return ""
	})
	return pairs, gone, come
}

// isNumber reports whether a field of a label, such as "price: $1,200", holds a quantity.
func isNumber(field string) bool {
	value := field[strings.LastIndex(field, ": ")+1:]
	return strings.ContainsAny(value, "0123456789") && strings.TrimLeft(value, " 0123456789.,+-−–%$€£¥ekMG") == ""
}

// sameNames reports whether two labels differ only in their quantities.
func sameNames(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "; "), strings.Split(b, "; "), func(a, b string) bool { return a == b || isNumber(a) && isNumber(b) })
}

// couple says how an item changed, apart from being carried along by its plot or guide.
func (s *summary) couple(c couple) {
	now := c.now
	shift := scene.Point{X: now.part.origin.X - c.was.part.origin.X, Y: now.part.origin.Y - c.was.part.origin.Y}
	was := c.was.moved(shift)
	switch {
	case was.blank && now.blank:
		return
	case same(was, now):
		s.shifted(now, shift)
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
		s.count(now, "changed clipping", "")
	}
	s.paint(was, now)
}

func (s *summary) geometry(was, now *item) {
	centre := func(b scene.Box) scene.Point { return scene.Point{X: (b.X1 + b.X2) / 2, Y: (b.Y1 + b.Y2) / 2} }
	side := func(it *item) float64 { return distance(it.outline.Points[0], it.outline.Points[3]) }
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
	ink := func(p paint) string { return short(cmp.Or(p.ink, "none")) }
	switch {
	case was.fill.ink != now.fill.ink:
		s.count(now, "changed colour", from(ink(was.fill), ink(now.fill)))
	case was.stroke.ink != now.stroke.ink && now.fill.ink != "":
		s.count(now, "changed outline colour", from(ink(was.stroke), ink(now.stroke)))
	case was.stroke.ink != now.stroke.ink:
		s.count(now, "changed colour", from(ink(was.stroke), ink(now.stroke)))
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
	return short(it.label)
}

// changedLabel returns a label with the old value of each field that changed, as in "month: May; sales: 10 → 12".
func changedLabel(was, now string) string {
	olds, fields := strings.Split(was, "; "), strings.Split(now, "; ")
	if len(olds) != len(fields) {
		return short(now)
	}
	for i, field := range fields {
		if fields[i] = short(field); field != olds[i] {
			fields[i] = short(olds[i]) + " → " + short(strings.TrimPrefix(field, olds[i][:strings.LastIndex(olds[i], ": ")+1]+" "))
		}
	}
	// A label may list every column of a wide table.
	for i := len(fields) - 1; i >= 0 && len(fields) > maxFields; i-- {
		if !strings.Contains(fields[i], " → ") || i >= 2*maxFields {
			fields = slices.Delete(fields, i, i+1)
		}
	}
	return strings.Join(fields, "; ")
}
