package server_test

import (
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
)

var oneChart = files{"a.vl.yaml": filtered, "fruit.csv": fruitCSV}

func TestTokenIsRequired(t *testing.T) {
	s := serve(t, server.Config{Token: "open-sesame", AllowPost: true}, oneChart)
	s.get("/charts/a.svg", "Authorization", "Bearer open-sesame").is(200, "pear")
	for _, given := range []string{"", "Bearer", "Bearer open", "Bearer open-sesame2", "Basic open-sesame", "open-sesame"} {
		for _, path := range []string{"/charts/a.svg", "/charts/none.svg", "/charts", "/events", "/metrics", "/charts/a.svg?token=open-sesame"} {
			s.get(path, "Authorization", given).fails(401, diag.ServerSignIn).has("WWW-Authenticate", "Bearer").lacks("sesame")
		}
		s.post("/render", fruit, "Authorization", given).fails(401, diag.ServerSignIn)
		s.post("/session", "", "Authorization", given).fails(401, diag.ServerSignIn)
	}
	s.get("/healthz").is(200)
	s.get("/").is(200, "Sign in").lacks("sesame")

	set := s.post("/session", "", "Authorization", "Bearer open-sesame").is(204).has("Set-Cookie", "HttpOnly; SameSite=Strict").header.Get("Set-Cookie")
	cookie, _, _ := strings.Cut(set, ";")
	if strings.Contains(cookie, "sesame") {
		t.Errorf("the cookie %s gives the token away", cookie)
	}
	s.get("/charts/a.svg", "Cookie", cookie).is(200)
	s.get("/charts/a.svg", "Cookie", strings.Replace(cookie, "=", "=9", 1)).fails(401, diag.ServerSignIn)
	s.post("/session", "", "Cookie", cookie).fails(401, diag.ServerSignIn)
}

func TestOtherSitesAreKeptAway(t *testing.T) {
	s := serve(t, server.Config{Hostnames: []string{"charts.test"}, AllowOrigins: []string{"https://app.test"}, AllowPost: true}, oneChart)
	for _, name := range []string{"localhost:7070", "[::1]:7070", "charts.test", "Charts.Test.:443"} {
		s.get("/charts/a.svg", "Host", name).is(200)
	}
	for _, name := range []string{"other.test", "localhost.other.test", "127.0.0.1.other.test", "charts.test.other.test"} {
		s.get("/charts/a.svg", "Host", name).fails(403, diag.ServerForbidden)
		s.get("/", "Host", name).fails(403, diag.ServerForbidden)
	}
	for _, origin := range []string{"https://other.test", "http://app.test", "null"} {
		s.post("/render", fruit, "Origin", origin).fails(403, diag.ServerForbidden)
		s.do(http.MethodOptions, "/render", nil, "Origin", origin).fails(403, diag.ServerForbidden)
	}
	s.post("/render", fruit, "Origin", s.URL).is(200)
	s.get("/charts/a.svg", "Origin", "https://app.test").is(200).has("Access-Control-Allow-Origin", "https://app.test").has("Vary", "Origin")
	s.do(http.MethodOptions, "/render", nil, "Origin", "https://app.test").is(204).has("Access-Control-Allow-Headers", "Authorization")
}

func TestPostingIsOffUnlessAskedFor(t *testing.T) {
	serve(t, server.Config{}, oneChart).post("/render", fruit).fails(403, diag.ServerForbidden).is(403, "--allow-post")
}

func TestOversizedBodyIsRefused(t *testing.T) {
	s := serve(t, server.Config{AllowPost: true, Limits: limits.Limits{Spec: 1000}}, oneChart)
	fits := fruit + strings.Repeat("\n", 1000-len(fruit))
	s.post("/render", fits).is(200, "pear")
	s.post("/render", fits+"\n").fails(413, diag.LimitExceeded)
	ofUnknownLength := io.MultiReader(strings.NewReader(fits + "\n"))
	s.do(http.MethodPost, "/render", ofUnknownLength).fails(413, diag.LimitExceeded)
}

func TestMarkupInAParameterStaysText(t *testing.T) {
	s := serve(t, server.Config{}, files{"a.vl.yaml": `
params: [{name: say, value: "", bind: {input: text}}, {name: secret, value: classified}]
data: {values: [{}]}
transform: [{calculate: say, as: said}]
title: {text: {expr: say}}
mark: {type: text, font: {expr: say}, fill: {expr: say}}
encoding: {text: {field: said}, tooltip: {field: said}, href: {field: said}}`})
	for _, text := range []string{`<script>f()</script>`, `"><g onload="f()">`, `' onload='f()`, `]]><!--&amp;`, `javascript:f()`, `' + secret + '`, `secret`} {
		for _, hover := range []string{"true", "false"} {
			r := s.get("/charts/a.svg?hover="+hover+"&p.say="+url.QueryEscape(text)).is(200).lacks("classified").
				has("Content-Security-Policy", "default-src 'none'").has("X-Content-Type-Options", "nosniff")
			if !showsAsText(t, r.body, text) {
				t.Errorf("%s is not shown as it was given:\n%s", text, r.body)
			}
		}
		s.get("/charts/a.svg?theme="+url.QueryEscape(text)).fails(400, diag.RenderBadOption).lacks("<")
	}
}

// showsAsText also fails the test if anything in the SVG could run.
func showsAsText(t *testing.T, svg, text string) (shown bool) {
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return shown
		}
		must(t, err)
		switch token := token.(type) {
		case xml.CharData:
			shown = shown || string(token) == text
		case xml.StartElement:
			for _, a := range append(token.Attr, xml.Attr{}) {
				if token.Name.Local == "script" || strings.HasPrefix(a.Name.Local, "on") || a.Name.Local == "href" && strings.HasPrefix(a.Value, "javascript:") {
					t.Errorf("%s made %v", text, token)
				}
			}
		}
	}
}
