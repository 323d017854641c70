//go:build !unix

package source

import "io/fs"

// fileID is empty where the system does not number files.
func fileID(fs.FileInfo) string { return "" }
