package expr

import (
	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/table"
)

var colorFunctions = []function{
	{name: "rgb", call: func(n *node) table.Value {
		c := n.color(0)
		return n.newColor(&rgbKeys, c.R, c.G, c.B, c.A)
	}},
	{name: "hsl", call: func(n *node) table.Value {
		c := n.color(0).HSL()
		return n.newColor(&hslKeys, c.H, c.S, c.L, c.A)
	}},
	{name: "lab", call: func(n *node) table.Value {
		c := n.color(0).Lab()
		return n.newColor(&labKeys, c.L, c.A, c.B, c.Alpha)
	}},
	{name: "hcl", call: func(n *node) table.Value {
		c := n.color(0).HCL()
		return n.newColor(&hclKeys, c.H, c.C, c.L, c.A)
	}},
	{name: "luminance", call: func(n *node) table.Value { return table.Float(n.color(0).Luminance()) }},
	{name: "contrast", call: func(n *node) table.Value { return table.Float(color.Contrast(n.color(0), n.color(1))) }},
}

// A colour is an object of its channels, known like a regular expression by the address of its keys.
var (
	rgbKeys = [4]string{"r", "g", "b", "opacity"}
	hslKeys = [4]string{"h", "s", "l", "opacity"}
	labKeys = [4]string{"l", "a", "b", "opacity"}
	hclKeys = [4]string{"h", "c", "l", "opacity"}
)

// newColor returns the colour of the given channels if the call has one argument, which they were
// converted from, and otherwise takes the arguments themselves as the channels.
func (n *node) newColor(keys *[4]string, a, b, c, opacity float64) table.Value {
	if len(n.values) != 1 {
		a, b, c, opacity = n.number(0), n.number(1), n.number(2), n.numberOr(3, 1)
	}
	return table.Object(keys[:], []table.Value{table.Float(a), table.Float(b), table.Float(c), table.Float(opacity)})
}

func (n *node) color(i int) color.RGB {
	c, ok := asColor(n.arg(i))
	if !ok {
		c, _ = color.Parse(n.arg(i).Str())
	}
	return c
}

func isColor(v table.Value) bool {
	return hasKeys(v, rgbKeys[:]) || hasKeys(v, hslKeys[:]) || hasKeys(v, labKeys[:]) || hasKeys(v, hclKeys[:])
}

func asColor(v table.Value) (color.RGB, bool) {
	if !isColor(v) {
		return color.RGB{}, false
	}
	items := v.Items()
	a, b, c, opacity := items[0].Float(), items[1].Float(), items[2].Float(), items[3].Float()
	switch {
	case hasKeys(v, hslKeys[:]):
		return color.HSL{H: a, S: b, L: c, A: opacity}.RGB(), true
	case hasKeys(v, labKeys[:]):
		return color.Lab{L: a, A: b, B: c, Alpha: opacity}.RGB(), true
	case hasKeys(v, hclKeys[:]):
		return color.HCL{H: a, C: b, L: c, A: opacity}.RGB(), true
	}
	return color.RGB{R: a, G: b, B: c, A: opacity}, true
}
