package s3

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source/internal/retry"
)

var errCut = errors.New("the connection was cut before the end of the answer")

// refusal is a server's answer that a request failed. The zero refusal is no answer.
type refusal struct {
	Code, Message, Region string

	retry.Status `xml:"-"`
}

func (r refusal) Error() string {
	text := r.Status.Error()
	if r.Code != "" {
		text += " (" + strings.TrimSuffix(r.Code+": "+r.Message, ": ") + ")"
	}
	return text
}

// readRefusal reads and closes a response. It keeps only the code and the
// message, since the rest of the body may repeat the request and its token.
func readRefusal(r *http.Response) refusal {
	defer func() { _ = r.Body.Close() }()
	var body struct {
		refusal
		Nested refusal `xml:"Error"` // as STS writes it
	}
	_ = xml.NewDecoder(io.LimitReader(r.Body, 64<<10)).Decode(&body) // the status will do
	refused := body.refusal
	if refused.Code == "" {
		refused = body.Nested
	}
	if region := r.Header.Get("X-Amz-Bucket-Region"); region != "" {
		refused.Region = region
	}
	refused.Status = retry.Refused(r)
	return refused
}

func refusalOf(err error) (r refusal) {
	// The library finds the failures that S3 sends under the status 200.
	if e := (minio.ErrorResponse{}); !errors.As(err, &r) && errors.As(err, &e) {
		r = refusal{Code: e.Code, Message: e.Message, Status: retry.Status{HTTP: e.StatusCode}}
	}
	return r
}

// movedFrom reports whether the bucket is in another region than the one asked.
func (r refusal) movedFrom(region string) bool {
	return r.Region != "" && r.Region != region && isRegion(r.Region) && r.HTTP < http.StatusNotFound
}

// isRegion reports whether a name is fit to be part of a host's.
func isRegion(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// stale reports whether signing in again may help.
func (r refusal) stale() bool {
	switch r.Code {
	case "ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired", "InvalidToken", "InvalidTokenId", "InvalidAccessKeyId":
		return true
	}
	return r.HTTP == http.StatusUnauthorized
}

func mayPass(err error) bool {
	r := refusalOf(err)
	switch r.Code {
	case "RequestTimeout", "SlowDown", "InternalError", "ConditionalRequestConflict", "Throttling", "IDPCommunicationError":
		return true
	}
	if r.HTTP != 0 {
		return retry.MayPass(r)
	}
	return !errors.As(err, new(noKeys)) && retry.MayPass(err)
}

// reason returns the text of an error, without its URL or any of the secrets.
func reason(err error, secrets ...string) string {
	if u := (*url.Error)(nil); errors.As(err, &u) {
		err = u.Err
	}
	text := err.Error()
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}

// Causes of the diagnostics that the store itself acts on.
var (
	errNoKey         = fmt.Errorf("no such key: %w", fs.ErrNotExist)
	errPrecondition  = errors.New("the request's condition does not hold")
	errUnimplemented = errors.New("the server lacks a feature")
	errNoRange       = errors.New("the file is empty")
)

// describe returns the diagnostic for a call's last failure.
func describe(verb string, at location, err error, keys Credentials, attempts int) error {
	if d := (diag.Diagnostic{}); errors.As(err, &d) {
		return d
	}
	name := redact.URL(at.String())
	d := diag.Errorf(diag.SourceUnreadable, "", "cannot %s %q: %s", verb, name, reason(err, keys.SecretAccessKey, keys.SessionToken))
	if attempts > 1 {
		d.Message += fmt.Sprintf(", after %d attempts", attempts)
	}
	denied := func(hint string) error {
		d.Code = diag.SourceDenied
		return d.WithHint("%s", hint).WithCause(fs.ErrPermission)
	}
	switch r := refusalOf(err); {
	case r.Code == "NoSuchBucket":
		// This is not fs.ErrNotExist, which would make a mistyped bucket an empty folder.
		return diag.Errorf(diag.SourceNotFound, "", "cannot %s %q: there is no bucket %q", verb, name, at.bucket).
			WithHint("check the bucket's name, and AWS_ENDPOINT_URL if it is not on AWS")
	case r.HTTP == http.StatusNotFound && (r.Code == "NoSuchKey" || r.Code == "") && verb != "list" && verb != "write":
		return diag.Errorf(diag.SourceNotFound, "", "there is no file %q", name).WithHint("check the key, whose case matters").WithCause(errNoKey)
	case r.HTTP == http.StatusPreconditionFailed:
		return d.WithCause(errPrecondition)
	case r.HTTP == http.StatusNotImplemented:
		return d.WithCause(errUnimplemented)
	case r.HTTP == http.StatusRequestedRangeNotSatisfiable:
		return d.WithCause(errNoRange)
	case r.Code == "RequestTimeTooSkewed":
		return denied("set this machine's clock")
	case r.Code == "InvalidObjectState":
		return denied("the file is archived; restore it first")
	case (r.stale() || r.HTTP == http.StatusForbidden) && !keys.signed():
		return denied("no credentials were found: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; " +
			"an EC2 instance's role is used only with PRISM_S3_INSTANCE_METADATA=true")
	case r.stale() || r.Code == "SignatureDoesNotMatch":
		return denied("the credentials are wrong or have expired; sign in again")
	case r.HTTP == http.StatusForbidden:
		return denied("check what these credentials may do; without s3:ListBucket, a missing file is refused too")
	case r.HTTP == http.StatusTooManyRequests || r.HTTP >= http.StatusInternalServerError:
		return d.WithHint("the server is busy or failing; try again later")
	}
	return d.WithHint("check the network, AWS_ENDPOINT_URL and AWS_REGION")
}
