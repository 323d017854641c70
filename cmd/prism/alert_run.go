package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/internal/redact"
)

// alerts returns the default catalog's alerts, which read through a server's engine and so no more than its charts can.
func (s *served) alerts() (*alert.Manager, error) {
	places, err := s.places(s.limits)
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
		Catalog: native, Engine: s.server.Engine(), Dir: s.cfg.Dir, Options: s.cfg.Options, SignIn: s.cfg.Token != "",
		Transport: http.DefaultTransport, Offline: s.offline, Timeout: s.cfg.Timeout, Logger: s.cfg.Logger,
	}), nil
}

// serveAlerts runs alerts beside a server. The function that it returns stops them, and waits until they have handed back their ticks.
func (s *served) serveAlerts(ctx context.Context) (stop func()) {
	alerts, err := s.alerts()
	if err != nil {
		s.cfg.Logger.Debug("no alerts are run", "reason", err.Error())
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

func (a *app) runAlertsCommand() *cobra.Command {
	f := &serveFlags{}
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run [ALERT...]",
		Short: "Run alerts now, or those that are due",
		Long: `Run makes one attempt at each alert that is named, even if it is disabled or not due. With no name it runs those that are due,
which suits cron. Specs read what they could under prism serve: the catalog's tables, the folder of --dir, and the hosts allowed.`,
		Example: `  prism alert run low-stock --dir charts --dry-run | jq .rows
  prism alert run --dir charts`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if dryRun && len(names) == 0 {
				return errors.New("--dry-run needs the name of an alert")
			}
			return a.withServer(f, func(s *served) { s.runAlerts(cmd.Context(), names, dryRun) })
		},
	}
	cmd.Flags().StringVar(&f.Dir, "dir", "", "let specs read the files in this `DIR` (default none)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print what the webhook would get, and send and change nothing")
	f.registerShared(cmd.Flags())
	a.registerCatalogs(cmd.Flags())
	return cmd
}

func (s *served) runAlerts(ctx context.Context, names []string, dryRun bool) {
	alerts, err := s.alerts()
	if !s.report(nil, err) {
		return
	}
	if len(names) == 0 {
		outcomes, err := alerts.RunDue(ctx)
		s.report(nil, err)
		for _, o := range outcomes {
			s.reportOutcome(o)
		}
	}
	for _, name := range names {
		if !dryRun {
			s.reportOutcome(alerts.Run(ctx, name))
		} else if message, warnings, err := alerts.Preview(ctx, name); s.report(warnings, err) {
			_, err = fmt.Fprintf(s.stdout, "%s\n", message)
			s.report(nil, err)
		}
	}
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
