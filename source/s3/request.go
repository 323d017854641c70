package s3

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// maxWait caps how long one pause, even one that a server asks for, holds up a render.
const maxWait = 5 * time.Second

// call is one use of the client library. It must be safe to repeat.
type call func(ctx context.Context, client *minio.Core) error

// do makes a call until it succeeds, fails for good or runs out of attempts.
// The verb says what was being done to the location, for the error.
func (s *Store) do(ctx context.Context, verb string, at location, c call) error {
	set, err := s.settings()
	if err != nil {
		return err
	}
	var moved, renewed bool
	for attempt, wait := 1, s.config.Backoff; ; {
		region := set.region
		if found, ok := s.regions.Load(at.bucket); ok {
			region = found.(string)
		}
		keys, err := s.keys.get(ctx, set.signIn, s.config.PerCaller)
		if err != nil {
			return err
		}
		if err = s.attempt(ctx, set, region, keys, c); err == nil {
			return nil
		}
		refused := refusalOf(err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case !moved && refused.movedFrom(region):
			moved = true
			s.regions.Store(at.bucket, refused.Region)
		case !renewed && refused.stale() && keys.signed():
			renewed = true
			s.keys.forget(ctx, keys, s.config.PerCaller)
		case attempt < s.config.Attempts && mayPass(err):
			if err := pause(ctx, max(wait, refused.wait)); err != nil {
				return err
			}
			attempt, wait = attempt+1, min(wait*2, maxWait)
		default:
			return describe(verb, at, err, keys, attempt)
		}
	}
}

// pause adds up to a quarter to the wait, so that parallel reads do not return together.
func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(min(wait+rand.N(wait/4+1), maxWait)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// attempt makes a call once, with a client of its own: one costs microseconds,
// and the connections belong to the transport.
//
// The library looks for credentials only through the provider that it is given.
// Its IAM provider reads the process's environment and falls back to instance
// metadata, so it gets fixed values instead.
func (s *Store) attempt(ctx context.Context, set *settings, region string, keys Credentials, c call) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	w := &watcher{next: set.transport, fail: cancel, timeout: s.config.Timeout}
	w.timer = time.AfterFunc(w.timeout, func() { cancel(errStalled) })
	defer w.timer.Stop()
	options := &minio.Options{
		Creds:  credentials.NewStaticV4(keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken),
		Secure: set.endpoint.Scheme == "https", Transport: w, Region: region, MaxRetries: 1,
	}
	if set.virtualHost {
		options.BucketLookup = minio.BucketLookupDNS
	}
	client, err := minio.NewCore(set.endpoint.Host, options)
	if err != nil {
		return err
	}
	client.SetS3EnableDualstack(false) // the plain names are those that VPC endpoints serve
	if err = c(ctx, client); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return context.Cause(ctx) // a listing just stops when its context ends
}

// watcher ends an attempt at its first failure or long silence. That keeps what
// the library would drop, such as Retry-After, and skips its own pause.
type watcher struct {
	next    http.RoundTripper
	fail    context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
}

func (w *watcher) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		req = req.Clone(req.Context())
		req.Body = watchedBody{req.Body, w}
	}
	r, err := w.next.RoundTrip(req)
	if err == nil && r.StatusCode >= http.StatusMultipleChoices {
		err = readRefusal(r)
	}
	if err != nil {
		w.fail(err)
		return nil, err
	}
	r.Body = watchedBody{r.Body, w}
	return r, nil
}

// watchedBody puts the timer back whenever bytes move.
type watchedBody struct {
	io.ReadCloser
	w *watcher
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.w.timer.Reset(b.w.timeout)
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		b.w.fail(errCut)
	}
	return n, err
}
