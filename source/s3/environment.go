package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

// environment is what AWS's variables and shared files say.
type environment struct {
	Config
	name      string // of the profile in use
	profile   section
	region    string
	transport http.RoundTripper
	files     sharedFiles
}

func readEnvironment(c Config) (*environment, error) {
	chosen := cmp.Or(c.Getenv("AWS_PROFILE"), c.Getenv("AWS_DEFAULT_PROFILE"))
	e := &environment{Config: c, name: cmp.Or(chosen, "default"), transport: c.Transport}
	var err error
	if e.files, err = readSharedFiles(c.Getenv); err != nil {
		return nil, err
	}
	if e.profile = e.files["profile "+e.name]; e.profile == nil && e.name != "default" {
		return nil, e.files.noProfile(e.name)
	}
	e.region = cmp.Or(c.Region, c.Getenv("AWS_REGION"), c.Getenv("AWS_DEFAULT_REGION"), e.profile["region"])
	if e.transport == nil {
		e.transport, err = newTransport(cmp.Or(c.Getenv("AWS_CA_BUNDLE"), e.profile["ca_bundle"]))
	}
	return e, err
}

func newTransport(caBundle string) (http.RoundTripper, error) {
	t := &http.Transport{
		Proxy: func(req *http.Request) (*url.URL, error) {
			if isLocalAgent(req.URL.Hostname()) { // credentials must not pass through a proxy in the clear
				return nil, nil
			}
			return http.ProxyFromEnvironment(req)
		},
		DialContext:         (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     15 * time.Second, // S3 hangs up after 20
		DisableCompression:  true,             // or a file stored with Content-Encoding would lose its ranges
	}
	if caBundle != "" {
		roots := x509.NewCertPool()
		if pem, err := os.ReadFile(caBundle); err != nil || !roots.AppendCertsFromPEM(pem) {
			return nil, diag.Errorf(diag.RenderBadOption, "", "no certificate can be read from %q", caBundle).WithHint("set AWS_CA_BUNDLE to a PEM file")
		}
		t.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return t, nil
}

// isLocalAgent reports whether a host is this machine, or one of the addresses at which AWS serves it credentials.
func isLocalAgent(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || slices.Contains([]string{"localhost", containerHost, "169.254.170.23", "fd00:ec2::23", instanceHost, "fd00:ec2::254"}, host)
}

// endpoint returns the URL configured for a service, or "".
func (e *environment) endpoint(service string) string {
	if strings.EqualFold(cmp.Or(e.Getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"), e.profile["ignore_configured_endpoint_urls"]), "true") {
		return ""
	}
	return cmp.Or(e.Getenv("AWS_ENDPOINT_URL_"+strings.ToUpper(service)), e.Getenv("AWS_ENDPOINT_URL"),
		e.files["services "+e.profile["services"]][service+".endpoint_url"], e.profile["endpoint_url"])
}

// credentials signs in with the first source that is set up, in the order of
// AWS's own tools. One that is set up and fails is an error: going on to the
// next would act as someone else.
func (e *environment) credentials(ctx context.Context) (Credentials, error) {
	if keys, err := e.variables(); keys.signed() || err != nil {
		return keys, err
	}
	if file := e.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"); file != "" {
		return e.webIdentity(ctx, file, section{"role_arn": e.Getenv("AWS_ROLE_ARN"), "role_session_name": e.Getenv("AWS_ROLE_SESSION_NAME")})
	}
	// The files are read again, since tools that sign in rewrite them.
	files, err := readSharedFiles(e.Getenv)
	if err != nil {
		return Credentials{}, err
	}
	if keys, err := e.fromProfile(ctx, files, []string{e.name}); keys.signed() || err != nil {
		return keys, err
	}
	if keys, err := e.container(ctx); keys.signed() || err != nil {
		return keys, err
	}
	return e.instance(ctx)
}

func (e *environment) variables() (Credentials, error) {
	keys := Credentials{AccessKeyID: e.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: e.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: e.Getenv("AWS_SESSION_TOKEN")}
	if keys.signed() != (keys.SecretAccessKey != "") {
		return Credentials{}, signInError("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set").WithHint("set both, or neither")
	}
	return keys, nil
}
