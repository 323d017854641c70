// Command prism draws Vega-Lite charts as SVG, PNG or PDF.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitFailed      = 1 // bad input, or a failed check
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	delayCollector()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal, or one that comes while a read is blocked, should still end the program.
	context.AfterFunc(ctx, stop)
	a := &app{interrupted: ctx.Done()}
	a.connect()
	err := a.command().ExecuteContext(ctx)
	a.closeCatalogs()
	if lost := a.printed.failure.Load(); lost != nil && !a.failed {
		a.report(nil, *lost)
	}
	a.flush()
	switch {
	case err != nil:
		_, _ = fmt.Fprintf(a.stderr, "prism: %v\nRun 'prism --help' for usage.\n", err) // there is nowhere to report a failure
		return exitUsage
	case ctx.Err() != nil && !a.stopped:
		return exitInterrupted
	case a.failed:
		return exitFailed
	}
	return 0
}

// app is one run of the program. A command returns an error only for bad usage; anything else it reports.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	printed        standardOutput
	terminal       io.Writer // standard error with nothing escaped, if that is a terminal
	interrupted    <-chan struct{}
	stopped        bool // a signal is how the command was meant to end
	reporter
	catalogFlags
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "prism",
		Short: "Draw Vega-Lite charts as SVG, PNG or PDF",
		Long:  "Prism draws Vega-Lite charts, written in JSON or YAML, straight from CSV, JSON and Parquet.",
		Example: `  prism plot sales.csv -x month -y revenue
  prism render chart.vl.json -o chart.png --scale 2
  prism data chart.vl.json --drawn
  prism explain chart.vl.json --analyze`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			return choice("--diagnostics", a.style, "text", "json")
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&a.style, "diagnostics", "text", "write errors and warnings as `text` or json, on standard error")
	root.AddCommand(a.renderCommand(), a.validateCommand(), a.schemaCommand(), a.explainCommand(), a.dataCommand())
	root.AddCommand(a.plotCommand(), a.testCommand(), a.serveCommand(), a.errorsCommand())
	root.AddCommand(a.tableCommand(), a.catalogCommand(), a.alertCommand())
	a.registerCatalogs(root.PersistentFlags())
	return root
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

// choice returns a usage error unless a flag's value is one of those allowed.
func choice(flag, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %v, not %q", flag, allowed, value)
}

// specArgs checks that a command has a spec, or several if it takes them.
func specArgs(several bool) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return errors.New(cmd.Name() + " needs a spec: a file, or - for standard input")
		case len(args) > 1 && !several:
			return fmt.Errorf("%s takes one spec, not %d", cmd.Name(), len(args))
		}
		return nil
	}
}
