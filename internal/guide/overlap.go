package guide

import (
	"slices"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/internal/view"
)

// measured is a label and its bounds.
type measured struct {
	item int
	box  scene.Box
}

// removeOverlap hides labels until none is within separation of the next, and then
// those that are not inside bound, if there is one. It returns the bounds of the rest.
// The labels are in order from the item first, round to the one before it.
func removeOverlap(m *scene.Mark, first int, fonts *text.Fonts, method view.Overlap, separation float64, bound *scene.Box) scene.Box {
	if method == view.KeepAll {
		return m.Bounds(fonts)
	}
	// Blank labels take no part, and once there is any other they take no room.
	labels := slices.Grow(make([]measured, 0, 16), m.Len) // a few stay on the stack
	for k := range m.Len {
		i := (first + k) % m.Len
		if box := m.ItemBounds(i, fonts); box.Width() > 1 && box.Height() > 1 {
			labels = append(labels, measured{i, box})
		}
	}
	if len(labels) == 0 {
		return m.Bounds(fonts)
	}

	hidden := make([]bool, m.Len)
	for i := range hidden {
		hidden[i] = true
	}
	bounds := scene.EmptyBox()
	for _, l := range spaceOut(labels, method, separation) {
		if bound == nil || bound.Encloses(l.box) {
			hidden[l.item] = false
			bounds = bounds.Union(l.box)
		}
	}
	m.Hidden = scene.Each(hidden)
	return bounds
}

// spaceOut returns the labels to keep. If fewer than three fit, they are the first and the last.
func spaceOut(labels []measured, method view.Overlap, separation float64) []measured {
	if len(labels) < 3 {
		return labels
	}
	last := labels[len(labels)-1]
	for len(labels) >= 3 && anyTouch(labels, separation) {
		if method == view.Greedy {
			labels = firstThatFit(labels, separation)
		} else {
			labels = everyOther(labels)
		}
	}
	if len(labels) < 3 {
		return append(labels[:1], last)
	}
	return labels
}

func firstThatFit(labels []measured, separation float64) []measured {
	kept := labels[:1]
	for _, l := range labels[1:] {
		if !touch(kept[len(kept)-1].box, l.box, separation) {
			kept = append(kept, l)
		}
	}
	return kept
}

func anyTouch(labels []measured, separation float64) bool {
	for i := 1; i < len(labels); i++ {
		if touch(labels[i-1].box, labels[i].box, separation) {
			return true
		}
	}
	return false
}

func touch(a, b scene.Box, separation float64) bool {
	return max(b.X1-a.X2, a.X1-b.X2, b.Y1-a.Y2, a.Y1-b.Y2) < separation
}
