package s3

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/signer"
)

// The addresses at which AWS serves a role's credentials.
const (
	containerHost = "169.254.170.2"
	instanceHost  = "169.254.169.254"
)

// instanceTimeout is short because off EC2 nothing answers at all.
const instanceTimeout = 2 * time.Second

// issuedKeys is how STS, containers, instances and programs all write credentials.
type issuedKeys struct {
	AccessKeyID                          string `xml:"AccessKeyId"`
	SecretAccessKey, SessionToken, Token string
	Expiration                           string
}

var errNoKeys = errors.New("its answer does not hold credentials")

func (k issuedKeys) credentials() (Credentials, error) {
	keys := Credentials{AccessKeyID: k.AccessKeyID, SecretAccessKey: k.SecretAccessKey, SessionToken: cmp.Or(k.SessionToken, k.Token)}
	if !keys.signed() || keys.SecretAccessKey == "" {
		return Credentials{}, errNoKeys
	}
	var err error
	if keys.Expires, err = time.Parse(time.RFC3339, k.Expiration); err != nil && k.Expiration != "" {
		return Credentials{}, errors.New("its Expiration is not an RFC 3339 time")
	}
	return keys, nil
}

func decodeKeys(text []byte) (Credentials, error) {
	var k issuedKeys
	if json.Unmarshal(text, &k) != nil { // the decoder's error may quote a secret
		return Credentials{}, errNoKeys
	}
	return k.credentials()
}

// webIdentity trades the token in a file for the credentials of a profile's role.
func (e *environment) webIdentity(ctx context.Context, tokenFile string, p section) (Credentials, error) {
	if p["role_arn"] == "" {
		return Credentials{}, signInError("there is a web identity token, but no role").WithHint("set AWS_ROLE_ARN, or the profile's role_arn")
	}
	token, err := readToken(tokenFile)
	if err != nil {
		return Credentials{}, err
	}
	return e.askSTS(ctx, url.Values{"Action": {"AssumeRoleWithWebIdentity"}, "WebIdentityToken": {token}}, p, Credentials{})
}

// assumeRole trades credentials for those of a profile's role.
func (e *environment) assumeRole(ctx context.Context, base Credentials, p section) (Credentials, error) {
	form := url.Values{"Action": {"AssumeRole"}}
	if id := p["external_id"]; id != "" {
		form.Set("ExternalId", id)
	}
	return e.askSTS(ctx, form, p, base)
}

func (e *environment) askSTS(ctx context.Context, form url.Values, p section, base Credentials) (Credentials, error) {
	form.Set("Version", "2011-06-15")
	form.Set("RoleArn", p["role_arn"])
	form.Set("RoleSessionName", cmp.Or(p["role_session_name"], "prism"))
	if seconds := p["duration_seconds"]; seconds != "" {
		form.Set("DurationSeconds", seconds)
	}
	body := form.Encode()
	answer, err := e.ask(ctx, http.MethodPost, e.stsEndpoint(), body, func(req *http.Request) {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if base.signed() {
			req.Header.Set("X-Amz-Content-Sha256", fmt.Sprintf("%x", sha256.Sum256([]byte(body))))
			*req = *signer.SignV4WithServiceType(*req, base.AccessKeyID, base.SecretAccessKey, base.SessionToken, cmp.Or(e.region, "us-east-1"), "sts")
		}
	})
	var keys Credentials
	if err == nil {
		var result struct {
			Role        issuedKeys `xml:"AssumeRoleResult>Credentials"`
			WebIdentity issuedKeys `xml:"AssumeRoleWithWebIdentityResult>Credentials"`
		}
		_ = xml.Unmarshal(answer, &result) // anything else holds no credentials
		keys, err = cmp.Or(result.Role, result.WebIdentity).credentials()
	}
	if err != nil {
		return Credentials{}, signInError("STS did not grant the role %q: %s", p["role_arn"], reason(err, form.Get("WebIdentityToken"), base.SecretAccessKey, base.SessionToken)).
			WithHint("check the role's name and whom it trusts")
	}
	return keys, nil
}

