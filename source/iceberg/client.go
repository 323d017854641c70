package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source/internal/retry"
	"github.com/prism/prism/source/s3"
)

// client makes requests to a REST catalog. All of them are safe to repeat.
type client struct {
	config Config
	http   *http.Client
	s3     *s3.Store // with the configured credentials
	signIn signIn    // of s3
	bearer bearer
	// transport is shared by the stores that are made for vended credentials.
	transport func() http.RoundTripper
	// settled holds the server's settings, unless they may differ by caller.
	settled atomic.Pointer[routes]
}

// signIn returns the credentials and the region that a store signs with.
type signIn = func(context.Context) (keys s3.Credentials, region string, err error)

func newClient(c Config) (*client, error) {
	c.URL = strings.TrimRight(c.URL, "/")
	if u, err := url.Parse(c.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil || u.RawQuery != "" {
		return nil, diag.Errorf(diag.RenderBadOption, "", "the Iceberg catalog's URL is not an http or https URL with no password and no query")
	}
	files := s3.New(c.S3)
	return &client{
		config: c, transport: sync.OnceValue(newTransport), s3: files, bearer: bearer{turn: make(chan struct{}, 1)},
		http: &http.Client{Transport: retry.Watch(c.Transport, c.Timeout), CheckRedirect: retry.Stay}, signIn: private.Of[signIn](files),
	}, nil
}

// properties are settings from the server, some of which write a value as a number or boolean.
type properties map[string]string

func (p *properties) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	err := json.Unmarshal(data, &raw)
	*p = properties{}
	for name, value := range raw {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		(*p)[name] = text
	}
	return err
}

// merged returns the properties of all, of which the later win.
func merged(all ...properties) properties {
	out := properties{}
	for _, p := range all {
		maps.Copy(out, p)
	}
	return out
}

// routes are what the server's settings say.
type routes struct {
	base      string // up to and with the prefix
	separator string // between the parts of a namespace
	settings  properties
}

func escape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

func quoted(s string) string { return strconv.Quote(s) }

func (r *routes) tables(namespace []string) string {
	return r.base + "/namespaces/" + escape(strings.Join(namespace, r.separator)) + "/tables"
}

func (c *client) routes(ctx context.Context) (*routes, error) {
	if r := c.settled.Load(); r != nil {
		return r, nil
	}
	query := url.Values{}
	if c.config.Warehouse != "" {
		query.Set("warehouse", c.config.Warehouse)
	}
	var answer struct{ Defaults, Overrides properties }
	if err := c.get(ctx, "settings for the warehouse "+quoted(c.config.Warehouse), c.config.URL+"/v1/config", query, &answer); err != nil {
		if d, ok := errors.AsType[diag.Diagnostic](err); ok && errors.Is(err, fs.ErrNotExist) { // which would pass for a missing table
			err = diag.Errorf(diag.SourceUnreadable, "", "%s", d.Message).WithHint("check the catalog's address and its warehouse")
		}
		return nil, err
	}
	r := &routes{base: c.config.URL + "/v1", settings: merged(answer.Defaults, answer.Overrides)}
	if prefix := strings.Trim(cmp.Or(c.config.Prefix, r.settings["prefix"]), "/"); prefix != "" {
		r.base += "/" + prefix // a server sends it escaped
	}
	separator, _ := url.PathUnescape(r.settings["namespace-separator"]) // "" if it is malformed
	if r.separator = cmp.Or(separator, "\x1f"); !c.config.PerCaller {
		c.settled.Store(r)
	}
	return r, nil
}

// get decodes the answer to a signed request. What says what is being asked for.
func (c *client) get(ctx context.Context, what, location string, query url.Values, answer any) error {
	if len(query) > 0 {
		location += "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
	}
	for renewed := false; ; renewed = true {
		token, renewable, err := c.token(ctx)
		if err != nil {
			return err
		}
		err = c.do(ctx, answer, func() (*http.Request, error) {
			req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
			if err != nil {
				return nil, err
			}
			req.Header.Set("X-Iceberg-Access-Delegation", "vended-credentials")
			return req, c.sign(req, token)
		})
		if r, ok := errors.AsType[*refusal](err); !ok || !r.signedOut() || !renewable || renewed {
			return c.describe(ctx, what, err, token)
		}
		c.bearer.forget(token)
	}
}

