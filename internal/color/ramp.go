package color

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/portable"
)

// Space names the space in which colours are blended, as a scale's
// "interpolate" does. The empty Space is [SpaceRGB].
type Space string

// The spaces. A long one goes from hue to hue without taking the shorter way round.
const (
	SpaceRGB           Space = "rgb"
	SpaceHSL           Space = "hsl"
	SpaceHSLLong       Space = "hsl-long"
	SpaceLab           Space = "lab"
	SpaceHCL           Space = "hcl"
	SpaceHCLLong       Space = "hcl-long"
	SpaceCubehelix     Space = "cubehelix"
	SpaceCubehelixLong Space = "cubehelix-long"
)

// SpaceNames lists the names of the spaces.
func SpaceNames() []string {
	return []string{"rgb", "hsl", "hsl-long", "lab", "hcl", "hcl-long", "cubehelix", "cubehelix-long"}
}

// Valid reports whether s is a known space.
func (s Space) Valid() bool { return s == "" || slices.Contains(SpaceNames(), string(s)) }

// coordinates are a colour's three channels, any hue first, and its opacity.
type coordinates [4]float64

func (s Space) from(c RGB) coordinates {
	switch s {
	case SpaceHSL, SpaceHSLLong:
		v := c.HSL()
		return coordinates{v.H, v.S, v.L, v.A}
	case SpaceLab:
		v := c.Lab()
		return coordinates{v.L, v.A, v.B, v.Alpha}
	case SpaceHCL, SpaceHCLLong:
		v := c.HCL()
		return coordinates{v.H, v.C, v.L, v.A}
	case SpaceCubehelix, SpaceCubehelixLong:
		v := c.Cubehelix()
		return coordinates{v.H, v.S, v.L, v.A}
	}
	return coordinates{c.R, c.G, c.B, c.A}
}

func (s Space) to(p coordinates) RGB {
	switch s {
	case SpaceHSL, SpaceHSLLong:
		return HSL{p[0], p[1], p[2], p[3]}.RGB()
	case SpaceLab:
		return Lab{p[0], p[1], p[2], p[3]}.RGB()
	case SpaceHCL, SpaceHCLLong:
		return HCL{p[0], p[1], p[2], p[3]}.RGB()
	case SpaceCubehelix, SpaceCubehelixLong:
		return Cubehelix{p[0], p[1], p[2], p[3]}.RGB()
	}
	return RGB{p[0], p[1], p[2], p[3]}
}

// Ramp blends through evenly spaced colours. It is immutable.
type Ramp struct {
	space Space
	gamma float64
	legs  []leg
}

// leg is the straight line from one stop to the next.
type leg struct{ start, change coordinates }

// NewRamp returns the ramp through the stops, of which there must be at least
// one. Gamma bends the RGB and cubehelix spaces; 0 means 1, which is no bend.
func NewRamp(stops []RGB, space Space, gamma float64) *Ramp {
	if space == "" {
		space = SpaceRGB
	}
	if gamma == 0 {
		gamma = 1
	}
	r := &Ramp{space: space, gamma: gamma, legs: make([]leg, max(1, len(stops)-1))}
	from := r.coordinates(stops[0])
	for i := range r.legs {
		to := r.coordinates(stops[min(i+1, len(stops)-1)])
		r.legs[i] = newLeg(from, to, space == SpaceHSL || space == SpaceHCL || space == SpaceCubehelix)
		from = to
	}
	return r
}

func (r *Ramp) coordinates(c RGB) coordinates {
	if r.space == SpaceRGB && r.gamma != 1 {
		return coordinates{portable.Pow(c.R, r.gamma), portable.Pow(c.G, r.gamma), portable.Pow(c.B, r.gamma), c.A}
	}
	return r.space.from(c)
}

func newLeg(from, to coordinates, shortHue bool) leg {
	l := leg{start: from}
	for i := range from {
		if math.IsNaN(from[i]) {
			l.start[i] = to[i]
		}
		l.change[i] = orZero(to[i] - from[i])
	}
	if turn := l.change[0]; shortHue && math.Abs(turn) > 180 {
		l.change[0] = turn - math.Copysign(360, turn)
	}
	return l
}

// At returns the colour at t, where 0 is the first stop and 1 the last.
// Outside them, the end legs carry on in a straight line.
func (r *Ramp) At(t float64) RGB {
	n := float64(len(r.legs))
	t = float64(t * n)
	i := orZero(max(0, min(n-1, math.Floor(t))))
	return r.Between(int(i), t-i)
}

// Between returns the colour t of the way from stop i to the next.
func (r *Ramp) Between(i int, t float64) RGB {
	l := &r.legs[i]
	p := l.start
	for k, change := range l.change {
		if change == 0 {
			continue
		}
		if k == 2 && r.gamma != 1 && (r.space == SpaceCubehelix || r.space == SpaceCubehelixLong) {
			p[k] += float64(portable.Pow(t, r.gamma) * change)
		} else {
			p[k] += float64(t * change)
		}
	}
	if r.space == SpaceRGB && r.gamma != 1 {
		for k := range 3 {
			p[k] = portable.Pow(p[k], 1/r.gamma)
		}
	}
	return r.space.to(p)
}
