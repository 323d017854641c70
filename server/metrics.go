package server

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// renderBuckets are the upper bounds of the histogram of render times, in seconds.
var renderBuckets = [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30}

// metrics name no chart and no caller, so they tell nothing of any one tenant.
type metrics struct {
	hits atomic.Int64

	mu       sync.Mutex
	requests map[outcome]int64
	renders  [len(renderBuckets) + 1]int64
	spent    time.Duration
}

type outcome struct {
	route  string
	status int
}

func (m *metrics) count(route string, status int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requests == nil {
		m.requests = map[outcome]int64{}
	}
	m.requests[outcome{route, status}]++
}

func (m *metrics) drew(took time.Duration) {
	bucket, _ := slices.BinarySearch(renderBuckets[:], took.Seconds())
	m.mu.Lock()
	defer m.mu.Unlock()
	m.renders[bucket]++
	m.spent += took
}

func heading(out *bytes.Buffer, name, kind, help string) {
	fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func (m *metrics) write(out *bytes.Buffer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	heading(out, "prism_requests_total", "counter", "Requests answered, by route and status.")
	order := func(a, b outcome) int { return cmp.Or(cmp.Compare(a.route, b.route), a.status-b.status) }
	for _, o := range slices.SortedFunc(maps.Keys(m.requests), order) {
		fmt.Fprintf(out, "prism_requests_total{route=%q,code=\"%d\"} %d\n", o.route, o.status, m.requests[o])
	}
	heading(out, "prism_render_seconds", "histogram", "The time of each chart that was drawn.")
	var total int64
	for i, n := range m.renders {
		bound := "+Inf"
		if i < len(renderBuckets) {
			bound = fmt.Sprint(renderBuckets[i])
		}
		total += n
		fmt.Fprintf(out, "prism_render_seconds_bucket{le=%q} %d\n", bound, total)
	}
	fmt.Fprintf(out, "prism_render_seconds_sum %g\nprism_render_seconds_count %d\n", m.spent.Seconds(), total)
}

// report answers GET /metrics, in Prometheus's text format.
func (s *Server) report(x *exchange) error {
	if _, err := s.grant(x.r, ""); err != nil {
		return err
	}
	var out bytes.Buffer
	s.metrics.write(&out)
	process := []runtimemetrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/heap/objects:bytes"}}
	runtimemetrics.Read(process)
	for _, m := range []struct {
		name, kind, help string
		value            int64
	}{
		{"prism_renders_running", "gauge", "Requests that hold a render slot.", int64(len(s.gate.slots))},
		{"prism_renders_waiting", "gauge", "Requests that wait for one.", s.gate.waiting.Load()},
		{"prism_event_streams", "gauge", "Open event streams.", s.gate.streams.Load()},
		{"prism_cache_hits_total", "counter", "Charts that were taken from the cache.", s.metrics.hits.Load()},
		{"prism_cache_bytes", "gauge", "Bytes of finished charts in the cache.", s.answers.Size()},
		{"go_goroutines", "gauge", "Goroutines in the process.", int64(process[0].Value.Uint64())},
		{"go_memstats_heap_alloc_bytes", "gauge", "Bytes of objects on the heap.", int64(process[1].Value.Uint64())},
	} {
		heading(&out, m.name, m.kind, m.help)
		fmt.Fprintf(&out, "%s %d\n", m.name, m.value)
	}
	x.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = out.WriteTo(x) // if the client has gone, there is nobody to tell
	return nil
}
