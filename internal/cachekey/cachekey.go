// Package cachekey spells who is asking, and how a file is read, as text for a cache's key.
package cachekey

import (
	"crypto/sha256"
	"fmt"

	"github.com/prism/prism/source"
)

// Caller returns what stands for a caller. It holds no secret.
func Caller(c source.Caller) string {
	if c.User == "" && c.Token != "" {
		return fmt.Sprintf("token %x", sha256.Sum256([]byte(c.Token)))
	}
	return "user " + c.User
}

// Settings returns text that differs whenever two settings do: the version that they give to one fixed file.
func Settings(s source.Settings) string {
	return source.Options{Settings: s}.Info(source.FileInfo{Version: "any"}).Version
}
