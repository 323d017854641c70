package guide

import (
	"strconv"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// axisAria describes an axis, as in "X-axis titled 'Price' for a linear scale with values from 0 to 90".
func axisAria(a *view.Axis, c *chooser) scene.Aria {
	if a.AriaHidden || a.Description != "" {
		return scene.Aria{Hidden: a.AriaHidden, Label: a.Description, RoleDescription: "axis"}
	}
	name, title, kind := "Y-axis", "", string(c.scale.Type())
	if a.Orient.Horizontal() {
		name = "X-axis"
	}
	if a.Title != nil {
		title = titled(a.Title.Lines)
	}
	if c.scale.Type().Discrete() {
		kind = "discrete"
	}
	return scene.Aria{Label: name + title + " for a " + kind + " scale with " + c.describe(), RoleDescription: "axis"}
}

// legendAria describes a legend, as in "Symbol legend titled 'Region' for fill color with 2 values: EU, US".
func legendAria(l *view.Legend, c *chooser) scene.Aria {
	if l.AriaHidden || l.Description != "" {
		return scene.Aria{Hidden: l.AriaHidden, Label: l.Description, RoleDescription: "legend"}
	}
	name, title := "Symbol legend", ""
	if l.Gradient != nil {
		name = "Gradient legend"
		if l.Gradient.Colors.Def.Type.Discretizing() {
			name = "Discrete legend"
		}
	}
	if l.Title != nil {
		title = titled(l.Title.Lines)
	}
	var subjects strings.Builder
	for i, p := range l.Explains {
		if i > 0 && i == len(l.Explains)-1 {
			subjects.WriteString(" and ")
		} else if i > 0 {
			subjects.WriteString(", ")
		}
		subjects.WriteString(string(p))
		if p == "fill" || p == "stroke" {
			subjects.WriteString(" color")
		}
	}
	return scene.Aria{Label: name + title + " for " + subjects.String() + " with " + c.describe(), RoleDescription: "legend"}
}

func titled(lines []string) string { return " titled '" + strings.Join(lines, " ") + "'" }

// describe sums up the scale's domain.
func (c *chooser) describe() string {
	w := c.spokenWriter()
	domain := c.scale.Domain()
	switch typ := c.scale.Type(); {
	case typ.Discretizing():
		cuts := c.cuts()
		if typ == mapping.BinOrdinal && len(cuts) >= 2 {
			cuts = cuts[1 : len(cuts)-1]
		}
		return counted(len(cuts), "boundary", "boundaries") + w.list(c.valuesOf(cuts))
	case typ.Discrete() && len(domain) > 7:
		return counted(len(domain), "value", "values") + w.list(domain[:5]) + ", ending with " + w.text(domain[len(domain)-1])
	case typ.Discrete() || len(domain) == 0:
		return counted(len(domain), "value", "values") + w.list(domain)
	}
	return "values from " + w.text(domain[0]) + " to " + w.text(domain[len(domain)-1])
}

// spokenWriter is the format of the labels, but with times spelled out.
// A format that is not valid is reported with the labels, and ignored here.
func (c *chooser) spokenWriter() writer {
	zone, isTime := c.timeZone()
	if !isTime {
		w, _ := c.legendWriter(5)
		return w
	}
	pattern := "%A, %d %B %Y, %X"
	if c.def.Format != nil && *c.def.Format != "" {
		pattern = strings.ReplaceAll(strings.ReplaceAll(*c.def.Format, "%a", "%A"), "%b", "%B")
	} else if zone == calendar.UTC && (c.scale.Type() == mapping.UTC || c.def.FormatType == "utc") {
		pattern += " UTC"
	}
	t, _ := c.env.Locale.Time(pattern, zone)
	return writer{time: t, zone: zone}
}

func (w writer) list(values []table.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = w.text(v)
	}
	return strings.Join(texts, ", ")
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one + ": "
	}
	return strconv.Itoa(n) + " " + many + ": "
}
