package iceberg

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/s3"
)

// stores returns what reads the files of a table that has just been loaded. They
// belong to that load, so credentials given to one caller never serve another.
func (c *Catalog) stores(ctx context.Context, name string, answer *loaded) (map[string]source.Store, error) {
	r, err := c.routes(ctx)
	if err != nil {
		return nil, err
	}
	byPrefix := prefixStore{}
	for prefix, settings := range answer.storage(r.settings) {
		byPrefix[prefix] = c.storeFor(settings, func(ctx context.Context) (properties, error) {
			again, err := c.fetch(ctx, name)
			if err != nil {
				return nil, err
			}
			return again.storage(r.settings)[prefix], nil
		})
	}
	stores := map[string]source.Store{}
	maps.Copy(stores, c.config.Stores)
	stores["s3"] = byPrefix
	return stores, nil
}

// storage returns the settings for the files under each prefix, of which "" is one.
func (l *loaded) storage(catalog properties) map[string]properties {
	byPrefix := map[string]properties{"": merged(catalog, l.Config)}
	for _, c := range l.Credentials {
		byPrefix[lake.Normal(c.Prefix)] = merged(catalog, l.Config, c.Config)
	}
	return byPrefix
}

func (c *Catalog) storeFor(settings properties, renew func(context.Context) (properties, error)) source.Store {
	config, first := c.config.S3, settings.credentials()
	config.Endpoint = cmp.Or(config.Endpoint, settings["s3.endpoint"])
	config.Region = cmp.Or(settings["s3.region"], settings["client.region"], config.Region)
	var used atomic.Bool
	switch {
	case first.AccessKeyID != "":
		config.PerCaller = true // so that renewing is done as the caller
		config.Credentials = func(ctx context.Context) (s3.Credentials, error) {
			if !used.Swap(true) && (first.Expires.IsZero() || time.Now().Before(first.Expires)) {
				return first, nil
			}
			settings, err := renew(ctx)
			return settings.credentials(), err
		}
	case config.Endpoint == c.config.S3.Endpoint: // the store follows a bucket to its region by itself
		return c.s3
	default:
		config.Credentials = func(ctx context.Context) (s3.Credentials, error) {
			keys, _, err := c.signIn(ctx)
			return keys, err
		}
	}
	if config.Transport == nil { // a store's own would leave idle connections behind each load
		config.Transport = c.transport()
	}
	return s3.New(config)
}

func newTransport() http.RoundTripper {
	t, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	t = t.Clone()
	t.MaxIdleConnsPerHost, t.DisableCompression = 32, true
	return t
}

func (p properties) credentials() s3.Credentials {
	keys := s3.Credentials{AccessKeyID: p["s3.access-key-id"], SecretAccessKey: p["s3.secret-access-key"], SessionToken: p["s3.session-token"]}
	if millis, err := strconv.ParseInt(p["s3.session-token-expires-at-ms"], 10, 64); err == nil {
		keys.Expires = time.UnixMilli(millis)
	}
	return keys
}

// prefixStore passes each name to the store of its longest prefix.
type prefixStore map[string]source.Store

func (s prefixStore) pick(name string) source.Store {
	longest := ""
	for prefix := range s {
		if len(prefix) > len(longest) && strings.HasPrefix(name, prefix) {
			longest = prefix
		}
	}
	return s[longest]
}

func (s prefixStore) Open(ctx context.Context, name string) (source.File, error) {
	return s.pick(name).Open(ctx, name)
}

func (s prefixStore) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	return s.pick(folder).List(ctx, folder)
}
