package server

import (
	"cmp"
	"context"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/web"
)

// allowList says which URLs specs may read.
type allowList struct {
	hosts   []*url.URL // with no scheme for both http and https
	private []*url.URL
}

func parseAllowList(hosts, private []string) (allowList, error) {
	var list allowList
	for _, host := range hosts {
		text := strings.ToLower(strings.TrimSuffix(host, "/"))
		if !strings.Contains(text, "://") {
			text = "//" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || !strings.HasSuffix(text, "//"+u.Host) || strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
			return list, badSetup("%q is not a host that can be allowed", redact.URL(host)).
				WithHint("give data.example.com, data.example.com:8443, *.example.com or s3://BUCKET, with no path")
		}
		list.hosts = append(list.hosts, u)
	}
	for _, place := range private {
		if strings.Contains(place, "://") {
			list.private = append(list.private, split(place))
		}
	}
	return list, nil
}

// split takes a URL apart as an object store does, where ?, # and % are characters like any other.
func split(location string) *url.URL {
	scheme, rest, _ := strings.Cut(location, "://")
	host, key, _ := strings.Cut(rest, "/")
	return &url.URL{Scheme: strings.ToLower(scheme), Host: host, Path: "/" + key}
}

func isWeb(scheme string) bool { return scheme == "http" || scheme == "https" }

// sameScheme takes Hadoop's names for S3 as that.
func sameScheme(a, b string) bool {
	return a == b || strings.HasPrefix(a, "s3") && strings.HasPrefix(b, "s3")
}

func (l allowList) check(u *url.URL) error {
	name, usual := strings.ToLower(u.Hostname()), map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if !slices.ContainsFunc(l.hosts, func(host *url.URL) bool {
		domain, wild := strings.CutPrefix(host.Hostname(), "*")
		return (sameScheme(host.Scheme, u.Scheme) || host.Scheme == "" && isWeb(u.Scheme)) &&
			(name == domain || wild && strings.HasSuffix(name, domain)) && cmp.Or(u.Port(), usual) == cmp.Or(host.Port(), usual)
	}) {
		return diag.Errorf(diag.SourceDenied, "", "%q is not among the hosts that this server may read", u.Scheme+"://"+u.Host).
			WithHint("add it with --allow-host, or to Config.AllowHosts").WithCause(fs.ErrPermission)
	}
	// A store that puts the bucket in its requests' paths could be led to another by "..".
	if !isWeb(u.Scheme) && (strings.Contains(u.Path+"/", "/../") || strings.Contains(u.Path+"/", "/./") || strings.Contains(u.Path, "//")) {
		return diag.Errorf(diag.SourceDenied, "", `%q cannot be read, because a step of its path is empty, "." or ".."`, u.Path).WithCause(fs.ErrPermission)
	}
	if l.isPrivate(u) {
		return diag.Errorf(diag.SourceDenied, "", "%q cannot be read, because it is among a catalog's own files", u.Path).WithCause(fs.ErrPermission)
	}
	return nil
}

func (l allowList) isPrivate(u *url.URL) bool {
	return slices.ContainsFunc(l.private, func(p *url.URL) bool {
		return sameScheme(p.Scheme, u.Scheme) && strings.EqualFold(p.Host, u.Host) && strings.HasPrefix(u.Path+"/", strings.TrimSuffix(p.Path, "/")+"/")
	})
}

// stores returns a store for each scheme, which reads only what is on the list, and a function that closes their idle connections.
func (l allowList) stores(others map[string]source.Store, maxDownload int64) (map[string]source.Store, func()) {
	stores := map[string]source.Store{}
	for scheme, store := range others {
		stores[strings.ToLower(scheme)] = &listedStore{store, l}
	}
	// It has no proxy, which would come from the environment.
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext, ForceAttemptHTTP2: true,
		TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute, MaxIdleConns: 64, MaxIdleConnsPerHost: 16,
	}
	stores["http"] = web.New(web.Config{Transport: listedTransport{transport, l}, MaxDownload: maxDownload})
	stores["https"] = stores["http"]
	return stores, transport.CloseIdleConnections
}

// listedTransport checks each request as it is about to be sent, so the list holds for every redirect too.
type listedTransport struct {
	next http.RoundTripper
	list allowList
}

func (t listedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.list.check(r.URL); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(r)
}

type listedStore struct {
	store source.Store
	list  allowList
}

func (s *listedStore) Open(ctx context.Context, name string) (source.File, error) {
	if err := s.list.check(split(name)); err != nil {
		return nil, err
	}
	return s.store.Open(ctx, name)
}

func (s *listedStore) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	if err := s.list.check(split(folder)); err != nil {
		return nil, err
	}
	files, err := s.store.List(ctx, folder)
	return slices.DeleteFunc(slices.Clone(files), func(f source.FileInfo) bool { return s.list.isPrivate(split(f.Name)) }), err
}
