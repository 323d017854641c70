package retry

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// DefaultTimeout is how long a server may stay silent unless a setting says otherwise.
const DefaultTimeout = 30 * time.Second

// ErrStalled ends a request whose server has been silent for too long.
var ErrStalled = errors.New("the server stopped answering")

// Watch returns a transport that ends a request with [ErrStalled] once no byte has moved for the timeout.
// A nil transport means http.DefaultTransport, and a timeout of 0 means [DefaultTimeout].
func Watch(next http.RoundTripper, timeout time.Duration) http.RoundTripper {
	return watcher{next, cmp.Or(max(timeout, 0), DefaultTimeout)}
}

// Stay is a client's CheckRedirect for requests that hold a secret, which a redirect would carry to wherever the server says.
func Stay(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

type watcher struct {
	next    http.RoundTripper
	timeout time.Duration
}

// watch is the watch on one request.
type watch struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
}

func (t watcher) RoundTrip(req *http.Request) (*http.Response, error) {
	w := &watch{timeout: t.timeout}
	w.ctx, w.cancel = context.WithCancelCause(req.Context())
	w.timer = time.AfterFunc(w.timeout, func() { w.cancel(ErrStalled) })
	if req = req.WithContext(w.ctx); req.Body != nil && req.Body != http.NoBody {
		req.Body = sent{req.Body, w}
	}
	next := t.next
	if next == nil {
		next = http.DefaultTransport
	}
	r, err := next.RoundTrip(req)
	if err = w.settle(err); err != nil {
		w.cancel(nil)
		return nil, err
	}
	r.Body = received{r.Body, w}
	return r, nil
}

// settle stops the clock, since it is no longer the server that is waited for, and names a stall as such.
func (w *watch) settle(err error) error {
	if w.timer.Stop(); err != nil && !errors.Is(err, io.EOF) && errors.Is(context.Cause(w.ctx), ErrStalled) {
		return ErrStalled
	}
	return err
}

// sent is a request's body. The transport asks for more only once the server has taken the last.
type sent struct {
	io.ReadCloser
	*watch
}

func (b sent) Read(p []byte) (int, error) {
	b.timer.Reset(b.timeout)
	return b.ReadCloser.Read(p)
}

// received is a response's body.
type received struct {
	io.ReadCloser
	*watch
}

func (b received) Read(p []byte) (int, error) {
	b.timer.Reset(b.timeout)
	n, err := b.ReadCloser.Read(p)
	return n, b.settle(err)
}

func (b received) Close() error {
	defer b.cancel(nil)
	return b.settle(b.ReadCloser.Close())
}
