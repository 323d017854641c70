package layout

import (
	"math"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
)

// maxFittings bounds the search for the plots' sizes. The page's size is close to linear in them, so two or three are usual.
const maxFittings = 8

func (b *builder) hasOuterSize() bool { return b.env.Width > 0 || b.env.Height > 0 }

// sizeLog records the sizes that a drawing used. Of one that differs between panels, it keeps the greatest.
type sizeLog struct {
	mu   sync.Mutex
	seen map[*view.Size]usedSize
	// growth holds the factor by which a scale's step must grow for its wrapped labels to keep apart.
	growth map[*view.Scale]float64
}

type usedSize struct {
	direction direction
	pixels    float64
}

// measure returns a size in pixels.
func (l *sizeLog) measure(p *scope.Panel, s *view.Size, d direction) float64 {
	pixels := p.Size(s)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen == nil {
		l.seen = map[*view.Size]usedSize{}
	}
	l.seen[s] = usedSize{d, max(pixels, l.seen[s].pixels)}
	return pixels
}

func (l *sizeLog) crowded(s *view.Scale, growth float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.growth == nil {
		l.growth = map[*view.Scale]float64{}
	}
	l.growth[s] = max(l.growth[s], growth)
}

// grown returns the sizes that the author left open and that wrapped labels need to be greater.
func (l *sizeLog) grown() (sizes map[*view.Size]float64) {
	for size, used := range l.seen {
		if growth := l.growth[size.Steps]; size.Loose && growth > 0 {
			if sizes == nil {
				sizes = map[*view.Size]float64{}
			}
			sizes[size] = math.Round(used.pixels * growth)
		}
	}
	return sizes
}

// outerSize scales all plots alike, in each direction that has an outer size, until the largest page is of that size.
func (b *builder) outerSize(root *scope.Panel, blocks []block, draw drawing) ([]block, spanning, error) {
	var err error
	natural := b.sizes.seen
	var searches [2]search
	for d, outer := range [...]float64{b.env.Width, b.env.Height} {
		searches[d] = newSearch(natural, direction(d), outer > 0, max(0, outer-b.padding(direction(d))))
	}
	for round := 0; err == nil && round < maxFittings; round++ {
		sizes, changed := map[*view.Size]float64{}, false
		for d := range searches {
			s := &searches[d]
			if s.wanted {
				changed = s.step(longestPage(blocks, direction(d)), round == maxFittings-1) || changed
				s.apply(natural, sizes)
			}
		}
		if !changed {
			break
		}
		blocks, err = draw(root.Resized(sizes))
	}
	for d, s := range searches {
		if need := longestPage(blocks, direction(d)); err == nil && s.wanted && need > s.target+1 {
			root.Report(tooSmall(direction(d), s.target+b.padding(direction(d)), need+b.padding(direction(d))))
		}
	}
	return blocks, func(block block, d direction) span {
		s := padded(block, d)
		if searches[d].wanted {
			s.length = searches[d].target
		}
		return s
	}, err
}

func longestPage(blocks []block, d direction) (length float64) {
	for _, block := range blocks {
		length = max(length, padded(block, d).length)
	}
	return length
}

// search looks for the size of the largest plot at which a page has the target length. The other plots keep their proportion to it.
type search struct {
	direction direction
	wanted    bool
	target    float64
	// natural is the size that the largest plot has in the spec, and size the one being tried.
	natural, size float64
	// fits is the greatest size known to fit, and spills the least known not to. They are 0 and infinite at first.
	fits, spills float64
	// last is the trial before this one, from which the slope follows.
	lastSize, lastLength float64
}

func newSearch(sizes map[*view.Size]usedSize, d direction, wanted bool, target float64) search {
	s := search{direction: d, wanted: wanted, target: target, spills: math.Inf(1)}
	for _, used := range sizes {
		if used.direction == d {
			s.natural = max(s.natural, used.pixels)
		}
	}
	s.size = s.natural
	return s
}

// step takes the length of the page at the present size, and reports whether there is another size to try.
// If final, that is the best one known to fit.
func (s *search) step(length float64, final bool) bool {
	// The other direction may have changed the margins, so the bracket gives way to what was just measured.
	if length <= s.target {
		s.fits = s.size
		if s.spills <= s.size {
			s.spills = math.Inf(1)
		}
	} else {
		s.spills = s.size
		if s.fits >= s.size {
			s.fits = 0
		}
	}

	// Before there is a slope, the page is taken to be so many whole plots and their margins.
	slope := max(1, math.Floor(length/max(1, s.size)))
	if s.lastSize != 0 && s.lastSize != s.size {
		slope = max(0.5, (length-s.lastLength)/(s.size-s.lastSize))
	}
	next := math.Floor(s.size + (s.target-length)/slope)
	if next >= s.spills {
		next = math.Ceil(s.spills) - 1
	}
	if next < s.fits || final && s.fits > 0 {
		next = s.fits
	}
	next = max(1, min(next, s.target))
	s.lastSize, s.lastLength, s.size = s.size, length, next
	return next != s.lastSize
}

// apply adds the sizes being tried to a map.
func (s *search) apply(natural map[*view.Size]usedSize, sizes map[*view.Size]float64) {
	for size, used := range natural {
		switch {
		case used.direction != s.direction:
		case used.pixels == s.natural:
			sizes[size] = s.size
		default:
			sizes[size] = max(1, math.Floor(used.pixels*s.size/s.natural))
		}
	}
}

func tooSmall(d direction, outer, need float64) diag.Diagnostic {
	word := [...]string{"width", "height"}[d]
	return diag.Warnf(diag.LayoutTooSmall, "", "the chart is cut off: its axes, legends and titles need a %s of %v pixels, and have %v", word, need, outer).
		WithHint("ask for a greater %s, or shorten the labels", word)
}
