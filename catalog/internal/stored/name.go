package stored

import "strings"

// IsWord reports whether a name is safe as one part of a key and of a path, in every store.
func IsWord(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return name != "" && len(name) <= 128 && strings.Trim(name, letters) == ""
}
