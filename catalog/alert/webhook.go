package alert

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
)

// Webhook is where an alert posts. However it is printed, logged or marshalled, only its scheme and host show,
// since many services put a secret in the path.
type Webhook struct {
	// URL is http or https. A user and password in it are sent as basic authentication.
	URL     string
	Headers map[string]string
}

// String returns the scheme and the host, or nothing if there is no URL.
func (w Webhook) String() string {
	if w.URL == "" {
		return ""
	}
	u, ok := w.parse()
	if !ok {
		return "(malformed)"
	}
	return u.Scheme + "://" + u.Host
}

// Format prints what String returns, whatever the verb.
func (w Webhook) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, w.String()) }

// MarshalText returns what String does.
func (w Webhook) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// parse drops the parser's error, which quotes the URL.
func (w Webhook) parse() (*url.URL, bool) {
	u, err := url.Parse(w.URL)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// The headers that say which delivery a request is.
const tickHeader, attemptHeader = "Idempotency-Key", "Prism-Attempt"

// check quotes no part of what it refuses: a header that was split wrongly has its secret in its name.
func (w Webhook) check() error {
	if _, ok := w.parse(); !ok {
		return invalid("the webhook is not an http or https URL").WithHint("write it as https://HOST/PATH, with any special characters escaped")
	}
	const tokenCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"
	taken := []string{tickHeader, attemptHeader, "Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "Trailer"}
	for name, value := range w.Headers {
		switch {
		case name == "" || strings.Trim(name, tokenCharacters) != "":
			return invalid("a header of the webhook has a name that HTTP does not allow").WithHint("use letters, digits and -")
		case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f || r == '\uFFFD' }):
			return invalid("a header of the webhook has a line break, a control character or bad UTF-8 in its value")
		case slices.Contains(taken, http.CanonicalHeaderKey(name)):
			return invalid("a header of the webhook is given twice, or is one that Prism sets").
				WithHint("Prism sets %s, %s, Host, and those that frame the request", tickHeader, attemptHeader)
		}
		taken = append(taken, http.CanonicalHeaderKey(name))
	}
	return nil
}

// post sends a message once. It follows no redirect, which would take the headers elsewhere, and reads nothing of the answer but its status.
func (w Webhook) post(ctx context.Context, transport http.RoundTripper, t *storedTick, message []byte) error {
	if err := w.check(); err != nil {
		return err
	}
	failed := func(format string, args ...any) diag.Diagnostic {
		return diag.Errorf(diag.AlertUndelivered, "", "the webhook at %s %s", w, fmt.Sprintf(format, args...))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(message))
	if err != nil {
		return failed("has a malformed URL")
	}
	// net/http logs whatever arrives on an idle connection, which could be the request echoed.
	request.Close = true
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Prism"}}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	for name, value := range w.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Set(tickHeader, strconv.Quote(t.ID))
	request.Header.Set(attemptHeader, strconv.Itoa(t.Attempts))
	response, err := transport.RoundTrip(request)
	if err != nil {
		return failed("%s", whyUnanswered(ctx, err))
	}
	_ = response.Body.Close() // the status is the whole answer
	status := strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)))
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return failed("answered %s", status).WithHint("redirects are not followed; give the alert the final URL")
	}
	return failed("answered %s", status)
}

// whyUnanswered picks its own words, since a transport's errors may quote the URL, a header, or what the other end sent back.
func whyUnanswered(ctx context.Context, err error) string {
	if ctx.Err() != nil {
		return "did not answer in time"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot be reached: its name cannot be looked up"
	}
	if e, ok := errors.AsType[*os.SyscallError](err); ok {
		return "cannot be reached: " + e.Err.Error()
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "is not trusted: " + e.Err.Error()
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "does not speak TLS"
	}
	return "gave no HTTP answer"
}
