package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism/internal/surface"
)

func TestSurface(t *testing.T) {
	s, err := New(Config{FS: fstest.MapFS{}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // it has no folder
	surface.Check(t, "../api/surface.txt", surface.Server, slices.Concat(routeLines(s), metricLines(s)))
}

func routeLines(s *Server) (lines []string) {
	ofChart := append(slices.Clip(queryKeys), paramPrefix+"NAME")
	queries := map[string][]string{"chart": ofChart, "render": append(slices.Clip(ofChart), formatKey), "events": append(slices.Clip(ofChart), chartKey)}
	for _, r := range s.routeTable() {
		if r.method == "" {
			continue
		}
		line := fmt.Sprintf("route %s %s", r.method, strings.TrimSuffix(r.path, "{$}"))
		lines = append(lines, fmt.Sprintf("%s name=%s token=%t", line, r.name, r.needsToken))
		for _, key := range queries[r.name] {
			lines = append(lines, line+" query "+key)
		}
		if r.name == "chart" || r.name == "render" {
			lines = append(lines, line+" header "+warningsHeader)
			for format, contentType := range contentTypes {
				lines = append(lines, line+" format "+format+" "+contentType)
			}
		}
	}
	return lines
}

func metricLines(s *Server) (lines []string) {
	var answer *httptest.ResponseRecorder
	for range 2 { // the first gives the second a request to count
		answer = httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil))
	}
	for line := range strings.Lines(answer.Body.String()) {
		if declared, ok := strings.CutPrefix(strings.TrimSpace(line), "# TYPE "); ok {
			lines = append(lines, "metric "+declared)
		}
		name, labels, _ := strings.Cut(line, "{")
		for _, label := range regexp.MustCompile(`(\w+)="`).FindAllStringSubmatch(labels, -1) {
			lines = append(lines, "metric "+name+" label "+label[1])
		}
	}
	return lines
}
