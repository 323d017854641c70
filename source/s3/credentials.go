package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// Credentials sign requests. The zero Credentials leave them unsigned.
// Printing, logging or encoding them as JSON shows no secret.
type Credentials struct {
	AccessKeyID     string
	SecretAccessKey string `json:"-"`
	SessionToken    string `json:"-"`
	// Expires is zero for credentials that last.
	Expires time.Time
}

// Static returns a [Config.Credentials] that always gives the same keys. The token may be empty.
func Static(accessKeyID, secretAccessKey, sessionToken string) func(context.Context) (Credentials, error) {
	return func(context.Context) (Credentials, error) {
		return Credentials{AccessKeyID: accessKeyID, SecretAccessKey: secretAccessKey, SessionToken: sessionToken}, nil
	}
}

// Format prints only the access key's id, whatever the verb.
func (c Credentials) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "s3.Credentials(%s)", c.AccessKeyID)
}

// LogValue logs only the access key's id.
func (c Credentials) LogValue() slog.Value { return slog.StringValue(fmt.Sprint(c)) }

func (c Credentials) signed() bool { return c.AccessKeyID != "" }

type provider = func(context.Context) (Credentials, error)

const (
	// renewBefore is how long before they expire credentials are renewed, if that is under half their life.
	renewBefore = 5 * time.Minute
	// maxCallers bounds the credentials kept for a store that signs in per caller.
	maxCallers = 1024
)

// keyring keeps each caller's credentials until they need renewing.
type keyring struct {
	mu    sync.Mutex
	slots map[source.Caller]*slot
}

type slot struct {
	turn    chan struct{} // a lock whose wait can be cancelled, so that parallel reads sign in once
	held    bool
	keys    Credentials
	renewAt time.Time
}

// lock returns the slot of the caller, who must receive from its turn when done.
func (k *keyring) lock(ctx context.Context, perCaller bool) (*slot, error) {
	var who source.Caller
	if perCaller {
		who = source.CallerOf(ctx)
	}
	k.mu.Lock()
	s := k.slots[who]
	if s == nil {
		if k.slots == nil || len(k.slots) >= maxCallers {
			k.slots = map[source.Caller]*slot{}
		}
		s = &slot{turn: make(chan struct{}, 1)}
		k.slots[who] = s
	}
	k.mu.Unlock()
	select {
	case s.turn <- struct{}{}:
		return s, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (k *keyring) get(ctx context.Context, signIn provider, perCaller bool) (Credentials, error) {
	s, err := k.lock(ctx, perCaller)
	if err != nil {
		return Credentials{}, err
	}
	defer func() { <-s.turn }()
	if s.held && (s.keys.Expires.IsZero() || time.Now().Before(s.renewAt)) {
		return s.keys, nil
	}
	if !perCaller {
		ctx = source.WithCaller(ctx, source.Caller{})
	}
	keys, err := signIn(ctx)
	if err == nil && keys.signed() != (keys.SecretAccessKey != "") {
		err = errors.New("the credentials have only one of an access key id and a secret access key")
	}
	now := time.Now()
	switch d := (diag.Diagnostic{}); {
	case err == nil:
		s.held, s.keys = true, keys
	case ctx.Err() != nil:
		return Credentials{}, ctx.Err()
	case s.held && now.Before(s.keys.Expires): // the old ones will do for now
	case errors.As(err, &d):
		return Credentials{}, err
	default:
		// The cause is hidden from errors.Is, where a missing token file would pass for missing data.
		return Credentials{}, signInError("%v", err).WithHint("check where the store's credentials come from")
	}
	s.renewAt = s.keys.Expires.Add(-min(renewBefore, s.keys.Expires.Sub(now)/2))
	return s.keys, nil
}

// forget drops credentials that a server refused, unless they have been renewed since.
func (k *keyring) forget(ctx context.Context, refused Credentials, perCaller bool) {
	if s, err := k.lock(ctx, perCaller); err == nil {
		s.held = s.held && s.keys != refused
		<-s.turn
	}
}

func signInError(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.SourceDenied, "", "cannot sign in to S3: "+format, args...).WithCause(fs.ErrPermission)
}
