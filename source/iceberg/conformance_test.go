//go:build conformance

package iceberg

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/source"
)

var corpus = flag.String("iceberg-tables", "", "the `folder` of Iceberg tables that has cases.json")

func TestPruningOnOtherWritersTables(t *testing.T) {
	var cases []struct {
		Name  string
		Reads []struct{ Snapshot, Ref string }
	}
	text, err := os.ReadFile(filepath.Join(*corpus, "cases.json"))
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	const filters = 200
	through := opener.Opener{Stores: map[string]source.Store{"": source.Dir(*corpus)}, Formats: []source.Format{Format()}}
	var reads, pruned int
	for _, c := range cases {
		for _, read := range c.Reads {
			t.Run(c.Name+"@"+read.Snapshot+read.Ref, func(t *testing.T) {
				s, err := through.Open(t.Context(), c.Name, source.Options{Settings: source.Settings{At: source.Revision{Snapshot: read.Snapshot, Ref: read.Ref}}})
				if err != nil {
					t.Fatal(err)
				}
				if _, err := s.Scan(t.Context(), source.Request{}); err != nil && strings.Contains(err.Error(), "ORC") {
					t.Skip(err)
				}
				reads, pruned = reads+1, pruned+checkPruning(t, s, filters)
			})
		}
	}
	if t.Logf("%d filters on each of %d reads skipped %d files", filters, reads, pruned); pruned == 0 {
		t.Error("nothing was pruned")
	}
}
