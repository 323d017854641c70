package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/server"
)

// alertsOf returns the default catalog's alerts, which read through a server's engine and so no more than its charts can.
func (s *session) alertsOf(charts *server.Server, f *serveFlags, cfg server.Config) (*alert.Manager, error) {
	places, err := s.places(f.offline, s.limits)
	if err != nil {
		return nil, err
	}
	opened, err := s.openCatalog(places[""])
	if err != nil {
		return nil, err
	}
	native, ok := opened.(*catalog.Catalog)
	if !ok {
		return nil, badPlace("alerts are kept only in Prism's own catalog, and %s is another kind", redact.URL(places[""].where))
	}
	return alert.New(alert.Config{
		Catalog: native, Engine: charts.Engine(), Dir: cfg.Dir, Options: cfg.Options, SignIn: f.signIn(),
		Transport: http.DefaultTransport, Offline: f.offline, Timeout: f.Timeout, Logger: cfg.Logger,
	}), nil
}

// serveAlerts runs alerts beside a server. The function that it returns stops them, and waits until they have handed back their ticks.
func (s *session) serveAlerts(ctx context.Context, charts *server.Server, f *serveFlags, cfg server.Config) (stop func()) {
	if f.noAlerts {
		return func() {}
	}
	alerts, err := s.alertsOf(charts, f, cfg)
	if err != nil {
		cfg.Logger.Debug("no alerts are run", "reason", err.Error())
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		alerts.Serve(ctx)
	}()
	return func() { cancel(); <-done }
}

// noFolder stands in for the folder that alert run was not given. Reading the working folder instead could send out whatever is in it.
type noFolder struct{}

func (noFolder) Open(name string) (fs.File, error) {
	return nil, diag.Errorf(diag.SourceDenied, "", "%q cannot be read, because the alert has no folder to read from", name).
		WithHint("give --dir the folder that prism serve is given").WithCause(fs.ErrPermission)
}

func (a *app) runAlertsCommand() *cobra.Command {
	f := &serveFlags{}
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run alerts now, or those that are due",
		Long: `Run makes one attempt at each alert that is named, even if it is disabled or not due. With no name it runs those that are due,
which suits cron. Specs read what they could under prism serve: the catalog's tables, the folder of --dir, and the hosts allowed.`,
		Example: `  prism alert run low-stock --dir charts --dry-run | jq .rows
  prism alert run --dir charts`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if dryRun && len(names) == 0 {
				return errors.New("--dry-run needs the name of an alert")
			}
			f.Token = strings.TrimSpace(os.Getenv(tokenVariable))
			return a.runAlerts(cmd.Context(), f, names, dryRun)
		},
	}
	cmd.Flags().StringVar(&f.Dir, "dir", "", "let specs read the files in this `folder` (default: none)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print what the webhook would get, and send and change nothing")
	served := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.registerServer(served)
	for name := range strings.FieldsSeq("allow-host timeout theme config timezone locale font limit seed threads strict offline") {
		cmd.Flags().AddFlag(served.Lookup(name))
	}
	return cmd
}

func (a *app) runAlerts(ctx context.Context, f *serveFlags, names []string, dryRun bool) error {
	if _, err := f.settle(); err != nil {
		return err
	}
	s, err := a.session(&f.chartFlags)
	if s == nil {
		return err
	}
	cfg, err := s.serverConfig(f)
	if err != nil {
		return err
	} else if f.Dir == "" {
		cfg.FS = noFolder{}
	}
	charts, err := server.New(cfg)
	if !a.report(nil, err) {
		return nil
	}
	defer charts.Close() //nolint:errcheck // its folder was only read
	alerts, err := s.alertsOf(charts, f, cfg)
	if !a.report(nil, err) {
		return nil
	}
	if len(names) == 0 {
		outcomes, err := alerts.RunDue(ctx)
		a.report(nil, err)
		for _, o := range outcomes {
			a.reportOutcome(o)
		}
	}
	for _, name := range names {
		if !dryRun {
			a.reportOutcome(alerts.Run(ctx, name))
		} else if message, warnings, err := alerts.Preview(ctx, name); a.report(warnings, err) {
			_, err = fmt.Fprintf(a.stdout, "%s\n", message)
			a.report(nil, err)
		}
	}
	return nil
}

func (a *app) reportOutcome(o alert.Outcome) {
	if t := o.Tick; t.ID != "" {
		text := tickText(t)
		if t.Skipped > 0 {
			text = "skipped " + counted(int(t.Skipped), "tick") + ", then " + text
		}
		_, _ = fmt.Fprintf(a.stdout, "%s: %s (tick %s)\n", t.Alert, text, t.ID) // failing to say so must not read as failing to do it
	}
	a.report(o.Warnings, o.Err)
}
