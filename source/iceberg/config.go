package iceberg

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/s3"
)

// Config says where a REST catalog is and how to sign in to it. Printing one shows no secret.
type Config struct {
	// URL is what comes before /v1/, such as "https://catalog.example.com/api/catalog".
	URL string
	// Warehouse is passed to the server when it is asked for its settings.
	Warehouse string
	// Prefix follows /v1/ in each path. If it is empty, the server's settings give it.
	Prefix string

	// Token is a bearer token.
	Token string `json:"-"`
	// ClientID and ClientSecret get a token by OAuth2, and another when it expires.
	ClientID     string
	ClientSecret string `json:"-"`
	// TokenURL and Scope are for OAuth2. They default to the catalog's /v1/oauth/tokens, and "catalog".
	TokenURL, Scope string
	// PerCaller sends the token of each [source.Caller], and never the ones above for a caller who
	// has a name or a token. Callers then share nothing that is cached.
	PerCaller bool
	// SigningName, such as "glue" or "s3tables", signs requests by AWS Signature Version 4 with the
	// credentials of S3. SigningRegion defaults to the region of S3.
	SigningName, SigningRegion string

	// S3 reads the tables' files. Credentials that the catalog gives for a table outrank its own.
	S3 s3.Config
	// Stores read files that are not in S3, by scheme. The scheme "" lets the catalog name files on this machine.
	Stores map[string]source.Store
	// Limits apply to each table that is read.
	Limits limits.Limits
	// CacheBytes is about how much is kept of manifests and scan plans between reads; 0 means 64 MiB, and less than 0 nothing.
	CacheBytes int64

	// Transport makes the requests to the catalog; nil means http.DefaultTransport.
	Transport http.RoundTripper
	// Timeout is how long a server may stay silent; 0 means 30 seconds.
	Timeout time.Duration
	// Attempts is the most times that one request is made; 0 means 4.
	Attempts int
	// Backoff is the wait before the second attempt, which then doubles; 0 means 200 ms.
	Backoff time.Duration
}

// Format prints only the catalog's address, whatever the verb.
func (c Config) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "iceberg.Config(%s)", redact.URL(c.URL))
}

// ParseURL reads a catalog's address in the form iceberg+https://HOST/PATH?warehouse=W&prefix=P, or iceberg+http.
// The other parameters are scope, oauth2-server-uri, signing-name and signing-region; the last two
// are known for Glue and S3 Tables. Secrets have no place in it.
func ParseURL(location string) (Config, error) {
	bad := func(format string, args ...any) (Config, error) {
		return Config{}, diag.Errorf(diag.RenderBadOption, "", "the catalog's address "+format, args...).
			WithHint("write iceberg+https://HOST/PATH?warehouse=W&prefix=P")
	}
	rest, ours := strings.CutPrefix(location, "iceberg+")
	u, err := url.Parse(rest)
	switch scheme, _, _ := strings.Cut(rest, "://"); {
	case scheme == "thrift" || scheme == "hive":
		return Config{}, unsupported("a Hive Metastore is not supported as a catalog").WithHint("use an Iceberg REST catalog, or give the table's folder as the url")
	case !ours || err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "":
		return bad("is not that of an Iceberg REST catalog")
	case u.User != nil:
		return bad("cannot hold a user or password")
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return bad("has a malformed query")
	}
	u.RawQuery, u.Fragment = "", ""
	take := func(name string) string { defer query.Del(name); return query.Get(name) }
	c := Config{
		URL: u.String(), Warehouse: take("warehouse"), Prefix: take("prefix"), Scope: take("scope"), TokenURL: take("oauth2-server-uri"),
		SigningName: take("signing-name"), SigningRegion: take("signing-region"),
	}
	if name, _, _ := strings.Cut(query.Encode(), "="); name != "" {
		return bad("has the unknown parameter %q", name)
	}
	if host := strings.Split(u.Hostname(), "."); len(host) >= 4 && host[2] == "amazonaws" && (host[0] == "glue" || host[0] == "s3tables") {
		c.SigningName, c.SigningRegion = cmp.Or(c.SigningName, host[0]), cmp.Or(c.SigningRegion, host[1])
	}
	return c, nil
}
