// Package s3 is a store for s3://bucket/key URLs, on AWS or any server that speaks its API.
//
// A key is taken as it is written: nothing in it is unescaped. A file is read
// by ranges, each of the version first seen. A request that stalls is given up,
// and one that may succeed later is tried again a few times.
//
// The store signs in with what its [Config] names and nothing else. It asks the
// instance metadata service only if told to, and no error holds a secret.
package s3

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source/internal/retry"
)

const awsHost = "s3.amazonaws.com"

// Config says where a store's buckets are and how to sign in to them.
// With the zero Config, a store reads public buckets on AWS.
type Config struct {
	// Endpoint is the server's URL, such as "http://localhost:9000". If it is
	// empty and Getenv names none, it is AWS.
	Endpoint string
	// Region is where a bucket is first looked for. The store follows a server
	// that names another. If it is empty and Getenv names none, it is us-east-1.
	Region string

	// Credentials is called for the first request, and again when what it
	// returned is about to expire or is refused as expired. See [Static].
	Credentials func(context.Context) (Credentials, error)
	// PerCaller says that Credentials depends on [source.CallerOf]. Each caller
	// then signs in apart, and shares no cached rows. Otherwise Credentials is
	// not told who is asking.
	PerCaller bool
	// Getenv, such as os.Getenv, fills in what the fields above leave unset, from
	// the variables and files that AWS's own tools read. If it is nil, or finds no
	// credentials, and Credentials is nil, requests are not signed.
	Getenv func(name string) string
	// InstanceMetadata allows the role of an EC2 instance as the last resort.
	InstanceMetadata bool

	// Transport makes every request, those for credentials included. If it is nil,
	// the store has its own, which uses a proxy as http.DefaultTransport does.
	Transport http.RoundTripper
	// Timeout is how long a server may stay silent; 0 means 30 seconds.
	Timeout time.Duration
	// Attempts is the most times that one request is made; 0 means 4.
	Attempts int
	// Backoff is the wait before the second attempt, which then doubles; 0 means 200 ms.
	Backoff time.Duration
}

// Store reads files in S3. It is a [source.Store], and is safe for concurrent use.
type Store struct {
	shared
	config   Config
	settings func() (*settings, error)
	keys     keyring
	regions  sync.Map // of the buckets found outside the first region
}

// New returns a store, to give to prism.WithStore for the scheme s3. It reads nothing, not even the environment, until it is used.
func New(c Config) *Store {
	c.Timeout = cmp.Or(max(c.Timeout, 0), retry.DefaultTimeout)
	if c.Getenv == nil {
		c.Getenv = func(string) string { return "" }
	}
	s := &Store{config: c, settings: sync.OnceValues(c.settle)}
	s.shared = private.Hold(s.signIn)
	return s
}

// shared lets an Iceberg catalog sign its requests to other AWS services as the store does.
type shared = private.Part[func(context.Context) (keys Credentials, region string, err error)]

// signIn returns the credentials and the region that the store would sign a request with now.
func (s *Store) signIn(ctx context.Context) (keys Credentials, region string, err error) {
	set, err := s.settings()
	if err != nil {
		return keys, "", err
	}
	keys, err = s.keys.get(ctx, set.signIn, s.config.PerCaller)
	return keys, set.region, err
}

func (c Config) retries() retry.Policy { return retry.Policy{Attempts: c.Attempts, Backoff: c.Backoff} }

// settings are a Config with the environment applied.
type settings struct {
	endpoint    *url.URL
	region      string
	virtualHost bool // the bucket goes in the host's name, even off AWS
	transport   http.RoundTripper
	signIn      provider
}

func (c Config) settle() (*settings, error) {
	env, err := readEnvironment(c)
	if err != nil {
		return nil, err
	}
	s := &settings{transport: retry.Watch(env.transport, c.Timeout), signIn: c.Credentials, virtualHost: env.profile["s3.addressing_style"] == "virtual"}
	if s.signIn == nil {
		s.signIn = env.credentials
	}
	endpoint := cmp.Or(c.Endpoint, env.endpoint("s3"), "https://"+awsHost)
	s.endpoint, err = url.Parse(strings.TrimSuffix(endpoint, "/"))
	if u := s.endpoint; err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil || u.Path != "" || u.RawQuery != "" {
		return nil, diag.Errorf(diag.RenderBadOption, "", "the S3 endpoint is not a URL of just a scheme, a host and a port").
			WithHint("set AWS_ENDPOINT_URL, or the store's Endpoint, to a URL such as http://localhost:9000")
	}
	s.region = cmp.Or(env.region, s3utils.GetRegionFromURL(*s.endpoint), "us-east-1")
	return s, nil
}

// location is a parsed URL.
type location struct{ scheme, bucket, key string }

func (l location) String() string { return l.scheme + "://" + l.bucket + "/" + l.key }

func (l location) at(key string) location { return location{l.scheme, l.bucket, key} }

// prefix returns what the keys inside l start with, taking l as a folder.
func (l location) prefix() string {
	if l.key == "" || strings.HasSuffix(l.key, "/") {
		return l.key
	}
	return l.key + "/"
}

// parse accepts any scheme, since Hadoop's tools write s3a:// for the same files.
func parse(name string) (location, error) {
	scheme, rest, ok := strings.Cut(name, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	switch {
	case strings.ContainsAny(bucket, ":@"):
		// The URL is left out: a secret key may hold a slash, which hides its end.
		return location{}, diag.Errorf(diag.SourceUnreadable, "", "an s3:// URL cannot hold a port or credentials").
			WithHint("write s3://BUCKET/KEY, and set AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	case !ok || s3utils.CheckValidBucketName(bucket) != nil:
		return location{}, diag.Errorf(diag.SourceUnreadable, "", "%q does not name a bucket", redact.URL(name)).
			WithHint("write s3://BUCKET/KEY; a bucket's name has 3 to 63 letters, digits, dots and hyphens")
	}
	return location{scheme, bucket, key}, nil
}
