package s3

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/prism/prism/source/internal/retry"
)

// call is one use of the client library. It must be safe to repeat.
type call func(ctx context.Context, client *minio.Core) error

// do makes a call until it succeeds, fails for good or runs out of attempts.
// The verb says what was being done to the location, for the error.
func (s *Store) do(ctx context.Context, verb string, at location, c call) error {
	set, err := s.settings()
	if err != nil {
		return err
	}
	var keys Credentials
	var moved, renewed bool
	// Following a bucket to its region and signing in again are each done once, and use up no attempt.
	attempts, err := s.config.retries().Do(ctx, mayPass, func() (err error) {
		for {
			region := set.region
			if found, ok := s.regions.Load(at.bucket); ok {
				region = found.(string)
			}
			if keys, err = s.keys.get(ctx, set.signIn, s.config.PerCaller); err != nil {
				return noKeys{err}
			}
			err = s.attempt(ctx, set, region, keys, c)
			switch refused := refusalOf(err); {
			case !moved && refused.movedFrom(region):
				moved = true
				s.regions.Store(at.bucket, refused.Region)
			case !renewed && refused.stale() && keys.signed():
				renewed = true
				s.keys.forget(ctx, keys, s.config.PerCaller)
			default:
				return err
			}
		}
	})
	if failed, ok := errors.AsType[noKeys](err); ok {
		return failed.error
	}
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), describe(verb, at, err, keys, attempts))
}

// noKeys is a failure to get credentials, which has had its own attempts and is described already.
type noKeys struct{ error }

// attempt makes a call once, with a client of its own: one costs microseconds,
// and the connections belong to the transport.
//
// The library looks for credentials only through the provider that it is given.
// Its IAM provider reads the process's environment and falls back to instance
// metadata, so it gets fixed values instead.
func (s *Store) attempt(ctx context.Context, set *settings, region string, keys Credentials, c call) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	w := watcher{next: set.transport, fail: cancel}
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

// watcher ends an attempt at its first failure. That keeps what the
// library would drop, such as Retry-After, and skips its own pause.
type watcher struct {
	next http.RoundTripper
	fail context.CancelCauseFunc
}

func (w watcher) RoundTrip(req *http.Request) (*http.Response, error) {
	r, err := w.next.RoundTrip(req)
	if err == nil && r.StatusCode >= http.StatusMultipleChoices {
		err = readRefusal(r)
	}
	if err != nil {
		w.fail(err)
		return nil, err
	}
	r.Body = watchedBody{r.Body, w.fail}
	return r, nil
}

type watchedBody struct {
	io.ReadCloser
	fail context.CancelCauseFunc
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		b.fail(errCut)
	} else if errors.Is(err, retry.ErrStalled) {
		b.fail(err)
	}
	return n, err
}
