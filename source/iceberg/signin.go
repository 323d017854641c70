package iceberg

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/s3"
)

// bearer holds the token that the client credentials got. It is the program's own, never a caller's.
type bearer struct {
	turn chan struct{} // a lock whose wait can be cancelled, so that parallel requests sign in once
	held atomic.Pointer[issued]
}

type issued struct {
	token   string
	renewAt time.Time // zero if the server did not say
}

func (b *bearer) forget(token string) {
	if held := b.held.Load(); held != nil && held.token == token {
		b.held.CompareAndSwap(held, nil)
	}
}

// token returns the bearer token for a request, if there is one, and whether another can be had.
func (c *client) token(ctx context.Context) (token string, renewable bool, err error) {
	if caller := source.CallerOf(ctx); c.config.PerCaller && caller != (source.Caller{}) {
		return caller.Token, false, nil
	}
	if c.config.Token != "" || c.config.ClientSecret == "" {
		return c.config.Token, false, nil
	}
	select {
	case c.bearer.turn <- struct{}{}:
		defer func() { <-c.bearer.turn }()
	case <-ctx.Done():
		return "", false, ctx.Err()
	}
	held := c.bearer.held.Load()
	if held == nil || !held.renewAt.IsZero() && !time.Now().Before(held.renewAt) {
		if held, err = c.requestToken(ctx); err != nil {
			return "", false, err
		}
		c.bearer.held.Store(held)
	}
	return held.token, true, nil
}

func (c *client) requestToken(ctx context.Context) (*issued, error) {
	form := url.Values{"grant_type": {"client_credentials"}, "client_secret": {c.config.ClientSecret}, "scope": {cmp.Or(c.config.Scope, "catalog")}}
	if c.config.ClientID != "" {
		form.Set("client_id", c.config.ClientID)
	}
	var answer struct {
		Token   string  `json:"access_token"`
		Seconds float64 `json:"expires_in"`
	}
	asked := time.Now()
	err := c.do(ctx, &answer, func() (*http.Request, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, cmp.Or(c.config.TokenURL, c.config.URL+"/v1/oauth/tokens"), strings.NewReader(form.Encode()))
		if err == nil {
			req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		return req, err
	})
	if err == nil && answer.Token == "" {
		err = errors.New("the answer has no access_token")
	}
	if err = c.describe(ctx, "an OAuth2 token", err, ""); declined(err) {
		d, _ := errors.AsType[diag.Diagnostic](err)
		err = diag.Errorf(diag.SourceDenied, "", "%s", d.Message).WithHint("check the client credentials, the scope and the token's URL").WithCause(fs.ErrPermission)
	}
	held := &issued{token: answer.Token}
	if answer.Seconds > 0 {
		const renewAfter, longest = 0.9, 1e6 // of its life; seconds
		held.renewAt = asked.Add(time.Duration(min(answer.Seconds, longest) * renewAfter * float64(time.Second)))
	}
	return held, err
}

func (c *client) sign(req *http.Request, token string) error {
	header := "Authorization"
	if c.config.SigningName != "" {
		keys, region, err := c.signIn(req.Context())
		if err != nil {
			return err
		} else if keys.AccessKeyID == "" {
			return diag.Errorf(diag.SourceDenied, "", "cannot sign in to the catalog %s: there are no AWS credentials", redact.URL(c.config.URL)).
				WithHint("set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY").WithCause(fs.ErrPermission)
		}
		signV4(req, keys, cmp.Or(c.config.SigningRegion, region), c.config.SigningName, time.Now())
		header = "Original-Authorization"
	}
	if token != "" {
		req.Header.Set(header, "Bearer "+token)
	}
	return nil
}

// signV4 signs a request with no body, whose query is already sorted and escaped.
// Unlike S3, the other services escape the escaped path once more.
func signV4(req *http.Request, keys s3.Credentials, region, service string, now time.Time) {
	hash := func(s string) string { sum := sha256.Sum256([]byte(s)); return hex.EncodeToString(sum[:]) }
	stamp := now.UTC().Format("20060102T150405Z")
	req.Header.Set("X-Amz-Date", stamp)
	names, headers := "host;x-amz-date", "host:"+req.URL.Host+"\nx-amz-date:"+stamp+"\n"
	if keys.SessionToken != "" {
		req.Header.Set("X-Amz-Security-Token", keys.SessionToken)
		names, headers = names+";x-amz-security-token", headers+"x-amz-security-token:"+keys.SessionToken+"\n"
	}
	path := strings.ReplaceAll(escape(req.URL.EscapedPath()), "%2F", "/")
	canonical := strings.Join([]string{req.Method, path, req.URL.RawQuery, headers, names, hash("")}, "\n")
	scope := []string{stamp[:len("20060102")], region, service, "aws4_request"}
	key := []byte("AWS4" + keys.SecretAccessKey)
	for _, part := range append(scope[:len(scope):len(scope)], "AWS4-HMAC-SHA256\n"+stamp+"\n"+strings.Join(scope, "/")+"\n"+hash(canonical)) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	req.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%x", keys.AccessKeyID, strings.Join(scope, "/"), names, key))
}
