//go:build integration

package trino

import (
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"
)

// dieWithParent keeps a test that panics or times out from leaving the server running.
func dieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// forgetPeak resets this process's peak memory, which a child would start with as its own.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it the figure is only too high
}

func peakBytes(p *os.ProcessState) int64 { return p.SysUsage().(*syscall.Rusage).Maxrss << 10 }
