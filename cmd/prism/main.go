// Command prism draws Vega-Lite charts as SVG, PNG or PDF.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1 // bad input, or a failed check
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	delayCollector()
	cobra.EnableCommandSorting = false // help lists commands in the order that a newcomer needs them
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := &app{interrupted: ctx.Done()}
	a.connect()
	// A second signal, or one that comes while a read is blocked, should still end the program.
	context.AfterFunc(ctx, func() {
		stop()
		a.progress.End()
	})
	cmd, err := a.command().ExecuteContextC(ctx)
	a.closeCatalogs()
	a.progress.End()
	if lost := a.printed.failure.Load(); lost != nil && a.failed == "" {
		a.report(nil, *lost)
	}
	defer a.flush()
	switch {
	case err != nil:
		a.reportUsage(cmd, err)
		return exitUsage
	case ctx.Err() != nil && !a.stopped:
		return exitInterrupted
	case a.failed != "" && a.watched:
		a.note("Run 'prism errors %s' for an example and its fix.", a.failed)
		return exitFailed
	case a.failed != "" || a.differs:
		return exitFailed
	}
	return exitOK
}

// app is one run of the program. A command returns an error only for bad usage; anything else it reports.
type app struct {
	streams
	reporter
	catalogFlags
	interrupted <-chan struct{}
	stopped     bool // a signal is how the command was meant to end
	differs     bool // a check failed, which needs no diagnostic
}

// releaseVersion is set by the linker, when make dist is given a version.
var releaseVersion string

// version returns that, or else the module's version, which go build takes from the repository; and the toolchain.
func version() string {
	module := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(releaseVersion, info.Main.Version, module)
	}
	return fmt.Sprintf("%s (%s, %s/%s)", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
