package scale

import (
	"bytes"
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/table"
)

var cases = flag.String("cases", "testdata/vega.jsonl", "scales recorded by testdata/record.mjs")

func TestAgreesWithVega(t *testing.T) {
	text, err := os.ReadFile(*cases)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		c, err := table.ParseJSON(line)
		if err != nil {
			t.Fatal(err)
		}
		s, err := New(decodeDef(c.Get("def")))
		if err != nil {
			t.Errorf("%v: %v", c.Get("def"), err)
			continue
		}
		for _, name := range c.Get("want").Keys() {
			got, want := table.List(observe(t, s, c, name)...), c.Get("want").Get(name)
			if !agree(got, want) {
				t.Errorf("%s of %v, inputs %v, count %v:\n got %v\nwant %v", name, c.Get("def"), c.Get("inputs"), c.Get("count"), got, want)
				break
			}
		}
	}
}

// observe returns the property of s that a recorded case has under the name.
func observe(t *testing.T, s mapping.Scale, c table.Value, name string) []table.Value {
	switch name {
	case "domain":
		return s.Domain()
	case "range":
		return s.Range()
	case "bins":
		return mapping.Numbers(s.Bins()...)
	case "band":
		return mapping.Numbers(s.Step(), s.Bandwidth())
	case "inverted":
		return []table.Value{s.Invert(0), s.Invert(12), s.Invert(100), s.Invert(150.5)}
	case "ticks":
		values, err := s.Ticks(c.Get("count").Float())
		if err != nil {
			t.Error(err)
		}
		return mapping.Numbers(values...)
	}
	inputs := table.ColumnOf(c.Get("inputs").Items()...)
	values, xs := s.MapValues(inputs), s.MapNumbers(inputs)
	for i, v := range values {
		in := inputs.ValueAt(i)
		if !v.Equal(s.Map(in)) || !table.Float(xs[i]).Equal(table.Float(s.Number(in))) {
			t.Errorf("%v maps %v differently in a column", c.Get("def"), in)
		}
	}
	return values
}

func agree(got, want table.Value) bool {
	if text, ok := strings.CutPrefix(want.Str(), "!"); ok {
		// No mark is drawn for any of these, so they need not be told apart.
		return text != "" && (got.IsUndefined() || math.IsNaN(got.Float()) && got.IsNumber() || math.IsInf(got.Float(), 0))
	}
	switch {
	case want.Kind() == table.KindList:
		for i, item := range want.Items() {
			if !agree(got.Index(i), item) {
				return false
			}
		}
		return got.Len() == want.Len()
	case want.IsNumber():
		x, y := number(got, nil), want.Float()
		return math.Abs(x-y) <= 1e-12*math.Abs(y) || math.Abs(x-y) < 1e-9 && math.Abs(y) > 1e-3 || math.Abs(x-y) < 1e-20
	case strings.HasPrefix(want.Str(), "rgb") && got.Str() != want.Str():
		// A channel that falls on a half may round either way.
		a, ok := color.Parse(got.Str())
		b, _ := color.Parse(want.Str())
		return ok && math.Abs(a.R-b.R)+math.Abs(a.G-b.G)+math.Abs(a.B-b.B) <= 1 && math.Abs(a.A-b.A) < 1e-9
	}
	return got.Equal(want)
}

// decodeDef reads a scale in Vega's own notation.
func decodeDef(v table.Value) mapping.Def {
	optional := func(v table.Value) *float64 {
		if v.IsNull() {
			return nil
		}
		return new(v.Float())
	}
	float := func(v table.Value) float64 { return valueOr(optional(v), 0) }
	nice, blend, bins, r := v.Get("nice"), v.Get("interpolate"), v.Get("bins"), v.Get("range")
	def := mapping.Def{
		Type: mapping.Type(v.Get("type").Str()), Domain: append([]table.Value{}, v.Get("domain").Items()...), DomainRaw: v.Get("domainRaw").Items(),
		DomainMin: v.Get("domainMin"), DomainMax: v.Get("domainMax"), DomainMid: v.Get("domainMid"),
		Base: float(v.Get("base")), Exponent: optional(v.Get("exponent")), Constant: float(v.Get("constant")),
		Nice: nice.Bool(), RangeName: r.Str(), RangeStep: optional(r.Get("step")),
		Interpolate: blend.Str() + blend.Get("type").Str(), Gamma: float(blend.Get("gamma")),
		Clamp: v.Get("clamp").Bool(), Round: v.Get("round").Bool(), Reverse: v.Get("reverse").Bool(),
		Padding: float(v.Get("padding")), Align: optional(v.Get("align")),
		PaddingInner: optional(v.Get("paddingInner")), PaddingOuter: optional(v.Get("paddingOuter")),
	}
	if zero := v.Get("zero"); !zero.IsNull() {
		def.Zero = new(zero.Bool())
	}
	if nice.IsNumber() {
		def.NiceCount = nice.Float()
	} else if name := nice.Str() + nice.Get("interval").Str(); name != "" {
		interval, _ := calendar.ParseInterval(name)
		def.NiceInterval = new(interval.Every(max(1, int(nice.Get("step").Int()))))
	}
	if bins.Kind() == table.KindList {
		def.Bins = &mapping.Bins{Values: numbers(bins.Items(), nil)}
	} else if !bins.IsNull() {
		def.Bins = &mapping.Bins{Step: bins.Get("step").Float(), Start: optional(bins.Get("start")), Stop: optional(bins.Get("stop"))}
	}
	if r.Kind() == table.KindList {
		def.Range = append([]table.Value{}, r.Items()...)
	} else if scheme := r.Get("scheme"); !scheme.IsNull() {
		def.Scheme = &mapping.Scheme{Name: scheme.Str(), Count: int(r.Get("count").Int()), Extent: numbers(r.Get("extent").Items(), nil)}
		for _, c := range scheme.Items() {
			def.Scheme.Colors = append(def.Scheme.Colors, c.Str())
		}
	}
	return def
}
