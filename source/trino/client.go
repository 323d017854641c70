package trino

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/retry"
	"github.com/prism/prism/table"
)

// client speaks Trino's client protocol: it posts a query, and follows links until a page has none.
type client struct {
	dialect
	config Config
	base   *url.URL
	http   *http.Client
}

const (
	// grace is how long cancelling a query may take.
	grace = 3 * time.Second
	// mostPage is well over the 16 MB that a server puts in one page.
	mostPage = 256 << 20
)

// page is one answer of the server.
type page struct {
	ID      string
	NextURI string
	Columns []column
	Data    json.RawMessage
	Error   *failure
}

type failure struct{ Message, ErrorName string }

func (*client) Product() string { return "Trino" }

func (c *client) Run(ctx context.Context, sql string, emit func([]table.Column) error) (string, error) {
	id, _, err := c.run(ctx, sql, emit)
	return id, err
}

// run also returns the result's columns.
func (c *client) run(ctx context.Context, sql string, emit func([]table.Column) error) (id string, columns []column, err error) {
	header, err := c.header(source.CallerOf(ctx))
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return "", nil, err
	}
	// Only the first answer says what to cancel, so it is waited for a little longer.
	lingering, release := outliving(ctx)
	defer release()
	p, err := c.request(lingering, http.MethodPost, "/v1/statement", header, sql)
	var next string
	defer func() {
		if next != "" {
			c.cancel(ctx, next, header)
		}
		if err != nil && ctx.Err() != nil {
			err = ctx.Err()
		}
	}()
	for ; err == nil; p, err = c.request(ctx, http.MethodGet, next, header, "") {
		id = p.ID
		if next, err = pathOf(p.NextURI); err != nil {
			return id, nil, c.garbled(err)
		}
		if p.Error != nil {
			return id, nil, p.Error.diagnostic(id)
		}
		if columns == nil {
			columns = p.Columns
		}
		batch, err := decode(columns, p.Data)
		if err != nil {
			return id, nil, c.garbled(err)
		}
		if batch != nil {
			err = emit(batch)
		}
		if err == nil && next == "" && columns == nil {
			err = c.garbled(errors.New("the query ended with no result"))
		}
		if err != nil || next == "" {
			return id, columns, err
		}
	}
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && id != "" {
		d.Message = "the result of query " + id + " was cut short: " + d.Message
		err = d
	}
	return id, nil, err
}

// outliving returns a context that ends a moment after ctx does.
func outliving(ctx context.Context) (context.Context, func()) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}

// pathOf drops the host of a link. Credentials go only to the configured one, and behind a proxy no other can be reached.
func pathOf(link string) (string, error) {
	if link == "" {
		return "", nil
	}
	u, err := url.Parse(link)
	if err != nil || !strings.HasPrefix(u.Path, "/") {
		return "", errors.New("its link to the next page is malformed")
	}
	return u.RequestURI(), nil
}

// cancel ends a query. If it cannot, the server does once it notices that nobody is reading.
func (c *client) cancel(ctx context.Context, path string, header http.Header) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer stop()
	_, _ = c.request(ctx, http.MethodDelete, path, header, "")
}

// header says who is asking.
func (c *client) header(caller source.Caller) (http.Header, error) {
	user, password, token := c.config.User, c.config.Password, c.config.Token
	if token == "" {
		user = cmp.Or(user, "prism")
	}
	runAs := user
	switch {
	case caller == source.Caller{} || c.config.Caller == SharedIdentity:
	case c.config.Caller == CallerUser && caller.User != "":
		runAs = caller.User
	case c.config.Caller == CallerToken && caller.Token != "":
		runAs, password, token = "", "", caller.Token
	default:
		return nil, denied("Trino is to be given each caller's %s, and this caller has none", c.config.Caller)
	}
	if strings.ContainsFunc(runAs+token, unicode.IsControl) || runAs != strings.TrimSpace(runAs) {
		return nil, denied("the user's name or the token has a character that cannot be sent to Trino")
	}
	r := http.Request{Header: http.Header{
		"X-Trino-Source": {"prism"}, "X-Trino-Time-Zone": {"UTC"}, "Content-Type": {"text/plain; charset=utf-8"},
		"X-Trino-Client-Capabilities": {"PARAMETRIC_DATETIME"}, // or times are rounded to the millisecond
	}}
	if runAs != "" {
		r.Header.Set("X-Trino-User", runAs)
	}
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	} else if password != "" {
		r.SetBasicAuth(user, password)
	}
	return r.Header, nil
}

