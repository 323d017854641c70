package nats

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// link is a connection that is made when it is needed.
type link struct {
	config  Config
	servers string // with no secret
	user    *url.Userinfo

	turn   chan struct{} // a lock whose wait can be cancelled
	js     jetstream.JetStream
	closed bool
}

func newLink(config Config) (l *link, bucket string, err error) {
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	l = &link{config: config, turn: make(chan struct{}, 1)}
	scheme, rest, _ := strings.Cut(config.URL, "://")
	valid := scheme == "nats" || scheme == "tls"
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		u, err := url.Parse("//" + rest[:at] + "@host")
		if valid = valid && err == nil && u.Host == "host"; valid {
			l.user = u.User
		}
		rest = rest[at+1:]
	}
	hosts, bucket, _ := strings.Cut(strings.TrimSuffix(rest, "/"), "/")
	servers := strings.Split(hosts, ",")
	for i, host := range servers {
		servers[i] = scheme + "://" + host
		u, err := url.Parse(servers[i])
		valid = valid && err == nil && u.Hostname() != "" && u.Host == host
	}
	if !valid || strings.Trim(bucket, nameCharacters) != "" {
		// A URL that does not parse cannot be shown without its password.
		return nil, "", diag.Errorf(diag.RenderBadOption, "", "the catalog's address is not of the form nats://HOST:PORT/BUCKET").
			WithHint(`a bucket's name has only letters, digits, "-" and "_"; in a password, escape "/" as %%2F`)
	}
	l.servers = strings.Join(servers, ",")
	return l, cmp.Or(bucket, defaultBucket), nil
}

func (l *link) options() ([]nats.Option, error) {
	// Without a handler the library prints errors itself.
	options := []nats.Option{nats.Name("prism"), nats.Timeout(l.config.Timeout), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})}
	getenv := l.config.Getenv
	if getenv == nil {
		getenv = func(string) string { return "" }
	}
	user, password := cmp.Or(getenv("NATS_USER"), getenv("NATS_TOKEN")), getenv("NATS_PASSWORD")
	if l.user != nil {
		user = l.user.Username()
		if own, ok := l.user.Password(); ok {
			password = own
		}
	}
	if password != "" {
		options = append(options, nats.UserInfo(user, password))
	} else if user != "" {
		options = append(options, nats.Token(user))
	}
	if file := getenv("NATS_CREDS"); file != "" {
		options = append(options, nats.UserCredentials(file))
	}
	if file := getenv("NATS_NKEY"); file != "" {
		option, err := nats.NkeyOptionFromSeed(file)
		if err != nil {
			return nil, err
		}
		options = append(options, option)
	}
	if file := getenv("NATS_CA"); file != "" {
		options = append(options, nats.RootCAs(file))
	}
	if file := getenv("NATS_CERT"); file != "" {
		options = append(options, nats.ClientCert(file, getenv("NATS_KEY")))
	}
	// On reconnecting, the library would send writes whose callers have long been told that they failed.
	return append(append(options, l.config.Options...), nats.NoReconnect()), nil
}

// connect returns a live connection. Dialling goes on apart from the caller, since it cannot be cancelled.
func (l *link) connect(ctx context.Context) (jetstream.JetStream, error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if js := l.js; js != nil && !js.Conn().IsClosed() {
		<-l.turn
		return js, nil
	}
	var js jetstream.JetStream
	done := make(chan error, 1)
	guard.Go(l.dial, func(err error) {
		js = l.js
		<-l.turn
		done <- err
	})
	select {
	case err := <-done:
		return js, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *link) dial() error {
	if l.closed {
		return fs.ErrClosed
	}
	options, err := l.options()
	if err != nil {
		return err
	}
	conn, err := nats.Connect(l.servers, options...)
	if err != nil {
		return err
	}
	if l.js, err = jetstream.New(conn); err != nil {
		conn.Close()
	}
	return err
}

func (l *link) close() {
	l.turn <- struct{}{}
	if l.closed = true; l.js != nil {
		l.js.Conn().Close()
	}
	<-l.turn
}

// do makes a request. One that is safe to repeat gets a second try if the connection drops under it.
func (l *link) do(ctx context.Context, repeatable bool, request func(context.Context, jetstream.JetStream) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	js, err := l.connect(ctx)
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, l.config.Timeout)
		err = request(limited, js)
		cancel()
		if err != nil && repeatable && js.Conn().IsClosed() {
			return l.do(ctx, false, request)
		}
		// A request that is not permitted is never answered.
		if last := js.Conn().LastError(); errors.Is(err, context.DeadlineExceeded) && errors.Is(last, nats.ErrPermissionViolation) {
			err = last
		}
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			js.Conn().Close() // it may be dead, and the next request may reach another server
		}
	}
	switch d := (diag.Diagnostic{}); {
	case err == nil || errors.Is(err, kv.ErrConflict) || errors.Is(err, kv.ErrTooLarge) || errors.As(err, &d):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return l.describe(err)
}

// describe wraps no cause, so that a missing credentials file or a time-out passes for nothing else.
func (l *link) describe(err error) error {
	d := diag.Errorf(diag.SourceUnreadable, "", "cannot reach the catalog at %s: ", l.servers)
	var api *jetstream.APIError
	switch {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrPermissionViolation):
		return diag.Errorf(diag.SourceDenied, "", "the NATS server at %s refuses access: %v", l.servers, err).
			WithHint("set NATS_USER and NATS_PASSWORD, NATS_TOKEN or NATS_CREDS, for a user who may use $JS.API.> and $KV.>").WithCause(fs.ErrPermission)
	case errors.Is(err, context.DeadlineExceeded):
		d.Message += "no answer in " + l.config.Timeout.String()
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrNoStreamResponse),
		hasCode(err, jetstream.JSErrCodeJetStreamNotEnabled, jetstream.JSErrCodeJetStreamNotEnabledForAccount):
		d.Message += "JetStream does not answer"
		return d.WithHint("check that JetStream is on, as with nats-server -js, and that the bucket has a leader")
	case errors.As(err, &api):
		return diag.Errorf(diag.SourceUnreadable, "", "the NATS server at %s answered: %s", l.servers, api.Description).WithHint("check the server's log and its storage limits")
	default:
		d.Message += err.Error()
	}
	return d.WithHint("check the address, and that the NATS server is running")
}
