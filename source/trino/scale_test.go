//go:build integration

package trino

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/explain"
)

var rounds = flag.Int("rounds", 5, "how many times to draw each large chart; the fastest counts")

// command returns the prism command for a spec in testdata, on a schema of tpch.
func command(verb, spec, schema string, more ...string) *exec.Cmd {
	return exec.Command(*binary, append([]string{verb, filepath.Join("testdata", spec+".yaml"), "--catalog", "trino://prism@" + address + "/tpch/" + schema}, more...)...)
}

// TestIntegrationLargeTable times each chart against the query in the .sql file beside it, taking turns.
func TestIntegrationLargeTable(t *testing.T) {
	const mostRows, mostBytes, mostRatio = 3000, 60e6, 1.2
	for _, name := range []string{"histogram", "monthly", "facets"} {
		t.Run(name, func(t *testing.T) {
			sql, err := os.ReadFile(filepath.Join("testdata", name+".sql"))
			if err != nil {
				t.Fatal(err)
			}
			out, err := command("explain", name, "sf1", "--analyze", "--format", "json").Output()
			var steps explain.Plan
			if err != nil || json.Unmarshal(out, &steps) != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			var rows, peak int64
			for _, s := range steps {
				if s.Query != "" && s.Run != nil {
					if rows += s.Run.Rows; s.Run.QueryID == "" {
						t.Errorf("step %d has no query id", s.ID)
					}
				}
			}
			byHand, byPrism := time.Hour, time.Hour
			for range *rounds {
				start := time.Now()
				execute(t, strings.TrimSpace(string(sql)))
				byHand = min(byHand, time.Since(start))

				forgetPeak()
				cmd := command("render", name, "sf1")
				start = time.Now()
				if out, err = cmd.CombinedOutput(); err != nil || !bytes.HasPrefix(out, []byte("<svg")) {
					t.Fatalf("%v\n%.1000s", err, out)
				}
				byPrism, peak = min(byPrism, time.Since(start)), max(peak, peakBytes(cmd.ProcessState))
			}
			ratio := byPrism.Seconds() / byHand.Seconds()
			t.Logf("%d rows, %.0f MB, %.2f s against %.2f s by hand: %.2f times", rows, float64(peak)/1e6, byPrism.Seconds(), byHand.Seconds(), ratio)
			if rows == 0 || rows >= mostRows || peak >= mostBytes || ratio > mostRatio {
				t.Errorf("the most allowed are %d rows, %.0f MB and %.1f times\n%s", mostRows, mostBytes/1e6, mostRatio, steps)
			}
		})
	}
}
