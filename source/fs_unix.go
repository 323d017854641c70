//go:build unix

package source

import (
	"fmt"
	"io/fs"
	"syscall"
)

// fileID tells a file from another that was moved or copied into its place with the same size and time.
// Unlike that time, the time of an inode's last change cannot be set back.
func fileID(stat fs.FileInfo) string {
	if s, ok := stat.Sys().(*syscall.Stat_t); ok {
		return fmt.Sprintf("%d:%d:%s", s.Dev, s.Ino, changeTime(s))
	}
	return ""
}