func denied(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.SourceDenied, "", format, args...).WithCause(fs.ErrPermission)
}

// request tries again when the network or a gateway fails. That is safe: a page can be fetched
// twice, and a posted query does not start until its first link is followed.
func (c *client) request(ctx context.Context, method, path string, header http.Header, body string) (p *page, err error) {
	_, err = retry.Policy{Attempts: c.config.Attempts, Backoff: c.config.Backoff}.Do(ctx, mayPass, func() (err error) {
		p, err = c.attempt(ctx, method, path, header, body)
		return err
	})
	status := retry.StatusOf(err).HTTP
	said := fmt.Sprintf("Trino at %s answered %d %s", c.base.Host, status, http.StatusText(status))
	switch {
	case err == nil || errors.As(err, new(diag.Diagnostic)):
		return p, err
	case status == 0:
		return nil, c.unreachable(err)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, denied("%s", said).WithHint("check the user, and the password or token: PRISM_TRINO_PASSWORD or PRISM_TRINO_TOKEN for the command")
	case mayPass(err):
		return nil, diag.Errorf(diag.SourceUnreadable, "", "%s", said).WithHint("try again later")
	}
	return nil, diag.Errorf(diag.SourceUnreadable, "", "%s", said).WithHint("check that this is the coordinator's address, and that it has not restarted")
}

// mayPass leaves out the status 500, which by Trino's protocol means that the query has failed.
func mayPass(err error) bool {
	return retry.MayPass(err) && retry.StatusOf(err).HTTP != http.StatusInternalServerError
}

func (c *client) attempt(ctx context.Context, method, path string, header http.Header, body string) (*page, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.config.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, c.garbled(err)
	}
	req.Header = header.Clone()
	r, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer r.Body.Close() //nolint:errcheck // it is only read
	answer, err := io.ReadAll(io.LimitReader(r.Body, mostPage))
	if err != nil {
		return nil, err
	}
	if r.StatusCode != http.StatusOK && r.StatusCode != http.StatusNoContent {
		return nil, retry.Refused(r)
	}
	var p page
	if err := json.Unmarshal(answer, &p); err != nil || p.ID == "" {
		return nil, c.garbled(errors.New("it is not a page of a query's result"))
	}
	return &p, nil
}

func (c *client) unreachable(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok { // a link is a key to the query's rows
		err = u.Err
	}
	return diag.Errorf(diag.SourceUnreadable, "", "Trino at %s cannot be reached: %v", c.base.Host, err).
		WithHint("check its address and whether it uses TLS, and that it is running").WithCause(err)
}

func (c *client) garbled(err error) error {
	return diag.Errorf(diag.SourceMalformed, "", "the answer from %s makes no sense: %v", c.base.Host, err).WithHint("check that this is the address of a Trino coordinator")
}

func (f *failure) diagnostic(id string) error {
	d := diag.Errorf(diag.SourceQueryFailed, "", "Trino says: %.500s (%s, query %s)", f.Message, f.ErrorName, id)
	switch f.ErrorName {
	case "TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND", "CATALOG_NOT_FOUND":
		d.Code = diag.SourceNotFound
		return d.WithHint("prism table list names the tables").WithCause(fs.ErrNotExist)
	case "PERMISSION_DENIED":
		d.Code = diag.SourceDenied
		return d.WithHint("ask the cluster's owner for access").WithCause(fs.ErrPermission)
	}
	return d.WithHint("prism explain shows the queries")
}
