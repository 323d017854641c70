package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

const (
	// restFactor is how many times as long as a check took it then rests, so that watching never takes more than a tenth of a core.
	restFactor = 10
	// keepAlive is the longest that a stream is silent, which is less than proxies put up with.
	keepAlive = 15 * time.Second
	// A chart with no fingerprint has to be drawn to see if it has changed. After so many checks, which outlast
	// the seconds in which a new file has no version, that is done only at every so many.
	blindChecks = 10
)

// stream tells one client of changes to its charts.
//
// It looks at each chart as that client would get it, and speaks only if that differs. So it says nothing
// of another tenant's rows in a shared table, nor of a commit that leaves the picture as it was.
type stream struct {
	*Server
	x       *exchange
	common  url.Values
	queries map[string]url.Values // of the charts that have their own
	watched map[string]*watched
	spoke   time.Time
}

// watched is what a stream last saw of a chart.
type watched struct {
	spec    specKey
	etag    string
	version string // empty while the client has not heard of the chart
	blind   int    // checks in a row that found no fingerprint
	next    time.Time
}

// event says that a chart is new or has changed, or with no version that it has gone.
type event struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// events answers GET /events.
func (s *Server) events(x *exchange) error {
	st := &stream{Server: s, x: x, queries: map[string]url.Values{}, watched: map[string]*watched{}}
	var err error
	if st.common, err = parseQuery(x.r.URL.RawQuery); err != nil {
		return err
	}
	for _, chart := range st.common[chartKey] {
		cut := strings.LastIndexByte(chart, '?')
		if cut < 0 {
			return badRequest(badQuery("chart must be NAME?QUERY, not %q", chart))
		}
		if st.queries[chart[:cut]], err = parseQuery(chart[cut+1:]); err != nil {
			return err
		}
	}
	st.common.Del(chartKey)
	if _, err := s.grant(x.r, ""); err != nil {
		return err
	}
	defer s.gate.streams.Add(-1)
	if s.gate.streams.Add(1) > maxStreams {
		return overloaded()
	}
	ctx, cancel := context.WithCancel(x.r.Context())
	defer cancel()
	defer context.AfterFunc(s.shutdownOf(httpServerOf(x.r)), cancel)()
	x.r = x.r.WithContext(ctx)
	x.Header().Set("Content-Type", "text/event-stream")
	x.Header().Set("X-Accel-Buffering", "no") // or nginx would hold events back
	if x.r.Method != http.MethodHead {
		st.run(ctx)
	}
	return nil
}

// run returns when the client goes, or is no longer signed in, or the server shuts down.
func (st *stream) run(ctx context.Context) {
	for alive := st.say("retry: 1000\n\n"); alive && st.checkAll(ctx); {
		select {
		case <-time.After(st.cfg.Poll):
		case <-ctx.Done():
			return
		}
		_, err := st.grant(st.x.r, "")
		alive = err == nil && st.checkToken(st.x.r) == nil && (time.Since(st.spoke) < keepAlive || st.say(":\n\n"))
	}
}

func (st *stream) say(text string) bool {
	control := http.NewResponseController(st.x)
	st.spoke = time.Now()
	_ = control.SetWriteDeadline(st.spoke.Add(transferTime)) // not every writer has deadlines
	_, err := st.x.Write([]byte(text))
	return err == nil && control.Flush() == nil
}

func (st *stream) tell(e event) bool {
	data, _ := json.Marshal(e) // it has only strings
	return st.say(fmt.Sprintf("event: chart\ndata: %s\n\n", data))
}

// checkAll reports whether the client is still there.
func (st *stream) checkAll(ctx context.Context) bool {
	names := st.library.names()
	for name, w := range st.watched {
		if _, found := slices.BinarySearch(names, name); !found {
			if delete(st.watched, name); w.version != "" && !st.tell(event{Name: name}) {
				return false
			}
		}
	}
	for _, name := range names {
		w := st.watched[name]
		if w == nil {
			w = &watched{}
			st.watched[name] = w
		}
		before := w.version
		if st.check(ctx, name, w); ctx.Err() != nil || w.version != before && !st.tell(event{name, w.version}) {
			return false
		}
	}
	return true
}

// check brings w up to date. It holds a render slot only while it asks for the chart.
func (st *stream) check(ctx context.Context, name string, w *watched) {
	start := time.Now()
	spec, _, _ := st.library.read(name) // asking for the chart meets the same error
	if spec == w.spec && start.Before(w.next) {
		return
	}
	var a *answer
	grant, err := st.grant(st.x.r, name)
	if err != nil && statusOf(err) < http.StatusInternalServerError {
		*w = watched{}
		return
	} else if err == nil {
		query, own := st.queries[name]
		if !own {
			query = st.common
		}
		a, err = st.fulfil(ctx, order{
			name: name, format: "svg", query: query, grant: grant,
			known: func(etag string) bool { return etag == w.etag },
			now:   start.Truncate(time.Minute), // or a chart that reads the clock would change at every check
		})
	}
	switch {
	case err != nil && statusOf(err) == http.StatusServiceUnavailable:
		return
	case err != nil:
		w.saw(spec, &answer{warnings: diag.From(err, diag.InternalError, "")})
	case !a.unchanged:
		w.saw(spec, a)
	}
	rest := min(restFactor*time.Since(start), time.Minute)
	if w.blind >= blindChecks {
		rest = max(rest, blindChecks*st.cfg.Poll)
	}
	w.next = start.Add(rest)
}

func (w *watched) saw(spec specKey, a *answer) {
	body := sha256.Sum256(a.body)
	// The spec counts too, since its controls and description may change while its picture does not.
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %x %s", body, spec.digest, a.warnings.Error()))
	version := fmt.Sprintf("%x", sum[:8])
	if w.blind++; a.etag != "" || spec != w.spec {
		w.blind = 0
	}
	w.spec, w.etag, w.version = spec, a.etag, version
}
