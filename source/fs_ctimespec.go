//go:build darwin || freebsd || netbsd

package source

import (
	"fmt"
	"syscall"
)

func changeTime(s *syscall.Stat_t) string {
	return fmt.Sprintf("%d.%09d", s.Ctimespec.Sec, s.Ctimespec.Nsec)
}
