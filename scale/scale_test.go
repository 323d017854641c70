package scale

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func ExampleNew() {
	s, err := New(mapping.Def{Type: mapping.Linear, Domain: mapping.Numbers(3, 91), Nice: true, Range: mapping.Numbers(200, 0)})
	if err != nil {
		fmt.Println(err)
		return
	}
	ticks, _ := s.Ticks(5)
	fmt.Println(s.Domain(), ticks, s.At(25))
	// Output: [0 100] [0 20 40 60 80 100] 150
}

func mustNew(t testing.TB, def mapping.Def) mapping.Scale {
	t.Helper()
	s, err := New(def)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDomainOfNoRows(t *testing.T) {
	one := mustNew(t, mapping.Def{Domain: make([]table.Value, 2), Nice: true})
	if ticks, _ := one.Ticks(5); len(ticks) != 0 || !math.IsNaN(one.At(1)) {
		t.Errorf("one field: ticks %v, 1 at %v", ticks, one.At(1))
	}
	union := mustNew(t, mapping.Def{Domain: mapping.Numbers(math.Inf(1), math.Inf(-1)), Nice: true})
	if ticks, _ := union.Ticks(5); !slices.Equal(ticks, []float64{0}) || union.At(1) != 0.5 {
		t.Errorf("union: ticks %v, 1 at %v", ticks, union.At(1))
	}
}

func TestDatesAreMidnightInTheZone(t *testing.T) {
	tokyo, err := calendar.LoadZone("Asia/Tokyo")
	if err != nil {
		t.Fatal(err)
	}
	days := []table.Value{table.Date(1), table.Date(2)}
	for typ, hours := range map[mapping.Type]float64{mapping.Time: 15, mapping.UTC: 24} {
		s := mustNew(t, mapping.Def{Type: typ, Domain: days, Zone: tokyo})
		if first, _ := s.Extent(); first != hours*calendar.MsPerHour {
			t.Errorf("%s starts at %v", typ, first)
		}
		if got := s.MapNumbers(table.ColumnOf(days...)); !slices.Equal(got, []float64{0, 1}) {
			t.Errorf("%s maps its ends to %v", typ, got)
		}
	}
	band := mustNew(t, mapping.Def{Type: mapping.Band, Domain: days, Zone: tokyo})
	const second = 39 * calendar.MsPerHour
	for _, v := range []table.Value{table.Timestamp(second * 1000), table.Int(second), table.String("1970-01-03")} {
		if got := band.Number(v); got != 0.5 {
			t.Errorf("%v is at %v, want the second band", v, got)
		}
	}
}

func TestKeysMatchByTextAsALastResort(t *testing.T) {
	s := mustNew(t, mapping.Def{
		Type:   mapping.Ordinal,
		Domain: []table.Value{table.String("1"), table.Int(2), table.String("2"), table.Int(7), table.String("null")},
		Range:  mapping.Numbers(0, 1, 2, 3, 4),
	})
	got := s.MapStrings(table.ColumnOf(table.Int(1), table.Int(2), table.String("2"), table.Int(7).Spelled("007"), table.Null()))
	if want := []string{"0", "1", "2", "3", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDictionaryColumn(t *testing.T) {
	s := mustNew(t, mapping.Def{Type: mapping.Ordinal, Domain: []table.Value{table.Null(), table.String("b")}, RangeName: "symbol"})
	c := &table.StringColumn{Values: []string{"a", "b"}, Codes: []int32{1, 0, 1, 1}}
	c.Nulls.Set(2)
	if got, want := s.MapStrings(c), []string{"square", "", "circle", "square"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInvertExtentAndRange(t *testing.T) {
	classes := mustNew(t, mapping.Def{Type: mapping.Quantize, Domain: mapping.Numbers(0, 90), Range: mapping.Numbers(1, 2, 3)})
	if lo, hi, ok := classes.InvertExtent(table.Int(3)); !ok || lo != 60 || hi != 90 {
		t.Errorf("last class is [%v, %v]", lo, hi)
	}
	band := mustNew(t, mapping.Def{Type: mapping.Band, Domain: texts([]string{"a", "b", "c", "d"}), Range: mapping.Numbers(40, 0)})
	if got := fmt.Sprint(band.InvertRange(25, 10)); got != "[b c]" {
		t.Errorf("bands between 10 and 25 are %s", got)
	}
}

func TestGradient(t *testing.T) {
	for _, domain := range [][]table.Value{mapping.Numbers(10, 30), mapping.Numbers(7, 7)} {
		stops, err := mustNew(t, mapping.Def{Domain: domain, Range: texts([]string{"black", "white"})}).Gradient(2)
		want := []mapping.Stop{{Offset: 0, Color: "rgb(0, 0, 0)"}, {Offset: 0.5, Color: "rgb(128, 128, 128)"}, {Offset: 1, Color: "rgb(255, 255, 255)"}}
		if err != nil || !slices.Equal(stops, want) {
			t.Errorf("%v: got %v, %v", domain, stops, err)
		}
	}
}

func TestBadDefinitions(t *testing.T) {
	few := limits.Limits{Domain: 2}
	for _, c := range []struct {
		def  mapping.Def
		code diag.Code
		at   diag.Pointer
	}{
		{mapping.Def{Type: "liner"}, diag.ScaleInvalid, "/type"},
		{mapping.Def{Type: mapping.Log, Base: 1}, diag.ScaleInvalid, "/base"},
		{mapping.Def{Interpolate: "cmyk"}, diag.ScaleInvalid, "/interpolate"},
		{mapping.Def{RangeName: "rainbow"}, diag.ScaleInvalid, "/range"},
		{mapping.Def{RangeStep: new(20.0)}, diag.ScaleInvalid, "/range"},
		{mapping.Def{Scheme: &mapping.Scheme{Name: "virdis"}}, diag.ScaleUnknownScheme, "/scheme"},
		{mapping.Def{Bins: &mapping.Bins{}}, diag.ScaleBadBins, "/bins"},
		{mapping.Def{Bins: &mapping.Bins{Step: 1e-15}}, diag.LimitExceeded, ""},
		{mapping.Def{Type: mapping.Band, Domain: mapping.Numbers(1, 2, 3), Limits: few}, diag.LimitExceeded, ""},
		{mapping.Def{Type: mapping.Quantize, Scheme: &mapping.Scheme{Name: "blues", Count: 1e9}}, diag.LimitExceeded, ""},
	} {
		var d diag.Diagnostic
		if _, err := New(c.def); !errors.As(err, &d) || d.Code != c.code || d.Pointer != c.at || d.Hint == "" {
			t.Errorf("got %v, want %s at %q with a hint", err, c.code, c.at)
		}
	}
	if _, err := mustNew(t, mapping.Def{}).Ticks(1e12); err == nil {
		t.Error("a trillion ticks were allowed")
	}
}

func BenchmarkMapColumn(b *testing.B) {
	c := &table.FloatColumn{Values: make([]float64, 100_000)}
	for i := range c.Values {
		c.Values[i] = float64(i * 7919 % 1000)
	}
	position := mustNew(b, mapping.Def{Domain: mapping.Numbers(0, 1000), Range: mapping.Numbers(300, 0)})
	shade := mustNew(b, mapping.Def{Domain: mapping.Numbers(0, 1000), RangeName: "heatmap"})
	b.Run("position", func(b *testing.B) {
		for b.Loop() {
			position.MapNumbers(c)
		}
	})
	b.Run("colour", func(b *testing.B) {
		for b.Loop() {
			shade.MapStrings(c)
		}
	})
}
