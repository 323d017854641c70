package server

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed assets
var assets embed.FS

var assetTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": contentTypes["svg"],
}

// documentPolicy is for a chart that is opened by itself. It can run nothing and fetch nothing.
const documentPolicy = "default-src 'none'; img-src data:; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'none'"

// pagePolicy allows the page its own files, and the one inline style that a chart can have.
var pagePolicy = sync.OnceValue(func() string {
	policy := "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src-attr 'unsafe-hashes'"
	const blends = "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity"
	for blend := range strings.FieldsSeq(blends) {
		sum := sha256.Sum256([]byte("mix-blend-mode:" + blend))
		policy += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return policy
})

func (s *Server) page(x *exchange) error {
	// With a token, the page may have to sign in before the hook can know who is asking.
	if s.cfg.Token == "" {
		if _, err := s.grant(x.r, ""); err != nil {
			return err
		}
	}
	x.Header().Set("Content-Security-Policy", pagePolicy())
	return x.sendAsset("index.html")
}

func (s *Server) asset(x *exchange) error { return x.sendAsset(x.r.PathValue("file")) }

func (x *exchange) sendAsset(name string) error {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		return nowhere(x)
	}
	sum := sha256.Sum256(content)
	etag := `"` + base64.RawURLEncoding.EncodeToString(sum[:12]) + `"`
	x.Header().Set("ETag", etag)
	x.Header().Set("Cache-Control", "no-cache")
	if x.hasETag(etag) {
		x.WriteHeader(http.StatusNotModified)
		return nil
	}
	x.Header().Set("Content-Type", assetTypes[path.Ext(name)])
	_, _ = x.Write(content) // if the client has gone, there is nobody to tell
	return nil
}