func (e *environment) stsEndpoint() string {
	address := "https://sts." + cmp.Or(e.region, "us-east-1") + ".amazonaws.com"
	if strings.HasPrefix(e.region, "cn-") {
		address += ".cn"
	}
	return strings.TrimSuffix(cmp.Or(e.endpoint("sts"), address), "/") + "/"
}

// containerURL returns where a container's credentials are served, or "".
func containerURL(getenv func(string) string) (string, error) {
	address := getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")
	if path := getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"); path != "" {
		address = "http://" + containerHost + "/" + strings.TrimPrefix(path, "/")
	}
	if u, err := url.Parse(address); address != "" && (err != nil || (u.Scheme != "https" && !isLocalAgent(u.Hostname()))) {
		return "", signInError("AWS_CONTAINER_CREDENTIALS_FULL_URI would send credentials over the network in the clear").WithHint("use https, or a loopback address")
	}
	return address, nil
}

// container returns the credentials of an ECS task or EKS pod, or none outside one.
func (e *environment) container(ctx context.Context) (keys Credentials, err error) {
	address, err := containerURL(e.Getenv)
	if address == "" {
		return Credentials{}, err
	}
	token := e.Getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN")
	if file := e.Getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"); file != "" {
		if token, err = readToken(file); err != nil {
			return Credentials{}, err
		}
	}
	answer, err := e.ask(ctx, http.MethodGet, address, "", withHeader("Authorization", token))
	if err == nil {
		keys, err = decodeKeys(answer)
	}
	if err != nil {
		return Credentials{}, signInError("the container's role is not available: %s", reason(err, token)).WithHint("check that the task or pod has a role")
	}
	return keys, nil
}

// instance returns the credentials of an EC2 instance's role, or none unless that was asked for.
// It is the only code that knows the way to the instance metadata service, and speaks only version 2.
func (e *environment) instance(ctx context.Context) (keys Credentials, err error) {
	if !e.InstanceMetadata || strings.EqualFold(e.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		return Credentials{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, instanceTimeout)
	defer cancel()
	service := strings.TrimSuffix(cmp.Or(e.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "http://"+instanceHost), "/")
	roles := service + "/latest/meta-data/iam/security-credentials/"
	token, err := e.ask(ctx, http.MethodPut, service+"/latest/api/token", "", withHeader("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60"))
	session := withHeader("X-Aws-Ec2-Metadata-Token", string(token))
	var answer []byte
	if err == nil {
		answer, err = e.ask(ctx, http.MethodGet, roles, "", session)
	}
	if err == nil {
		role, _, _ := strings.Cut(string(answer), "\n")
		answer, err = e.ask(ctx, http.MethodGet, roles+url.PathEscape(role), "", session)
	}
	if err == nil {
		keys, err = decodeKeys(answer)
	}
	if err != nil {
		return Credentials{}, signInError("the instance's role is not available: %s", reason(err, string(token))).
			WithHint("check that this is an EC2 instance with a role; in a container, its metadata hop limit must be 2")
	}
	return keys, nil
}

func withHeader(name, value string) func(*http.Request) {
	return func(req *http.Request) {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
}

func readToken(file string) (string, error) {
	token, err := os.ReadFile(file)
	if err != nil {
		return "", signInError("%v", err).WithHint("check the path of the token's file")
	}
	return strings.TrimSpace(string(token)), nil
}

// ask returns the body of the answer to a request for credentials. It follows no redirect, which would take a token along.
func (e *environment) ask(ctx context.Context, method, address, body string, prepare func(*http.Request)) ([]byte, error) {
	once := func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, e.Timeout)
		defer cancel()
		req, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
		if err != nil {
			return nil, err
		}
		prepare(req)
		r, err := e.transport.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		defer func() { _ = r.Body.Close() }()
		if r.StatusCode != http.StatusOK {
			return nil, readRefusal(r)
		}
		return io.ReadAll(io.LimitReader(r.Body, 1<<20))
	}
	var answer []byte
	_, err := e.retries().Do(ctx, mayPass, func() (err error) {
		answer, err = once()
		return err
	})
	return answer, err
}
