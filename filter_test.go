package prism_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/prism/prism"
)

type modelRow struct {
	ID int64    `parquet:"id"`
	I  *int64   `parquet:"i"`
	F  *float64 `parquet:"f"`
	S  *string  `parquet:"s,dict"`
}

// number returns the column i or f as JavaScript orders it, for which null is 0.
func (r modelRow) number(name string) (x float64, null bool) {
	switch {
	case name == "i" && r.I != nil:
		return float64(*r.I), false
	case name == "f" && r.F != nil:
		return *r.F, false
	}
	return 0, true
}

// drawTest returns an expression, and the same test written for one row.
func drawTest(t *rapid.T, depth int) (string, func(modelRow) bool) {
	name := rapid.SampledFrom([]string{"i", "f"}).Draw(t, "column")
	switch form := rapid.IntRange(0, 3+3*min(depth, 1)).Draw(t, "form"); form {
	case 0, 1:
		op, k := rapid.SampledFrom([]string{"<", "<=", ">", ">=", "==", "!="}).Draw(t, "op"), float64(rapid.IntRange(-4, 4).Draw(t, "k"))/2
		text := fmt.Sprintf("datum.%s %s %v", name, op, k)
		if form == 1 {
			text = fmt.Sprintf("%v %s datum.%s", k, op, name)
		}
		return text, func(r modelRow) bool {
			a, null := r.number(name)
			b := k
			if form == 1 {
				a, b = b, a
			}
			return map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b, "==": !null && a == b, "!=": null || a != b}[op]
		}
	case 2:
		return "isValid(datum." + name + ")", func(r modelRow) bool { x, null := r.number(name); return !null && !math.IsNaN(x) }
	case 3:
		word := rapid.SampledFrom([]string{"", "a", "b", "z"}).Draw(t, "word")
		if rapid.Bool().Draw(t, "ordered") && word != "" {
			return "datum.s >= '" + word + "'", func(r modelRow) bool { return r.S != nil && *r.S >= word }
		}
		return "datum.s == '" + word + "'", func(r modelRow) bool { return r.S != nil && *r.S == word }
	default:
		left, a := drawTest(t, depth-1)
		if form == 4 {
			return "!(" + left + ")", func(r modelRow) bool { return !a(r) }
		}
		right, b := drawTest(t, depth-1)
		if form == 5 {
			return "(" + left + " && " + right + ")", func(r modelRow) bool { return a(r) && b(r) }
		}
		return "(" + left + " || " + right + ")", func(r modelRow) bool { return a(r) || b(r) }
	}
}

// The row groups are so small that their statistics often rule them out, which tests the pushed predicate with the filter.
func TestFilterMatchesModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := make([]modelRow, rapid.IntRange(1, 12).Draw(t, "rows"))
		for id := range rows {
			rows[id] = modelRow{
				int64(id), rapid.SampledFrom([]*int64{nil, new(int64(-2)), new(int64(0)), new(int64(1))}).Draw(t, "i"),
				rapid.SampledFrom([]*float64{nil, new(math.NaN()), new(math.Inf(-1)), new(math.Copysign(0, -1)), new(0.5), new(2.0)}).Draw(t, "f"),
				rapid.SampledFrom([]*string{nil, new(""), new("a"), new("b")}).Draw(t, "s"),
			}
		}
		var file bytes.Buffer
		if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(rapid.Int64Range(1, 5).Draw(t, "group")), parquet.PageBufferSize(1024)); err != nil {
			t.Fatal(err)
		}
		text, passes := drawTest(t, 3)
		engine := prism.New(prism.WithFS(fstest.MapFS{"t.parquet": {Data: file.Bytes()}}))
		chart, err := engine.Compile([]byte("data: {url: t.parquet}\ntransform: [{filter: " + strconv.Quote(text) + "}]"))
		if err != nil {
			t.Fatal(err)
		}
		kept, _, err := chart.Rows(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got, want []int64
		for i := range kept.Len() {
			got = append(got, kept.Column("id").ValueAt(i).Int())
		}
		for _, r := range rows {
			if passes(r) {
				want = append(want, r.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s keeps %v, want %v", text, got, want)
		}
	})
}
