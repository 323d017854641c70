package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// size is a view's width or height.
type size struct {
	view.Size
	written   bool
	container bool  // it is to fill whatever holds the chart
	merged    *size // the size of a wider view, which has taken its place
}

// out returns the size as the view tree has it. It is settled once every size is merged.
func (s *size) out() *view.Size {
	if s == nil {
		return nil
	}
	for s.merged != nil {
		s = s.merged
	}
	return &s.Size
}

func sideIndex(ch lang.Channel) int {
	if primary(ch) == lang.X {
		return 0
	}
	return 1
}

// side returns the view's width for x, and its height for y.
func (m *model) side(ch lang.Channel) *size { return m.sizes[sideIndex(ch)] }

// plot returns the widest layer that the view is in, or the view itself. Its size is that of the rectangle drawn.
func (m *model) plot() *model {
	for m.parent != nil && m.parent.kind == layerKind {
		m = m.parent
	}
	return m
}

// sideNamed returns the size that the word "width" or "height" stands for, or nil.
func (m *model) sideNamed(word string) *size {
	switch word {
	case "width":
		return m.sizes[0]
	case "height":
		return m.sizes[1]
	}
	return nil
}

func (m *model) writtenSize(ch lang.Channel) *lang.Prop[lang.Size] {
	return [...]*lang.Prop[lang.Size]{m.width, m.height}[sideIndex(ch)]
}

func (c *compiler) defaultStep() float64 { return c.config.View.Step.Or(20) }

func (c *compiler) configuredSize(ch lang.Channel) lang.Size {
	v := c.config.View
	return [...]*lang.Prop[lang.Size]{v.DiscreteWidth, v.DiscreteHeight}[sideIndex(ch)].Or(lang.Size{Kind: lang.KindObject, Step: c.defaultStep()})
}

func (c *compiler) configuredStep(ch lang.Channel) float64 {
	if size := c.configuredSize(ch); size.Kind == lang.KindObject {
		return size.Step
	}
	return 20
}

func (c *compiler) continuousSize(ch lang.Channel) float64 {
	v := c.config.View
	return [...]*lang.Prop[float64]{v.ContinuousWidth, v.ContinuousHeight}[sideIndex(ch)].Or(300)
}

// discreteSize returns the size that a view has if its scale is discrete, and whether the view itself says so.
func (c *compiler) discreteSize(m *model, ch lang.Channel) (size lang.Size, written bool) {
	if size, ok := m.writtenSize(ch).Get(); ok {
		return size, true
	}
	return c.configuredSize(ch), false
}

// settleSizes gives each unit its size, and each other view those that all of its children have in common.
func (c *compiler) settleSizes(m *model) {
	for _, child := range m.children {
		c.settleSizes(child)
	}
	for i, ch := range [...]lang.Channel{lang.X, lang.Y} {
		switch m.kind {
		case unitKind:
			m.sizes[i] = c.unitSize(m.unit, ch)
		case layerKind:
			if m.sizes[i] = commonSize(m, ch); m.sizes[i] == nil {
				// Vega-Lite gives such layers no size at all, and their marks spill out of it.
				m.sizes[i] = &size{}
			}
		case concatKind:
			// A column of views can have their width, and a row their height.
			if common, columns := commonSize(m, ch), c.columns(m); ch == lang.X && columns == 1 || ch == lang.Y && columns == 0 {
				m.sizes[i] = common
			}
		default:
		}
	}
}

func (c *compiler) unitSize(u *unit, ch lang.Channel) *size {
	set := u.scaleOf(ch)
	discrete := set != nil && set.typ.Discrete()
	wanted, written := c.discreteSize(u.model, ch)
	if p := u.writtenSize(ch); p.IsExpr() {
		c.report(diag.Errorf(diag.CompileUnsupported, p.At, "a view's size cannot depend on the data or on another size"))
	}
	if written && (wanted.Pixels < 0 || wanted.Step < 0) {
		c.report(diag.Errorf(diag.SpecBadValue, u.writtenSize(ch).At, "a view's size cannot be below zero").
			WithHint(`to flip an axis, give its scale "reverse": true`))
	}
	if written && wanted.Kind == lang.KindObject && !discrete {
		if set != nil && u.use(ch) != nil {
			c.report(diag.Warnf(diag.CompileUnsuitedScale, u.writtenSize(ch).At, "the step is not used, because %s is continuous", ch).
				WithHint("give the size in pixels, or make the field ordinal"))
		}
		wanted, written = c.configuredSize(ch), false
	}
	s := &size{written: written}
	switch {
	case wanted.Kind == lang.KindString && (written || discrete):
		s.container, s.Pixels = true, c.continuousSize(ch)
	case !written && !discrete && (set != nil || u.typ.kind == scene.Arc || isMap(u)):
		s.Pixels = c.continuousSize(ch)
	case wanted.Kind != lang.KindObject:
		s.Pixels = wanted.Pixels
	case discrete:
		s.Steps, s.Depth = set.out, set.out.Depth
		s.Loose = !written
	default:
		s.Pixels = wanted.Step
	}
	return s
}

// commonSize merges the children's sizes into one. If they do not share a scale, it does so only if the sizes are equal.
func commonSize(m *model, ch lang.Channel) *size {
	var best *size
	for _, child := range m.children {
		s := child.side(ch)
		switch {
		case s == nil:
			return nil
		case !m.sharesScale(ch) && (s.Steps != nil || best != nil && (best.Pixels != s.Pixels || best.container != s.container)):
			return nil
		case best == nil, s.written && !best.written:
			best = s
		}
	}
	if best == nil {
		return nil
	}
	common := *best
	for _, child := range m.children {
		child.side(ch).merged = &common
	}
	return &common
}

// checkSteps gives a size in pixels to each view that was to follow a scale whose range then turned out not to be a step.
func (c *compiler) checkSteps(m *model) {
	for i, s := range m.sizes {
		if s != nil && s.Steps != nil && !s.Steps.Stepped {
			s.Size = view.Size{Pixels: c.continuousSize([...]lang.Channel{lang.X, lang.Y}[i])}
		}
	}
	for _, child := range m.children {
		c.checkSteps(child)
	}
}

// nameSizes lets expressions read each view's size under the names that Vega-Lite gives it, such as child_width.
func (c *compiler) nameSizes(root *model) {
	root.each(func(m *model) {
		for i, names := range [...][2]string{{"width", "childWidth"}, {"height", "childHeight"}} {
			s := m.sizes[i].out()
			if s == nil {
				continue
			}
			value := func(env view.Env) table.Value { return table.Float(env.Size(s)) }
			c.chart.Names.Values[m.named(names[0])] = value
			if m.parent != nil && m.parent.kind == concatKind {
				c.chart.Names.Values[m.parent.named(names[1])] = value
			}
		}
	})
}
