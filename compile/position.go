package compile

import (
	"math"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// fallback says where a mark is if neither a channel nor a property says.
type fallback uint8

const (
	atNothing fallback = iota
	atMiddle
	atZeroOrStart
	atZeroOrEnd
)

// property returns the property that a position channel sets.
func (b markBuilder) property(ch lang.Channel) view.Property {
	if b.u.typ.kind == scene.Arc {
		switch ch {
		case lang.Theta:
			return "startAngle"
		case lang.Theta2:
			return "endAngle"
		case lang.Radius:
			return "outerRadius"
		case lang.Radius2:
			return "innerRadius"
		}
	}
	return view.Property(ch)
}

// point sets one coordinate.
func (b markBuilder) point(ch lang.Channel, otherwise fallback) {
	b.set(b.property(ch), b.pointRule(ch, otherwise))
}

func (b markBuilder) pointRule(ch lang.Channel, otherwise fallback) view.Rule {
	u := b.u
	if column := b.projected(u, ch); column != "" {
		return view.Always(view.Ref{Column: column})
	}
	offsets, divided := b.offsets(ch, 0.5)
	if u.stack.on(ch) {
		d, end := u.stack.measure, 1.0
		if isPolar(ch) && !u.typ.isBanded() {
			end = 0.5 // a label lies in the middle of its sector
		}
		r := view.Ref{Scale: u.scale(ch), Offsets: offsets, Floor: true}
		return view.Always(between(u, r, d.suffixed("start"), d.suffixed("end"), d.BandPosition.Or(end)))
	}
	band := float64(anywhere)
	if divided {
		band = 0
	}
	return b.coordinate(ch, band, offsets, otherwise)
}

// coordinate returns the rule for a position channel: its definition, or else the mark's property, or else the fallback.
func (b markBuilder) coordinate(ch lang.Channel, band float64, offsets []view.Ref, otherwise fallback) view.Rule {
	r, ok := b.ref(b.u, b.u.def(ch), band)
	if !ok {
		if r, ok = b.placedBy(b.u.props[:], ch); !ok {
			if r, ok = b.fallbackRef(ch, otherwise); !ok {
				return nil
			}
		}
	}
	r.Offsets = offsets
	if !b.u.def(ch).isField() {
		return view.Always(r)
	}
	return b.orInvalid(b.u, ch, r)
}

// placedBy returns a position as the first of the layers that has it sets it.
func (b markBuilder) placedBy(layers []*lang.MarkDef, ch lang.Channel) (view.Ref, bool) {
	for _, m := range layers {
		var side *lang.Prop[lang.NumberOrName]
		var number *lang.Prop[float64]
		switch ch {
		case lang.X:
			side = m.X
		case lang.X2:
			side = m.X2
		case lang.Y:
			side = m.Y
		case lang.Y2:
			side = m.Y2
		case lang.Theta:
			number = lang.First(m.StartAngle, m.Theta)
		case lang.Theta2:
			number = lang.First(m.EndAngle, m.Theta2)
		case lang.Radius:
			number = lang.First(m.OuterRadius, m.Radius)
		case lang.Radius2:
			number = lang.First(m.InnerRadius, m.Radius2)
		}
		switch {
		case number != nil:
			return propRef(b.compiler, b.u, number, table.Float), true
		case side == nil:
		case b.u.plot().sideNamed(side.V.Name) != nil:
			return sizeRef(b.u.plot().sideNamed(side.V.Name), 1), true
		default:
			return propRef(b.compiler, b.u, side, func(v lang.NumberOrName) table.Value { return table.Float(v.Number) }), true
		}
	}
	return view.Ref{}, false
}

func (b markBuilder) fallbackRef(ch lang.Channel, otherwise fallback) (view.Ref, bool) {
	u, ch := b.u, primary(ch)
	switch {
	case otherwise == atNothing:
		return view.Ref{}, false
	case otherwise == atMiddle:
		return sizeRef(u.side(ch), 0.5), true
	case u.scale(ch) != nil:
		return zeroOrEnd(u.use(ch).set, otherwise == atZeroOrEnd), true
	case isXY(ch) && (ch == lang.X) == (otherwise == atZeroOrEnd):
		return sizeRef(u.plot().side(ch), 1), true
	case ch == lang.Radius && otherwise == atZeroOrEnd:
		return lateRef(u.radius), true
	case ch == lang.Theta && otherwise == atZeroOrEnd:
		return numberRef(2 * math.Pi), true
	}
	return numberRef(0), true
}

// offsets returns what is added to a position, and whether a channel gives that. Band is as for ref.
func (b markBuilder) offsets(ch lang.Channel, band float64) (offsets []view.Ref, byChannel bool) {
	u := b.u
	if r, ok := b.ref(u, u.def(offsetOf(ch)), band); ok {
		return []view.Ref{r}, true
	}
	var p *lang.Prop[float64]
	switch m := u.mark(); ch {
	case lang.X:
		p = m.XOffset
	case lang.X2:
		p = m.X2Offset
	case lang.Y:
		p = m.YOffset
	case lang.Y2:
		p = m.Y2Offset
	case lang.Theta:
		p = m.ThetaOffset
	case lang.Theta2:
		p = m.Theta2Offset
	case lang.Radius:
		p = m.RadiusOffset
	case lang.Radius2:
		p = m.Radius2Offset
	}
	if p == nil {
		return nil, false
	}
	return []view.Ref{propRef(b.compiler, u, p, table.Float)}, false
}

// farEnd sets the second coordinate of a range whose first is set, or else the range's length.
func (b markBuilder) farEnd(ch lang.Channel, otherwise fallback) {
	u, ch2 := b.u, secondary(ch)
	name := b.property(ch2)
	_, onMark := b.placedBy(u.props[:1], ch2)
	offsets, _ := b.offsets(ch2, anywhere)
	if offsets == nil && !onMark && u.def(ch2) == nil || u.def(offsetOf(ch)) != nil {
		offsets, _ = b.offsets(ch, anywhere)
	}
	if column := b.projected(u, ch2); column != "" {
		b.setRef(name, view.Ref{Column: column})
		return
	}
	if u.stack.on(ch) {
		b.setRef(name, view.Ref{Scale: u.scale(ch), Column: u.column(u.stack.measure.suffixed("start")), Offsets: offsets, Floor: true})
		return
	}
	if u.spansOffset(ch) && u.def(ch).isData() && u.use(offsetOf(ch)) != nil {
		b.set(name, b.coordinate(ch, 0, []view.Ref{zeroOrEnd(u.use(offsetOf(ch)).set, false)}, otherwise))
		return
	}
	if r, ok := b.ref(u, u.def(ch2), anywhere); ok {
		r.Offsets = offsets
		b.set(name, b.orInvalid(u, ch2, r))
		return
	}
	for i, m := range u.props {
		if r, ok := b.placedBy(u.props[i:i+1], ch2); ok {
			r.Offsets = offsets
			b.setRef(name, r)
			return
		}
		if isXY(ch) && b.length(ch, bandSizeProp(ch)(m)) {
			return
		}
	}
	r, _ := b.fallbackRef(ch2, otherwise)
	b.setRef(name, r)
}

// length gives a range a fixed width or height, if p is one, and hangs it from its coordinate as the mark is aligned.
func (b markBuilder) length(ch lang.Channel, p *lang.Prop[lang.BandSize]) bool {
	if p == nil || p.Null || p.V.Kind == lang.KindObject {
		return false
	}
	b.setRef(lengthProperty(ch), propRef(b.compiler, b.u, p, pixels))
	for i, prop := range b.out.Props {
		if prop.Name == view.Property(ch) {
			b.out.Props[i].Name = b.aligned(ch, true)
		}
	}
	return true
}

func pixels(size lang.BandSize) table.Value { return table.Float(size.Pixels) }

func bandSizeProp(ch lang.Channel) func(*lang.MarkDef) *lang.Prop[lang.BandSize] {
	if ch == lang.X {
		return func(m *lang.MarkDef) *lang.Prop[lang.BandSize] { return m.Width }
	}
	return func(m *lang.MarkDef) *lang.Prop[lang.BandSize] { return m.Height }
}

func lengthProperty(ch lang.Channel) view.Property {
	return [...]view.Property{view.Width, view.Height}[sideIndex(ch)]
}

// aligned returns which of a rectangle's start, centre and end lies at its coordinate.
func (b markBuilder) aligned(ch lang.Channel, centred bool) view.Property {
	if isPolar(ch) {
		return b.property(ch)
	}
	get, names := alignProp, [...]view.Property{view.X, view.XCenter, view.X2}
	if ch == lang.Y {
		get, names = baselineProp, [...]view.Property{view.Y, view.YCenter, view.Y2}
	}
	switch align := setting(b.u, get).Or(""); {
	case align == "right", align == "bottom":
		return names[2]
	case align == "center", align == "middle", align == "" && centred:
		return names[1]
	}
	return names[0]
}
