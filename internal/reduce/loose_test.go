package reduce

import (
	"slices"
	"testing"

	"github.com/prism/prism/table"
)

func TestLooseRowsAddedDuringAMergeKeepTheirKeys(t *testing.T) {
	total := New(Config{Measures: []Measure{{Op: "sum"}}, Workers: 1})
	loose := total.Loose()
	add := func(keys []string, values ...float64) {
		loose.Add([]table.Column{&table.StringColumn{Values: keys}}, []table.Column{&table.FloatColumn{Values: values}}, len(keys))
		// A scan reuses its buffers.
		clear(keys)
		clear(values)
	}
	add([]string{"a", "b"}, 1, 2)
	loose.Merge()

	total.indexing.Lock()
	add([]string{"c", "b", "c"}, 4, 8, 16)
	total.indexing.Unlock()
	if ids, values, keys := 3*4, 3*8, 3*16; loose.Bytes() < int64(ids+values+keys) {
		t.Errorf("three rows and their keys count as %d bytes", loose.Bytes())
	}
	add([]string{"d", "a"}, 32, 64)
	loose.Seal()
	loose.Merge()

	measures, err := total.Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	var sums []float64
	for i := range total.Len() {
		keys, sums = append(keys, total.Keys()[0].ValueAt(i).String()), append(sums, measures[0].ValueAt(i).Float())
	}
	if !slices.Equal(keys, []string{"a", "b", "c", "d"}) || !slices.Equal(sums, []float64{65, 10, 20, 32}) {
		t.Errorf("got %q and %v", keys, sums)
	}
}
