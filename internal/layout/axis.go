package layout

import (
	"math"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guide"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
)

// axisKey holds all that the drawing of an axis depends on.
type axisKey struct {
	def           *view.Axis
	scale, across mapping.Scale
	width, height float64
}

// axisCache lets the panels of a facet that show the same axis hold one group between them.
//
// Sharing: per user, since it lasts for one render.
type axisCache struct {
	mu    sync.Mutex
	drawn map[axisKey]guide.Axis
}

func (c *axisCache) get(key axisKey) (guide.Axis, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	axis, ok := c.drawn[key]
	return axis, ok
}

func (c *axisCache) put(key axisKey, axis guide.Axis) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.drawn == nil {
		c.drawn = map[axisKey]guide.Axis{}
	}
	c.drawn[key] = axis
}

// countGuide applies the limits to an axis or legend, which every panel may repeat.
// One that is not fresh shares its memory, but is still drawn.
func countGuide(p *scope.Panel, g *scene.Group, fresh bool, at diag.Pointer) {
	// The views limit is enough for guides of an ordinary size, and leaves the marks limit to the data.
	const ordinary, itemBytes = 500, 64
	items := countItems(g)
	if items > ordinary {
		p.AddMarks(items, 0, at)
	}
	if fresh {
		p.Hold(int64(items)*itemBytes, at, "the axes and legends")
	}
}

func (b *builder) addAxis(f *frame, p *scope.Panel, def *view.Axis) {
	if stopped(p) {
		return
	}
	key := axisKey{def: def, scale: p.Scale(def.Scale), width: f.group.Width, height: f.group.Height}
	if def.Grid != nil && def.Grid.Across != nil {
		key.across = p.Scale(def.Grid.Across)
	}
	axis, ok := b.axes.get(key)
	if !ok {
		var err error
		if axis, err = guide.DrawAxis(b.guideEnv(p), def, key.width, key.height); err != nil {
			failGuide(p, err, def.At)
			return
		}
		// One that is settled again may read anything of the panel's, and a lone plot has no other panel.
		if def.Resettle == nil && b.chart.Root.Plot == nil {
			b.axes.put(key, axis)
		}
	}
	countGuide(p, axis.Group, !ok, def.At)
	if step := math.Abs(key.scale.Step()); step > 0 && axis.Pitch > step {
		b.sizes.crowded(def.Scale, axis.Pitch/step)
	}
	f.add(axis.Group, axis.Bounds)
	side := &f.sides[along(axis.Orient)]
	*side = side.Union(axis.Bounds)
}

// failGuide reports why a guide could not be drawn, unless the render had already failed: its scale is then
// a stand-in of another type, which the guide's settings need not suit.
func failGuide(p *scope.Panel, err error, at diag.Pointer) {
	if p.Err() == nil {
		p.Fail(err, at)
	}
}
