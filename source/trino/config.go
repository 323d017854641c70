package trino

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
)

// Config says where a cluster is and how to sign in to it. Printing one shows no secret.
type Config struct {
	// URL is the coordinator's, such as "https://trino.example.com:8443".
	URL string
	// Catalog and Schema complete a table's name that leaves them out.
	Catalog, Schema string

	// User is who queries run as. If it is empty that is the owner of Token, or else "prism".
	User string
	// Password signs in as User, and Token as its owner. Neither is sent without TLS.
	Password string `json:"-"`
	Token    string `json:"-"`
	// Caller says what the cluster learns of a [source.Caller].
	Caller Identity

	// Transport makes the requests; nil means http.DefaultTransport.
	Transport http.RoundTripper
	// Timeout is how long a server may stay silent; 0 means 30 seconds.
	Timeout time.Duration
	// Attempts is the most times that one request is made; 0 means 4.
	Attempts int
	// Backoff is the wait before the second attempt, which then doubles; 0 means 200 ms.
	Backoff time.Duration
}

// Identity is a way to tell a cluster who a render is for. Callers who are told apart share nothing that is cached.
type Identity string

// The ways. Under each, the zero [source.Caller] is the configured user.
const (
	// SharedIdentity runs every query as the configured user.
	SharedIdentity Identity = ""
	// CallerUser signs in as configured, and runs each query as the caller's user. The cluster must allow that impersonation.
	CallerUser Identity = "user"
	// CallerToken signs in with the caller's own token.
	CallerToken Identity = "token"
)

// Format prints only the cluster's address, whatever the verb.
func (c Config) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "trino.Config(%s)", redact.URL(c.URL))
}

// ParseURL reads an address in the form trino://USER@HOST:PORT/CATALOG/SCHEMA?caller=user, of which all but the host
// may be left out. With trino+https, or on port 443, it uses TLS. Secrets have no place in it.
func ParseURL(location string) (Config, error) {
	bad := func(problem string) (Config, error) {
		return Config{}, diag.Errorf(diag.RenderBadOption, "", "Trino's address %s", problem).WithHint("write trino://USER@HOST:PORT/CATALOG/SCHEMA, or trino+https://")
	}
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "trino" && u.Scheme != "trino+https" || u.Hostname() == "" {
		return bad("is malformed")
	}
	if _, has := u.User.Password(); has {
		return bad("cannot hold a password")
	}
	c := Config{URL: "http://" + u.Host, User: u.User.Username()}
	switch {
	case u.Scheme == "trino+https" || u.Port() == "443":
		c.URL = "https://" + u.Host
	case u.Port() == "":
		c.URL += ":8080"
	}
	if c.Catalog, c.Schema, _ = strings.Cut(strings.Trim(u.Path, "/"), "/"); strings.Contains(c.Schema, "/") {
		return bad("has more in its path than a catalog and a schema")
	}
	query, err := url.ParseQuery(u.RawQuery)
	c.Caller = Identity(query.Get("caller"))
	if query.Del("caller"); err != nil || len(query) > 0 || !c.Caller.known() {
		return bad("takes only the parameter caller=user or caller=token")
	}
	return c, nil
}

func (i Identity) known() bool { return i == SharedIdentity || i == CallerUser || i == CallerToken }
