package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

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
