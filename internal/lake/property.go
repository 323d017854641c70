package lake

import "strings"

// Shown returns a table's property as it may be printed. Those that configure a file system may hold a credential.
func Shown(name, value string) string {
	name = strings.NewReplacer("-", "", ".", "", "_", "").Replace(strings.ToLower(name))
	for _, word := range [...]string{"secret", "password", "token", "accesskey", "accountkey", "ssekey", "connectionstring", "credential"} {
		if strings.Contains(name, word) {
			return "(hidden)"
		}
	}
	return value
}
