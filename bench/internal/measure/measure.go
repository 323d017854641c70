// Package measure runs a program and says what it cost.
package measure

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Run is the outcome of one run.
type Run struct {
	Status    int
	Stderr    string
	Wall, CPU time.Duration
	PeakMB    float64
}

// Command runs a program and discards its output. GNU time reports the peak memory,
// since the kernel's figure for a child of ours would start from our own.
func Command(args ...string) (Run, error) {
	const mark = "\npeak="
	var stderr strings.Builder
	cmd := exec.Command("time", append([]string{"-q", "-f", mark + "%M"}, args...)...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return Run{}, err
	}
	run := Run{Status: cmd.ProcessState.ExitCode(), Wall: time.Since(start), CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	text, peak, _ := strings.Cut(stderr.String(), mark)
	kib, err := strconv.ParseFloat(strings.TrimSpace(peak), 64)
	if err != nil {
		return Run{}, fmt.Errorf("time did not report the peak memory: %s", text)
	}
	run.Stderr, run.PeakMB = text, kib*1024/1e6
	return run, nil
}
