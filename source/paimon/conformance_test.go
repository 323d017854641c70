//go:build conformance

package paimon

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

var samples = flag.String("tables", "", "the `folder` of sample tables, which holds cases.json")

type answer struct {
	Snapshot int
	Expected string
}

type sample struct {
	Name, Path, Needs string
	Reads, Appends    []answer
}

func eachSample(t *testing.T, test func(t *testing.T, s sample, open func(snapshot int) source.Source)) {
	var all []sample
	data, err := os.ReadFile(filepath.Join(*samples, "cases.json"))
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		t.Fatalf("give the sample tables with -args -tables FOLDER: %v", err)
	}
	for _, s := range all {
		if s.Needs != "" {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			test(t, s, func(snapshot int) source.Source {
				var opts source.Options
				if snapshot > 0 {
					opts.At.Snapshot = strconv.Itoa(snapshot)
				}
				opened, err := Format().OpenTable(t.Context(), source.Dir(*samples), s.Path, opts)
				if err != nil {
					t.Fatal(err)
				}
				return opened
			})
		})
	}
}

func TestSamplesPrunedEqualFiltered(t *testing.T) {
	const filters = 300
	reads, pruned := 0, 0
	eachSample(t, func(t *testing.T, s sample, open func(int) source.Source) {
		for _, read := range s.Reads {
			reads, pruned = reads+1, pruned+checkFilters(t, open(read.Snapshot), filters)
		}
	})
	if t.Logf("%d filters on each of %d reads pruned %d files", filters, reads, pruned); pruned == 0 {
		t.Error("nothing was pruned")
	}
}

func TestSamplesStream(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample, open func(int) source.Source) {
		if s.Appends == nil {
			return
		}
		stream, err := source.NewRead(open(0)).Follow(t.Context(), source.Follow{Earliest: true})
		if err != nil {
			t.Fatal(err)
		}
		defer stream.Close() //nolint:errcheck // it was only read
		for _, a := range s.Appends {
			want := expectedRows(t, a.Expected, stream.Schema())
			var got []string
			for len(got) < len(want) {
				rows, err := stream.Next()
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, lines(rows)...)
			}
			if !sameRows(got, want) || (len(want) > 0 && stream.Snapshot() != fmt.Sprint(a.Snapshot)) {
				t.Errorf("snapshot %d, reported as %s:\ngot  %q\nwant %q", a.Snapshot, stream.Snapshot(), got, want)
			}
			t.Logf("snapshot %d: %d rows", a.Snapshot, len(got))
		}
	})
}

// expectedRows reads an answer, and prints it as lines does.
func expectedRows(t *testing.T, name string, schema table.Schema) (rows []string) {
	data, err := os.ReadFile(filepath.Join(*samples, name))
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil || strings.Join(records[0], ",") != strings.Join(schema.Names(), ",") {
		t.Fatalf("%s does not have the columns %q: %v", name, schema.Names(), err)
	}
	for _, cells := range records[1:] {
		for i, cell := range cells {
			if cell == `\N` {
				cells[i] = "null"
			} else if f, err := strconv.ParseFloat(cell, 64); err == nil && schema[i].Kind == table.KindFloat {
				cells[i] = table.Float(f).String()
			} else if at, err := time.Parse("2006-01-02T15:04:05", cell); err == nil && schema[i].Kind == table.KindTimestamp {
				cells[i] = table.WallTimestamp(at.UnixMicro()).String()
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}
