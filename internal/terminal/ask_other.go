//go:build !unix

package terminal

import (
	"context"
	"os"

	"golang.org/x/term"
)

func measure(tty *os.File) Screen {
	columns, _, _ := term.GetSize(int(tty.Fd())) // 0 stands for unknown
	return Screen{Columns: columns}
}

func inFront(*os.File) bool { return true }

// ask asks nothing, since a read of the console cannot be given up.
func ask(context.Context, *os.File, string) []byte { return nil }
