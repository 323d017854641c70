package guide

import (
	"slices"
	"testing"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

func ramp(typ mapping.Type, domain ...float64) mapping.Def {
	return mapping.Def{Type: typ, Domain: mapping.Numbers(domain...), Scheme: &mapping.Scheme{Name: "blues"}, Zero: new(false)}
}

func categories() mapping.Def {
	return mapping.Def{Type: mapping.Ordinal, Domain: words("a", "bbbb", "cc", "ddddddd", "e"), RangeName: "category"}
}

func usualLegend(def mapping.Def) *view.Legend {
	return &view.Legend{
		Scale: &view.Scale{Def: def}, Explains: []view.Property{"fill"}, Frame: scene.DefaultStyle(),
		Labels: view.LegendLabels{Lettering: labelFace(), Fade: fixed(1.0)},
		Title:  &view.LegendTitle{Lettering: titleFace(), Lines: []string{"Title"}, Orient: view.Top, Padding: 5},
	}
}

func symbolLegend(def mapping.Def) *view.Legend {
	l := usualLegend(def)
	amount := func(x float64) view.Sample[float64] { return view.Sample[float64]{Varying: fixed(x)} }
	l.Labels.Offset = 4
	l.Symbols = &view.LegendSymbols{
		Fill: view.Sample[scene.Paint]{Scale: l.Scale}, Size: amount(100), StrokeWidth: amount(1.5), Opacity: amount(1), StrokeOpacity: amount(1),
		Limit: 30, Columns: 1, ColumnPadding: 10, RowPadding: 2, Align: "each",
	}
	return l
}

// sizeLegend has outlined circles for 50 and 100.
func sizeLegend() *view.Legend {
	l := symbolLegend(mapping.Def{Domain: mapping.Numbers(0, 100), Range: mapping.Numbers(0, 900)})
	l.Symbols.Size.Scale, l.Symbols.Fill.Scale, l.Symbols.Stroke.Value = l.Scale, nil, scene.Color("#888")
	l.Ticks.Count = view.Now(2.0)
	return l
}

func gradientLegend(def mapping.Def) *view.Legend {
	l := usualLegend(def)
	l.Labels.Offset = 2
	l.Gradient = &view.LegendGradient{Colors: l.Scale, Length: view.Now(200.0), Thickness: 16, Opacity: 1}
	return l
}

func with(l *view.Legend, edit func(*view.Legend)) *view.Legend {
	edit(l)
	return l
}

func drawLegend(t *testing.T, l *view.Legend) *scene.Group {
	t.Helper()
	drawn, err := DrawLegend(envFor(t), l)
	if err != nil {
		t.Fatal(err)
	}
	return drawn.Group
}

func TestLegendEntries(t *testing.T) {
	binned := ramp(mapping.Linear, 0, 30)
	binned.Bins = &mapping.Bins{Step: 10}
	for name, c := range map[string]struct {
		legend *view.Legend
		want   string
	}{
		"ticks":                {symbolLegend(ramp(mapping.Linear, 3, 97)), "20|40|60|80"},
		"bins":                 {symbolLegend(binned), "0 – 10|10 – 20|20 – 30"},
		"thresholds":           {symbolLegend(ramp(mapping.Threshold, 10, 20.5)), "< 10|10 – 20.5|≥ 20.5"},
		"computed thresholds":  {symbolLegend(ramp(mapping.Quantize, 0, 1)), "< 0.20|0.20 – 0.40|0.40 – 0.60|0.60 – 0.80|≥ 0.80"},
		"no symbol of no size": {sizeLegend(), "50|100"},
		"limit":                {with(symbolLegend(categories()), func(l *view.Legend) { l.Symbols.Limit = 3 }), "a|bbbb|…3 entries"},
		"down the columns":     {with(symbolLegend(categories()), func(l *view.Legend) { l.Symbols.Columns = 2 }), "a|ddddddd|bbbb|e|cc"},
		"ramp":                 {gradientLegend(ramp(mapping.Linear, 3, 97)), "20|40|60|80"},
		"short ramp":           {with(gradientLegend(ramp(mapping.Linear, 3, 97)), func(l *view.Legend) { l.Gradient.Length = view.Now(50.0) }), "3|97"},
		"bands":                {gradientLegend(ramp(mapping.Quantize, 3, 97)), "|22|41|59|78"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := shown(drawLegend(t, c.legend), "legend-label"); got != c.want {
				t.Errorf("labels = %q, want %q", got, c.want)
			}
		})
	}
}

func TestLegendSizeAndTitle(t *testing.T) {
	for name, c := range map[string]struct {
		legend *view.Legend
		want   [4]float64 // width, height, and the title's x and y
	}{
		"padded columns": {with(symbolLegend(categories()), func(l *view.Legend) {
			l.Symbols.Columns, l.Padding = 2, 7
		}), [4]float64{118, 67, 7, 7}},
		"rows with the title at the left": {with(symbolLegend(categories()), func(l *view.Legend) {
			l.Horizontal, l.Symbols.Columns, l.Title.Orient = true, 2, view.Left
		}), [4]float64{119, 37, 0, 19}},
		"one row with the title below": {with(sizeLegend(), func(l *view.Legend) {
			l.Horizontal, l.Symbols.Columns, l.Title.Orient, l.Title.Anchor = true, 0, view.Bottom, view.Middle
		}), [4]float64{104, 50, 52, 39}},
		"clipped": {with(sizeLegend(), func(l *view.Legend) {
			l.Symbols.ClipHeight, l.Symbols.Offset, l.Title.Orient = 15, 5, view.Right
		}), [4]float64{86, 32, 63, 16}},
		"level ramp": {with(gradientLegend(ramp(mapping.Linear, 0, 100)), func(l *view.Legend) {
			l.Horizontal, l.Title.Orient = true, view.Left
		}), [4]float64{228, 28, 0, 8}},
		"upright ramp with a turned title": {with(gradientLegend(ramp(mapping.Linear, 0, 100)), func(l *view.Legend) {
			l.Title.Orient, l.Labels.Offset, l.Padding = view.Right, 9, 3
		}), [4]float64{64, 206, 50, 102}},
	} {
		t.Run(name, func(t *testing.T) {
			g := drawLegend(t, c.legend)
			title := marksOf(g, "legend-title")[0]
			if got := [4]float64{g.Width, g.Height, title.X.One, title.Y.One}; got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestOuterThresholdBandsHaveTheMeanWidth(t *testing.T) {
	m := marksOf(drawLegend(t, gradientLegend(ramp(mapping.Threshold, 10, 20.5, 70))), "legend-band")[0]
	if want := []float64{50, 17.5, 82.5, 50}; !slices.EqualFunc(m.Height.Each, want, near) {
		t.Errorf("heights = %v, want %v", m.Height.Each, want)
	}
}

func TestLegendDescribesItself(t *testing.T) {
	want := "Discrete legend titled 'Title' for fill color with 1 boundary: 10"
	if got := drawLegend(t, gradientLegend(ramp(mapping.Threshold, 10))).Aria.Label; got != want {
		t.Errorf("label = %q, want %q", got, want)
	}
}
