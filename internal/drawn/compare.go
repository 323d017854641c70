package drawn

import (
	"math"

	"github.com/prism/prism/internal/scene"
)

// Difference is what tells two pictures apart.
type Difference struct {
	Before, After *Picture

	was []int // for each item of After, the index of its equal in Before, or -1
	// gone and come are the items that the other picture has no equal of. They may be blank.
	gone, come []*item
	// restacked are the items of After that lie over one that used to lie over them.
	restacked []*item
}

// Compare returns how two pictures differ, or nil if they look the same to a tenth of a pixel.
func Compare(before, after *Picture) *Difference {
	was, taken := match(before.items, after.items)
	d := &Difference{Before: before, After: after, was: was}
	differs := d.resized()
	for i, it := range before.items {
		if !taken[i] {
			d.gone, differs = append(d.gone, it), differs || !it.blank
		}
	}
	for i, it := range after.items {
		if was[i] < 0 {
			d.come, differs = append(d.come, it), differs || !it.blank
		}
	}
	if d.restacked = restacked(after, was); !differs && len(d.restacked) == 0 {
		return nil
	}
	return d
}

func (d *Difference) resized() bool {
	return !near(d.Before.Width, d.After.Width) || !near(d.Before.Height, d.After.Height)
}

// match returns, for each item after, the index of its equal before or -1; and which of those before have an equal.
func match(before, after []*item) (was []int, taken []bool) {
	was, taken = make([]int, len(after)), make([]bool, len(before))
	var places map[place][]int
	next := 0
	for i, it := range after {
		// Most items follow the one that they followed before.
		if was[i] = next; next >= len(before) || taken[next] || !same(before[next], it) || i != next && before[next].box != it.box {
			if places == nil {
				places = index(before)
			}
			was[i] = nearestEqual(it, before, places, taken)
		}
		if next++; was[i] >= 0 {
			taken[was[i]], next = true, was[i]+1
		}
	}
	return was, taken
}

// place is what equal items have in common, but for rounding: their paint, and their edges in whole pixels.
type place struct {
	edges                 [4]int32
	content, fill, stroke string
}

func placeOf(it *item, edges [4]float64) place {
	p := place{content: it.content, fill: it.fill.ink, stroke: it.stroke.ink}
	for i, edge := range edges {
		// The offset keeps whole and half pixels, where most edges lie, away from the boundary.
		p.edges[i] = int32(min(1e9, max(-1e9, math.Floor(edge+0.25))))
	}
	return p
}

func edgesOf(b scene.Box) [4]float64 { return [4]float64{b.X1, b.Y1, b.X2, b.Y2} }

func index(items []*item) map[place][]int {
	places := make(map[place][]int, len(items))
	for i, it := range items {
		p := placeOf(it, edgesOf(it.box))
		places[p] = append(places[p], i)
	}
	return places
}

// maxRivals bounds the search among items of one colour on one pixel, which would otherwise be quadratic.
const maxRivals = 512

func nearestEqual(it *item, before []*item, places map[place][]int, taken []bool) int {
	low, high := edgesOf(it.box), edgesOf(it.box)
	for i := range low {
		low[i], high[i] = low[i]-tolerance, high[i]+tolerance
	}
	from, to := placeOf(it, low), placeOf(it, high)
	best, least := -1, math.Inf(1)
probes:
	for choice := range 1 << len(low) {
		p := from
		for i := range p.edges {
			if choice>>i&1 == 1 {
				if p.edges[i] = to.edges[i]; p.edges[i] == from.edges[i] {
					continue probes
				}
			}
		}
		rivals := places[p]
		for len(rivals) > 0 && taken[rivals[0]] {
			rivals = rivals[1:]
			places[p] = rivals
		}
		for _, k := range rivals[:min(len(rivals), maxRivals)] {
			if far := boxDistance(before[k].box, it.box); !taken[k] && far < least && same(before[k], it) {
				best, least = k, far
			}
		}
	}
	return best
}

// restacked returns the items whose new place in the paint order can show: they overlap one of another colour that they have overtaken.
func restacked(p *Picture, was []int) (items []*item) {
	// A pile holds the items so far of one colour in one cell of a grid.
	type pile struct {
		ink     string
		members []int
		latest  int // the greatest of their old positions
	}
	const side = 64
	var grid [side][side][]*pile
	cell := func(x, size float64) int { return int(min(side-1, max(0, x/max(1, size)*side))) }
	if inOrder(was) {
		return nil
	}
	for i, it := range p.items {
		if was[i] < 0 || it.blank {
			continue
		}
		ink, box, found := it.onlyInk(), inked(it), false
		for x := cell(box.X1, p.Width); x <= cell(box.X2, p.Width); x++ {
			for y := cell(box.Y1, p.Height); y <= cell(box.Y2, p.Height); y++ {
				var own *pile
				for _, other := range grid[x][y] {
					if other.ink == ink {
						own = other
					}
					if found || other.latest < was[i] || other == own && ink != "" {
						continue
					}
					for k := len(other.members) - 1; k >= 0 && !found; k-- {
						under := other.members[k]
						found = was[under] > was[i] && overlap(box, inked(p.items[under])) && !same(it, p.items[under])
					}
				}
				if own == nil {
					own = &pile{ink: ink}
					grid[x][y] = append(grid[x][y], own)
				}
				own.members, own.latest = append(own.members, i), max(own.latest, was[i])
			}
		}
		if found {
			items = append(items, it)
		}
	}
	return items
}

func inOrder(was []int) bool {
	last := -1
	for _, k := range was {
		if k >= 0 && k < last {
			return false
		}
		last = max(last, k)
	}
	return true
}

// inked returns the box of an item with its stroke, less the tips of its corners.
func inked(it *item) scene.Box {
	return it.box.Expand(float64(it.pen.width / 2)).Intersect(it.clip.orNone().window)
}

// overlap reports whether two boxes share more than an edge. One that is thinner than the tolerance need only lie within the other.
func overlap(a, b scene.Box) bool {
	both := a.Intersect(b)
	return both.X2-both.X1 > min(tolerance, a.Width()/2, b.Width()/2) && both.Y2-both.Y1 > min(tolerance, a.Height()/2, b.Height()/2)
}
