package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
)

func checkSites(hosts, origins []string) error {
	for _, host := range hosts {
		if host == "" || strings.ContainsAny(host, "/:@ ") {
			return badSetup("%q is not a name for the server", host).WithHint("give a name such as charts.example.com, with no scheme or port")
		}
	}
	for _, origin := range origins {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || !strings.EqualFold(origin, u.Scheme+"://"+u.Host) {
			return badSetup("%q is not an origin", origin).WithHint("give a scheme and a host, with no path: https://app.example.com")
		}
	}
	return nil
}

func listed(list []string, s string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, s) })
}

// checkSite keeps other sites' pages away. One that points its own name at this address fails on Host, and any other on Origin.
func (s *Server) checkSite(x *exchange) error {
	name := strings.ToLower(strings.TrimSuffix((&url.URL{Host: x.r.Host}).Hostname(), "."))
	_, notAddress := netip.ParseAddr(name)
	if notAddress != nil && name != "localhost" && !listed(s.cfg.Hostnames, name) && !listed(s.cfg.Hostnames, "*") {
		return refusal(http.StatusForbidden, diag.Errorf(diag.ServerForbidden, "", "this server does not answer to the name %q", name).
			WithHint("if that is its name, add it with --hostname, or to Config.Hostnames"))
	}
	if len(s.cfg.AllowOrigins) > 0 {
		x.Header().Add("Vary", "Origin")
	}
	origin := x.r.Header.Get("Origin")
	switch _, host, _ := strings.Cut(origin, "://"); {
	case listed(s.cfg.AllowOrigins, origin):
		x.Header().Set("Access-Control-Allow-Origin", origin)
		x.Header().Set("Access-Control-Expose-Headers", "ETag, Retry-After, "+warningsHeader)
	// A proxy may have rewritten Host, but a browser says itself when a request is from the same origin.
	case origin != "" && !strings.EqualFold(host, x.r.Host) && x.r.Header.Get("Sec-Fetch-Site") != "same-origin":
		return refusal(http.StatusForbidden, diag.Errorf(diag.ServerForbidden, "", "pages of %q may not call this server", origin).
			WithHint("allow them with --allow-origin, or in Config.AllowOrigins"))
	}
	return nil
}

// preflight answers a browser that asks whether an allowed origin may send its request, and reports whether that is what came.
func (x *exchange) preflight(method string) bool {
	h := x.Header()
	if x.r.Method != http.MethodOptions || h.Get("Access-Control-Allow-Origin") == "" {
		return false
	}
	h.Set("Access-Control-Allow-Methods", method)
	h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match")
	h.Set("Access-Control-Max-Age", "600")
	x.WriteHeader(http.StatusNoContent)
	return true
}
