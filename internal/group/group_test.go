package group

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/prism/prism/table"
)

func TestKeysCompareAsText(t *testing.T) {
	var x Index
	for _, c := range []struct {
		key  table.Column
		want []int32
	}{
		{&table.FloatColumn{Values: []float64{7, 0, math.Copysign(0, -1), math.NaN(), -math.NaN(), 0}, Nulls: table.NullBitmap{1 << 5}, Blanks: true}, []int32{0, 1, 1, 2, 2, 3}},
		{&table.IntColumn{Values: []int64{7, 7}, Spellings: table.Spellings{{Row: 0, Text: "007"}}}, []int32{4, 0}},
		{&table.StringColumn{Values: []string{"", "007", "7", "7"}, Codes: []int32{3, 2, 1, 0}}, []int32{0, 0, 4, 3}},
		{table.ColumnOf(table.Null(), table.Undefined(), table.String("null"), table.Int(0)), []int32{5, 6, 7, 1}},
	} {
		if got := x.Add([]table.Column{c.key}, c.key.Len()).IDs; !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.key, got, c.want)
		}
	}
}

// TestIndexMatchesAMap has enough keys to outgrow the window, the grid and every table.
func TestIndexMatchesAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	makers := []func(n int64) table.Value{
		table.Int,
		func(n int64) table.Value { return table.Int(n * 0x0123_4567_89ab_cdef) },
		func(n int64) table.Value { return table.Float(float64(n) / 4) },
		func(n int64) table.Value { return table.String(strconv.FormatInt(n, 2)) },
		func(n int64) table.Value { return table.String(fmt.Sprintf("%0*d", 1+n%20, n)) },
	}
	var x [3]Index
	for round := range 30 {
		index, want := &x[round%3], map[[3]table.Key]int32{}
		index.Reset()
		first, spread := random.IntN(len(makers)), int64(1)<<random.IntN(12)
		for batch := range int64(8) {
			rows, keys := random.IntN(1500), make([]table.Column, 1+round%3)
			for k := range keys {
				var b table.Builder
				for range rows {
					if random.IntN(40) == 0 {
						b.Append(table.Null())
					} else {
						b.Append(makers[(first+k)%len(makers)](random.Int64N(spread * (1 + batch*batch))))
					}
				}
				keys[k] = b.Column()
			}
			found := make([]int32, rows)
			new(Finder).Find(index, found, keys)
			known := int32(index.Len())
			got := index.Add(keys, rows)
			var fresh []int32
			for row := range rows {
				var key [3]table.Key
				for k, col := range keys {
					key[k] = col.ValueAt(row).Key()
				}
				if _, ok := want[key]; !ok {
					want[key], fresh = int32(len(want)), append(fresh, int32(row))
				}
				null := slices.ContainsFunc(keys, func(c table.Column) bool { return c.IsNull(row) })
				if found[row] != want[key] && (found[row] != Unknown || want[key] < known && !null) {
					t.Fatalf("round %d, batch %d, row %d: found %d, want %d", round, batch, row, found[row], want[key])
				}
				if got.IDs[row] != want[key] {
					t.Fatalf("round %d, batch %d, row %d: got %d, want %d", round, batch, row, got.IDs[row], want[key])
				}
			}
			if !slices.Equal(got.First, fresh) {
				t.Fatalf("round %d, batch %d: first rows are %v, want %v", round, batch, got.First, fresh)
			}
		}
	}
}

func TestMembers(t *testing.T) {
	g := Rows([]table.Column{&table.BoolColumn{Values: []bool{true, false, true}}}, 3)
	if got := fmt.Sprint(g.Members(nil), g.Members([]int32{2, 1, 0}), Rows(nil, 2).Members(nil)); got != "[[0 2] [1]] [[2 0] [1]] [[0 1]]" {
		t.Error(got)
	}
}

func TestTablesLargerThanTheCache(t *testing.T) {
	const keys = 3 * cachedSlots
	for name, value := range map[string]func(int) table.Value{
		"integers": func(n int) table.Value { return table.Int(int64(n) * 7919) },
		"short":    func(n int) table.Value { return table.String(strconv.Itoa(n)) },
		"mixed":    func(n int) table.Value { return table.String(fmt.Sprintf("%0*d", 8+n%30, n)) },
	} {
		var x Index
		for from := 0; from < 2*keys; from += 1 << 13 {
			var b table.Builder
			for i := range 1 << 13 {
				b.Append(value((from + i) % keys))
			}
			cols, found := []table.Column{b.Column()}, make([]int32, 1<<13)
			new(Finder).Find(&x, found, cols)
			for i, id := range x.Add(cols, len(found)).IDs {
				if want := int32((from + i) % keys); id != want || found[i] != want && (from >= keys || found[i] != Unknown) {
					t.Fatalf("%s, row %d: found %d and added %d, want %d", name, from+i, found[i], id, want)
				}
			}
		}
	}
}

func TestFewTextsMatchAnIndex(t *testing.T) {
	for _, texts := range []*table.StringColumn{
		{Values: []string{"b", "", "b", "a", "", "B"}},
		{Values: []string{"unused", "a", "b", "a"}, Codes: []int32{3, 2, 1, 2}},
		{Values: []string{"", "a", ""}, Nulls: table.NullBitmap{1}},
	} {
		keys := []table.Column{texts}
		got, want := Rows(keys, texts.Len()), new(Index).Add(keys, texts.Len())
		if !slices.Equal(got.IDs, want.IDs) || !slices.Equal(got.First, want.First) {
			t.Errorf("%v: got %v, want %v", texts, got, want)
		}
	}
}
