// Package retry is how every store and catalog that speaks HTTP gives up on a silent server, and tries a request again.
package retry

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prism/prism/diag"
)

// maxWait caps how long one pause, even one that a server asks for, holds up a render.
const maxWait = 10 * time.Second

// Policy says how often a request is made.
type Policy struct {
	Attempts int           // 0 means 4
	Backoff  time.Duration // before the second attempt, and then doubled; 0 means 200 ms
}

// Do calls try until it succeeds, fails in a way that mayPass rejects, or has used every attempt.
// It returns how many it made, and the last one's error, or else the context's if that has ended.
func (p Policy) Do(ctx context.Context, mayPass func(error) bool, try func() error) (attempts int, err error) {
	wait := cmp.Or(max(p.Backoff, 0), 200*time.Millisecond)
	for attempts = 1; ; attempts, wait = attempts+1, min(2*wait, maxWait) {
		switch err = try(); {
		case err == nil:
			return attempts, nil
		case ctx.Err() != nil:
			return attempts, ctx.Err()
		case attempts >= cmp.Or(p.Attempts, 4) || !mayPass(err):
			return attempts, err
		}
		// Up to a quarter is added, so that parallel reads do not return together.
		select {
		case <-time.After(min(max(wait+rand.N(wait/4+1), StatusOf(err).wait), maxWait)):
		case <-ctx.Done():
			return attempts, ctx.Err()
		}
	}
}

// MayPass reports whether a request that failed so may succeed later.
func MayPass(err error) bool {
	if code := StatusOf(err).HTTP; code != 0 {
		return code == http.StatusRequestTimeout || code == http.StatusTooManyRequests ||
			code >= http.StatusInternalServerError && code != http.StatusNotImplemented
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return !dns.IsNotFound
	}
	return !errors.As(err, new(diag.Diagnostic)) && !errors.As(err, new(*tls.CertificateVerificationError)) && !errors.As(err, new(*http.MaxBytesError))
}

// Status is the error for an answer other than success. An error that says more may embed it.
type Status struct {
	HTTP int           // the status code
	wait time.Duration // that the server asked for
}

// Refused returns the status of a response.
func Refused(r *http.Response) Status {
	seconds, _ := strconv.ParseInt(r.Header.Get("Retry-After"), 10, 32) // a date is not heeded
	return Status{r.StatusCode, time.Duration(seconds) * time.Second}
}

func (s Status) Error() string {
	return fmt.Sprintf("the server answered %d %s", s.HTTP, http.StatusText(s.HTTP))
}

func (s Status) status() Status { return s }

// StatusOf returns the status that err wraps, or the zero Status if the server gave none.
func StatusOf(err error) Status {
	var refused interface{ status() Status }
	if errors.As(err, &refused) {
		return refused.status()
	}
	return Status{}
}
