package retry

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestAttemptsAndWaits(t *testing.T) {
	for _, c := range []struct {
		status      int
		retryAfter  string
		attempts    int
		least, most time.Duration
	}{
		{http.StatusNotFound, "", 1, 0, 0},
		{http.StatusServiceUnavailable, "", 4, 1400 * time.Millisecond, 1750 * time.Millisecond},
		{http.StatusTooManyRequests, "2", 4, 6 * time.Second, 6 * time.Second},
		{http.StatusTooManyRequests, "3600", 4, 3 * maxWait, 3 * maxWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			refused := Refused(&http.Response{StatusCode: c.status, Header: http.Header{"Retry-After": {c.retryAfter}}})
			start := time.Now()
			attempts, err := Policy{}.Do(t.Context(), MayPass, func() error { return fmt.Errorf("reading: %w", refused) })
			if waited := time.Since(start); attempts != c.attempts || StatusOf(err).HTTP != c.status || waited < c.least || waited > c.most {
				t.Errorf("%d after %q: %d attempts in %v gave %v", c.status, c.retryAfter, attempts, waited, err)
			}
		})
	}
}

func TestABodyThatStopsIsGivenUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	client := http.Client{Transport: Watch(server.Client().Transport, 50*time.Millisecond)}
	r, err := client.Get(server.URL)
	if err == nil {
		_, err = io.ReadAll(r.Body)
		_ = r.Body.Close()
	}
	if !errors.Is(err, ErrStalled) {
		t.Errorf("got %v", err)
	}
}
