package guide

import (
	"errors"
	"slices"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

func span(typ mapping.Type, lo, hi float64) mapping.Def {
	return mapping.Def{Type: typ, Domain: mapping.Numbers(lo, hi), Range: mapping.Numbers(0, 200), Zero: new(false)}
}

func bands(names ...string) mapping.Def {
	return mapping.Def{Type: mapping.Band, Domain: words(names...), Range: mapping.Numbers(0, 200), PaddingInner: new(0.2), PaddingOuter: new(0.1)}
}

// usualAxis returns a bottom axis with Vega's defaults and no title.
func usualAxis(def mapping.Def) *view.Axis {
	pen := view.Pen{Color: fixed("#888"), Width: fixed(1.0), Opacity: fixed(1.0)}
	return &view.Axis{
		Scale: &view.Scale{Def: def}, Orient: view.Bottom, Translate: 0.5, MaxExtent: 200, BandPosition: 0.5, TickRound: true,
		TickMarks: &view.AxisTickMarks{Pen: pen, Size: fixed(5.0)},
		Labels:    &view.AxisLabels{Lettering: labelFace(), Padding: fixed(2.0), Flush: -1},
		Domain:    &pen,
	}
}

func drawAxis(t testing.TB, a *view.Axis) Axis {
	t.Helper()
	drawn, err := DrawAxis(envFor(t), a, 200, 100)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

func TestAxisChoosesAndWritesTicks(t *testing.T) {
	binned := span(mapping.Linear, 0, 120)
	binned.Bins = &mapping.Bins{Step: 10}
	const year2020, year2021 = 1577836800000, 1609459200000
	for name, c := range map[string]struct {
		scale mapping.Def
		ticks view.Ticks
		want  string
	}{
		"digits follow the step":    {span(mapping.Linear, 0, 1), view.Ticks{Count: view.Now(2.0)}, "0.0|0.5|1.0"},
		"empty format trims":        {span(mapping.Linear, 0, 1), view.Ticks{Count: view.Now(2.0), Format: new("")}, "0|0.5|1"},
		"one prefix for all":        {span(mapping.Linear, 0, 2e6), view.Ticks{Count: view.Now(4.0), Format: new("s")}, "0.0M|0.5M|1.0M|1.5M|2.0M"},
		"least step":                {span(mapping.Linear, 0, 100), view.Ticks{MinStep: new(30.0)}, "0|50|100"},
		"least step over the span":  {span(mapping.Linear, 0, 3), view.Ticks{MinStep: new(5.0)}, "0|2"},
		"values sorted and clipped": {span(mapping.Linear, 0, 3), view.Ticks{Values: view.Now(mapping.Numbers(3, 1, 2.5, 7, -1))}, "1.0|2.5|3.0"},
		"values thinned to ends":    {span(mapping.Linear, 0, 3), view.Ticks{Values: view.Now(mapping.Numbers(0, 1, 2, 3)), Count: view.Now(2.0)}, "0|3"},
		"no values":                 {span(mapping.Linear, 0, 3), view.Ticks{Values: view.Now(mapping.Numbers())}, ""},
		"bins thinned":              {binned, view.Ticks{MinStep: new(25.0)}, "0|40|80|120"},
		"log blanks minor ticks":    {span(mapping.Log, 1, 100), view.Ticks{Count: view.Now(5.0)}, "1|2||||||||10|20||||||||100"},
		"log labels chosen values":  {span(mapping.Log, 1, 1000), view.Ticks{Values: view.Now(mapping.Numbers(7, 800, 1000))}, "7|800|1,000"},
		"times":                     {span(mapping.Time, year2020, year2021), view.Ticks{Count: view.Now(3.0)}, "2020|April|July|October|2021"},
		"bands ignore the count":    {bands("a", "b", "c"), view.Ticks{Count: view.Now(2.0)}, "a|b|c"},
		"label expression":          {bands("a", "b"), view.Ticks{LabelExpr: parse(t, "[datum.label, datum.index]")}, "a/0|b/1"},
	} {
		t.Run(name, func(t *testing.T) {
			a := usualAxis(c.scale)
			a.Ticks = c.ticks
			if got := shown(drawAxis(t, a).Group, "axis-label"); got != c.want {
				t.Errorf("labels = %q, want %q", got, c.want)
			}
		})
	}
}

func TestAxisRemovesOverlap(t *testing.T) {
	for name, c := range map[string]struct {
		method            view.Overlap
		separation, bound float64
		want              string
	}{
		"parity":          {view.Parity, 0, 0, "0|20,000|40,000|60,000|80,000|100,000"},
		"greedy":          {view.Greedy, 0, 0, "0|10,000|30,000|50,000|70,000|90,000"},
		"separation":      {view.Parity, 20, 0, "0|40,000|80,000"},
		"only the ends":   {view.Greedy, 300, 0, "0|100,000"},
		"within the axis": {view.Parity, 0, 1, "20,000|40,000|60,000|80,000"},
	} {
		t.Run(name, func(t *testing.T) {
			a := usualAxis(span(mapping.Linear, 0, 1e5))
			a.Labels.Overlap, a.Labels.Separation, a.Labels.Bound = c.method, c.separation, c.bound
			if got := shown(drawAxis(t, a).Group, "axis-label"); got != c.want {
				t.Errorf("labels = %q, want %q", got, c.want)
			}
		})
	}
}

func TestAxisTicksAtBandEdges(t *testing.T) {
	a := usualAxis(bands("a", "b", "c", "d"))
	a.BandPosition, a.TickExtra = 1, true
	g := drawAxis(t, a).Group
	if got, want := marksOf(g, "axis-tick")[0].X.Each, []float64{45, 95, 145, 195, 5}; !slices.Equal(got, want) {
		t.Errorf("ticks at %v, want %v", got, want)
	}
	if got := marksOf(g, "axis-label")[0].X.At(0); got != 25 {
		t.Errorf("first label at %v, want the middle of its band, 25", got)
	}
}

func TestAxisBounds(t *testing.T) {
	upright := span(mapping.Linear, 0, 3)
	upright.Range = mapping.Numbers(100, 0)
	for name, c := range map[string]struct {
		edit func(*view.Axis)
		want scene.Box
	}{
		"moved, with a title at the end": {func(a *view.Axis) {
			a.Orient, a.Offset, a.Position, a.Title.Anchor = view.Top, 7, 3, view.End
		}, scene.Box{X1: 0.219, Y1: -39, X2: 203, Y2: -6.5}},
		"least extent": {func(a *view.Axis) {
			a.Scale.Def, a.Orient, a.Offset, a.MinExtent, a.Title.Anchor = upright, view.Right, 7, 50, view.Start
		}, scene.Box{X1: 206.5, X2: 272, Y2: 106.719}},
		"two lines above inward ticks": {func(a *view.Axis) {
			a.Orient, a.Labels, a.TickMarks.Size, a.Title.Lines = view.Top, nil, fixed(-8.0), []string{"a", "b"}
		}, scene.Box{X1: -0.5, Y1: -28.5, X2: 200, Y2: 8.5}},
		"level title within the greatest extent": {func(a *view.Axis) {
			a.Scale.Def, a.Orient, a.MaxExtent = upright, view.Left, 4
			a.Title.Lines, a.Title.Angle, a.Title.Y = []string{"a", "b"}, new(0.0), new(-5.0)
		}, scene.Box{X1: -24.36, Y1: -16, X2: 0.5, Y2: 105}},
	} {
		t.Run(name, func(t *testing.T) {
			a := usualAxis(span(mapping.Linear, 0, 3))
			a.Ticks.Count = view.Now(1.0)
			a.Title = &view.AxisTitle{Lettering: titleFace(), Lines: []string{"T"}, Padding: 4}
			c.edit(a)
			checkBox(t, drawAxis(t, a).Bounds, c.want)
		})
	}
}

func TestAxisFlushesEndLabels(t *testing.T) {
	a := usualAxis(span(mapping.Linear, 0, 2))
	a.Ticks.Count, a.Labels.Flush, a.Labels.FlushOffset = view.Now(2.0), 1, 3
	m := marksOf(drawAxis(t, a).Group, "axis-label")[0]
	if !slices.Equal(m.Align.Each, []scene.Align{scene.Left, scene.Center, scene.Right}) || !slices.Equal(m.Dx.Each, []float64{-3, 0, 3}) {
		t.Errorf("align = %v, dx = %v", m.Align.Each, m.Dx.Each)
	}
}

func TestGridSpansThePlotAndTakesNoRoom(t *testing.T) {
	a := usualAxis(span(mapping.Linear, 0, 2))
	a.Grid, a.Offset, a.Ticks.Count = &view.AxisGrid{Pen: *a.Domain, Back: 7}, 7, view.Now(2.0)
	a.Grid.Color.Cases = []view.TickCase[string]{{Test: parse(t, "datum.label == '1'"), Value: "red"}}
	a.TickMarks, a.Labels, a.Domain = nil, nil, nil
	drawn := drawAxis(t, a)
	m := marksOf(drawn.Group, "axis-grid")[0]
	if from, to := drawn.Group.Y+m.Y.One, drawn.Group.Y+m.Y2.One; from != 100.5 || to != 0.5 {
		t.Errorf("lines run from %v to %v, want 100.5 to 0.5", from, to)
	}
	if m.Stroke.At(0).Color != "#888" || m.Stroke.At(1).Color != "red" {
		t.Errorf("colours = %v", m.Stroke.Each)
	}
	checkBox(t, drawn.Bounds, scene.Box{Y1: 107, X2: 200, Y2: 107})
}

func TestWrappedLabelIsCentredOnItsTick(t *testing.T) {
	a := usualAxis(bands("North Rhine Westphalia", "Bavaria"))
	a.Orient, a.Labels.Limit, a.Labels.Wrap = view.Left, 60, true
	g := drawAxis(t, a).Group
	if got, want := shown(g, "axis-label"), "North Rhine/Westphalia|Bavaria"; got != want {
		t.Errorf("labels = %q, want %q", got, want)
	}
	if box := marksOf(g, "axis-label")[0].ItemBounds(0, nil); !near((box.Y1+box.Y2)/2, 50) {
		t.Errorf("label spans %v, want it centred on 50", box)
	}
}

func TestAxisDescribesItself(t *testing.T) {
	a := usualAxis(bands("a", "b", "c", "d", "e", "f", "g", "h"))
	a.Title = &view.AxisTitle{Lettering: titleFace(), Lines: []string{"Letter"}}
	want := "X-axis titled 'Letter' for a discrete scale with 8 values: a, b, c, d, e, ending with h"
	if got := drawAxis(t, a).Group.Aria.Label; got != want {
		t.Errorf("label = %q, want %q", got, want)
	}
}

func TestAxisReportsBadInput(t *testing.T) {
	for code, ticks := range map[diag.Code]view.Ticks{
		diag.GuideBadFormat: {Format: new("%Y-%m")},
		diag.LimitExceeded:  {Count: view.Now(1e12), MinStep: new(1e-15)},
	} {
		a := usualAxis(span(mapping.Linear, 0, 1))
		a.Ticks = ticks
		_, err := DrawAxis(envFor(t), a, 200, 100)
		if d := (diag.Diagnostic{}); !errors.As(err, &d) || d.Code != code {
			t.Errorf("error = %v, want %s", err, code)
		}
	}
}

func BenchmarkAxis(b *testing.B) {
	a := usualAxis(span(mapping.Linear, 0, 100))
	a.Labels.Overlap = view.Parity
	b.ReportAllocs()
	for b.Loop() {
		drawAxis(b, a)
	}
}