// refusal is an answer other than success.
type refusal struct {
	retry.Status
	message string
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", r.HTTP, http.StatusText(r.HTTP), r.message), ": ")
}

func (r *refusal) signedOut() bool {
	const authenticationTimeout = 419
	return r.HTTP == http.StatusUnauthorized || r.HTTP == authenticationTimeout
}

// declined reports whether the server will not, or does not know how to, answer one question among many.
func declined(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && !retry.MayPass(r) && !r.signedOut()
}

// do makes a request until it succeeds, fails for good or runs out of attempts.
func (c *client) do(ctx context.Context, answer any, build func() (*http.Request, error)) error {
	var body []byte
	var unbuilt error
	attempts, err := retry.Policy{Attempts: c.config.Attempts, Backoff: c.config.Backoff}.Do(ctx, retry.MayPass, func() (err error) {
		var req *http.Request
		if req, unbuilt = build(); unbuilt == nil {
			body, err = c.attempt(req)
		}
		return err
	})
	if err != nil && ctx.Err() == nil && retry.MayPass(err) {
		return fmt.Errorf("%w, after %d attempts", err, attempts)
	}
	if err = cmp.Or(unbuilt, err); err != nil {
		return err
	}
	if err := json.Unmarshal(body, answer); err != nil {
		return fmt.Errorf("its answer is not what an Iceberg catalog gives: %w", err)
	}
	return nil
}

func (c *client) attempt(req *http.Request) ([]byte, error) {
	req.Header.Set("Accept", "application/json")
	r, err := c.http.Do(req)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the URL
	}
	defer r.Body.Close() //nolint:errcheck // it was only read
	if r.StatusCode != http.StatusOK {
		return nil, readRefusal(r)
	}
	lim := c.config.Limits
	body, err := io.ReadAll(io.LimitReader(r.Body, lim.Get(limits.Memory)+1))
	if err != nil {
		return nil, fmt.Errorf("the connection was cut: %w", err)
	}
	return body, lim.Check(limits.Memory, float64(len(body)), "", "the catalog's answer")
}

func readRefusal(r *http.Response) *refusal {
	const mostBytes = 1 << 16
	var body struct {
		Error       json.RawMessage // an object from a catalog, and a word from OAuth2
		Description string          `json:"error_description"`
		Message     string          // from AWS
	}
	var inner struct{ Message string }
	var word string
	// Whatever does not decode just leaves the message empty.
	_ = json.NewDecoder(io.LimitReader(r.Body, mostBytes)).Decode(&body)
	_, _ = json.Unmarshal(body.Error, &inner), json.Unmarshal(body.Error, &word)
	return &refusal{retry.Refused(r), cmp.Or(inner.Message, body.Description, body.Message, word)}
}

// describe turns a failed request into a diagnostic, less any secret that the server has echoed.
func (c *client) describe(ctx context.Context, what string, err error, token string) error {
	if err == nil || errors.As(err, new(diag.Diagnostic)) {
		return err
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		r = &refusal{}
	}
	// Only the first line: AWS goes on to quote the signed headers.
	why, _, _ := strings.Cut(err.Error(), "\n")
	r.message = ""
	for _, secret := range [...]string{token, c.config.ClientSecret} {
		if secret != "" {
			why = strings.ReplaceAll(why, secret, "…")
		}
	}
	where := redact.URL(c.config.URL)
	switch {
	case r.signedOut():
		return diag.Errorf(diag.SourceDenied, "", "cannot sign in to the catalog %s: %.300s", where, why).
			WithHint("check its token, client credentials or AWS credentials").WithCause(errors.Join(fs.ErrPermission, r))
	case r.HTTP == http.StatusForbidden:
		return diag.Errorf(diag.SourceDenied, "", "the catalog %s refuses access to %s: %.300s", where, what, why).
			WithHint("ask its owner for the right to read that").WithCause(errors.Join(fs.ErrPermission, r))
	case r.HTTP == http.StatusNotFound:
		return diag.Errorf(diag.SourceNotFound, "", "the catalog %s cannot find %s: %.300s", where, what, why).
			WithHint("check the name, and the catalog's warehouse and prefix").WithCause(errors.Join(fs.ErrNotExist, r))
	}
	d := diag.Errorf(diag.SourceUnreadable, "", "cannot get %s from the catalog %s: %.300s", what, where, why).WithHint("check the catalog's address, or try again later")
	if ok {
		return d.WithCause(r)
	}
	return d
}
