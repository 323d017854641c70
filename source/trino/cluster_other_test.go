//go:build integration && !linux

package trino

import (
	"os"
	"os/exec"
)

func dieWithParent(*exec.Cmd) {}

func forgetPeak() {}

// peakBytes is measured only on Linux.
func peakBytes(*os.ProcessState) int64 { return 0 }
