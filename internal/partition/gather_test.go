package partition

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func cells(b *source.Batch) (all []string) {
	for row := range b.Rows {
		v := b.Columns[0].ValueAt(row)
		all = append(all, fmt.Sprint(v.Kind(), v.String(), v.Spelling(), v.IsWall(), v.IsBlank(), v.IsUndefined()))
	}
	return all
}

func TestGatheredBatchesHoldTheSameCells(t *testing.T) {
	dictionary, other := []string{"a", "b", "c"}, []string{"x", "y"}
	nulls := table.NullBitmap{2}
	columns := []table.Column{
		&table.IntColumn{Values: []int64{7, 0, 8}, Nulls: nulls, Spellings: table.Spellings{{Row: 0, Text: "007"}}},
		&table.IntColumn{Values: []int64{1, 0}, Nulls: nulls, Blanks: true},
		&table.FloatColumn{Values: []float64{1.5, 0, 2}, Nulls: nulls, Missing: nulls, Spellings: table.Spellings{{Row: 2, Text: "2.0"}}},
		&table.StringColumn{Values: dictionary[:2], Codes: []int32{1, 0}},
		&table.StringColumn{Values: dictionary, Codes: []int32{2, 0}, Nulls: nulls},
		&table.StringColumn{Values: other, Codes: []int32{1}},
		&table.StringColumn{Values: []string{"p", "q"}},
		&table.BoolColumn{Values: []bool{true, false}, Nulls: nulls},
		&table.DateColumn{Values: []int32{1, 0, 3}, Nulls: nulls},
		&table.TimestampColumn{Values: []int64{5}, Wall: true},
		&table.TimestampColumn{Values: []int64{5, 0}, Nulls: nulls},
		&table.AnyColumn{Values: []table.Value{table.Int(1), table.String("1")}},
	}
	rapid.Check(t, func(t *rapid.T) {
		var got, want []string
		g := gatherer{most: rapid.IntRange(0, 100).Draw(t, "most"), emit: func(b *source.Batch) error { got = append(got, cells(b)...); return nil }}
		for _, col := range rapid.SliceOf(rapid.SampledFrom(columns)).Draw(t, "columns") {
			b := &source.Batch{Columns: []table.Column{col}, Rows: col.Len()}
			for range rapid.IntRange(1, 40).Draw(t, "times") {
				if want = append(want, cells(b)...); g.add(b) != nil {
					t.Fatal("adding failed")
				}
			}
		}
		if err := g.flush(); err != nil || !slices.Equal(got, want) || !slices.Equal(dictionary, []string{"a", "b", "c"}) {
			t.Fatalf("got %q, want %q: %v", got, want, err)
		}
	})
}

func TestShortBatchesAreJoined(t *testing.T) {
	var lengths []int
	g := gatherer{most: 5, emit: func(b *source.Batch) error { lengths = append(lengths, b.Rows); return nil }}
	for range 5 {
		if err := g.add(&source.Batch{Columns: []table.Column{&table.DateColumn{Values: []int32{1, 2}}}, Rows: 2}); err != nil {
			t.Fatal(err)
		}
	}
	if err := g.flush(); err != nil || !slices.Equal(lengths, []int{4, 4, 2}) {
		t.Errorf("batches of %v: %v", lengths, err)
	}
}
