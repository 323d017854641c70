package server_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/server"
)

// listener reads an event stream.
type listener struct {
	t     testing.TB
	lines *bufio.Scanner
}

func listen(t testing.TB, address, user string) listener {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	req.Header.Set("User", user)
	r, err := (&http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}).Do(req)
	must(t, err)
	t.Cleanup(func() { _ = r.Body.Close() })
	return listener{t, bufio.NewScanner(r.Body)}
}

// next returns the chart of the next event, after a minus if it has gone. It is empty at the end of the stream.
func (l listener) next() string {
	for l.lines.Scan() {
		if data, ok := strings.CutPrefix(l.lines.Text(), "data: "); ok {
			var e struct{ Name, Version string }
			if must(l.t, json.Unmarshal([]byte(data), &e)); e.Version == "" {
				return "-" + e.Name
			}
			return e.Name
		}
	}
	must(l.t, l.lines.Err())
	return ""
}

func (l listener) hears(charts ...string) {
	l.t.Helper()
	for _, want := range charts {
		if got := l.next(); got != want {
			l.t.Fatalf("the next event is for %q, want %q", got, want)
		}
	}
}

func TestEventsFollowSpecsAndData(t *testing.T) {
	s := serve(t, server.Config{Poll: 5 * time.Millisecond}, files{"a.vl.yaml": fruit, "fruit.csv": fruitCSV, "b.vl.yaml": "mark: bar"})
	events := listen(t, s.URL+"/events", "")
	events.hears("a", "b")
	for _, step := range []struct{ file, content, chart string }{
		{"fruit.csv", fruitCSV + "kiwi,1\n", "a"}, {"b.vl.yaml", "mark: [", "b"}, {"b.vl.yaml", "data: {url: new.csv}\n" + bars, "b"},
		{"new.csv", fruitCSV, "b"}, {"more/c.vl.json", `{"mark": "bar"}`, "more/c"},
	} {
		write(t, s.dir, files{step.file: step.content})
		events.hears(step.chart)
	}
	must(t, os.Rename(filepath.Join(s.dir, "a.vl.yaml"), filepath.Join(s.dir, "a.txt")))
	if got := events.next(); got != "-a" { // it may first be seen as missing, while it is still in the list
		events.hears("-a")
	}
}

func TestEventsSayNothingOfAnotherTenantsRows(t *testing.T) {
	s := serve(t, server.Config{Poll: 5 * time.Millisecond, Hook: byTenant}, files{"all.csv": tenantsCSV, "a.vl.yaml": "data: {url: all.csv}\n" + ofTenant})
	ann, bob := listen(t, s.URL+"/events", "ann"), listen(t, s.URL+"/events", "bob")
	ann.hears("a")
	bob.hears("a")
	write(t, s.dir, files{"all.csv": tenantsCSV + "bob,kiwi,1\n"})
	bob.hears("a")
	write(t, s.dir, files{"z.vl.yaml": "mark: bar"})
	ann.hears("z")
}
