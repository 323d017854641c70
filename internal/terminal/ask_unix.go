//go:build unix

package terminal

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// measure returns the sizes that the system has for a terminal.
func measure(tty *os.File) Screen {
	size, err := unix.IoctlGetWinsize(int(tty.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return Screen{}
	}
	return Screen{Columns: int(size.Col), CellWidth: int(size.Xpixel / size.Col), CellHeight: int(size.Ypixel / size.Row)}
}

// inFront reports false for a job that the shell has put in the background.
func inFront(tty *os.File) bool {
	front, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	own, otherErr := unix.Getpgid(0)
	return err != nil || otherErr != nil || front == 0 || own == front
}

// ask returns what a terminal answers in time, if it can be asked at all. The questions end with askLast.
// The answers are read from the terminal itself, since standard input may be the data.
func ask(ctx context.Context, tty *os.File, questions string) (answers []byte) {
	fd := int(tty.Fd())
	if !inFront(tty) { // a job in the background would be stopped for changing the terminal's mode
		return nil
	}
	if mode, err := unix.FcntlInt(tty.Fd(), unix.F_GETFL, 0); err != nil || mode&unix.O_ACCMODE != unix.O_RDWR {
		return nil
	}
	before, err := term.MakeRaw(fd)
	if err != nil {
		return nil
	}
	defer term.Restore(fd, before) //nolint:errcheck // it fails only if the terminal is gone
	// What has been typed ahead is the shell's, and could not be put back.
	if readable(fd, 0) {
		return nil
	}
	if _, err := tty.WriteString(questions); err != nil {
		return nil
	}
	buffer := make([]byte, 256)
	for end := time.Now().Add(patience); ctx.Err() == nil && time.Now().Before(end) && numbers(answers, lastAnswer) == nil; {
		if !readable(fd, 50*time.Millisecond) {
			continue
		}
		n, err := unix.Read(fd, buffer)
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			break
		}
		answers = append(answers, buffer[:max(n, 0)]...)
	}
	return answers
}

// readable uses select, because poll does not work on the terminals of macOS.
func readable(fd int, wait time.Duration) bool {
	var set unix.FdSet
	set.Set(fd)
	n, err := unix.Select(fd+1, &set, nil, nil, new(unix.NsecToTimeval(wait.Nanoseconds())))
	return err == nil && n > 0
}
