//go:build unix

package source

import (
	"fmt"
	"io/fs"
	"syscall"
)

// fileID tells a file from another that was moved into its place with the same size and time.
func fileID(stat fs.FileInfo) string {
	if s, ok := stat.Sys().(*syscall.Stat_t); ok {
		return fmt.Sprintf("%d:%d", s.Dev, s.Ino)
	}
	return ""
}
