package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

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

// sessionLife is how long a browser stays signed in.
const sessionLife = 30 * 24 * time.Hour

// checkToken accepts the token itself, or a session cookie that was made from it.
func (s *Server) checkToken(r *http.Request) error {
	if s.cfg.Token == "" || s.hasToken(r) || r.Header.Get("Authorization") == "" && s.hasSession(r) {
		return nil
	}
	return needsToken()
}

func needsToken() error {
	return refusal(http.StatusUnauthorized, diag.Errorf(diag.ServerSignIn, "", "the request has no token, or a wrong one").
		WithHint(`send the header "Authorization: Bearer TOKEN"`))
}

func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests are of one length, so the time taken tells nothing of the token's.
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.cfg.Token))
	return strings.EqualFold(scheme, "Bearer") && hmac.Equal(given[:], wanted[:])
}

func (s *Server) hasSession(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(cookieName(r)), func(c *http.Cookie) bool {
		until, _, _ := strings.Cut(c.Value, ".")
		end, err := strconv.ParseInt(until, 10, 64)
		return err == nil && time.Now().Unix() < end && hmac.Equal([]byte(c.Value), []byte(s.session(end)))
	})
}

// session returns a cookie's value, which proves that its holder knew the token without giving it away.
func (s *Server) session(end int64) string {
	mac := hmac.New(sha256.New, []byte(s.cfg.Token))
	mac.Write(strconv.AppendInt([]byte("session until "), end, 10))
	return fmt.Sprintf("%d.%x", end, mac.Sum(nil))
}

// cookieName has the port in it, since a browser keeps one set of cookies for all the ports of a host.
func cookieName(r *http.Request) string { return "prism_session" + (&url.URL{Host: r.Host}).Port() }

// startSession swaps the token for a cookie, since links, images and event streams cannot send a header.
func (s *Server) startSession(x *exchange) error {
	if s.cfg.Token == "" {
		return nowhere(x)
	}
	if !s.hasToken(x.r) { // or a cookie could renew itself for ever
		return needsToken()
	}
	// With no path, it is sent to the folder that this route is in, wherever that is mounted.
	http.SetCookie(x, &http.Cookie{
		Name: cookieName(x.r), Value: s.session(time.Now().Add(sessionLife).Unix()), MaxAge: int(sessionLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: x.r.TLS != nil || strings.HasPrefix(x.r.Header.Get("Origin"), "https://"),
	})
	x.WriteHeader(http.StatusNoContent)
	return nil
}
