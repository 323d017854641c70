package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog/alert"
)

func (a *app) alertCommand() *cobra.Command {
	return group("alert", "Run specs on a schedule, and report their rows", a.createAlertCommand(), a.listAlertsCommand(),
		a.changeAlertCommand("enable", "enabled", "Let a disabled alert run again", func(m *manager, alerts *alert.Manager) error { return alerts.Enable(m.ctx, m.args[0]) }),
		a.changeAlertCommand("disable", "disabled", "Stop an alert, and keep it", func(m *manager, alerts *alert.Manager) error { return alerts.Disable(m.ctx, m.args[0]) }),
		a.changeAlertCommand("drop", "dropped", "Remove an alert", func(m *manager, alerts *alert.Manager) error { return alerts.Drop(m.ctx, m.args[0]) }),
		a.runAlertsCommand())
}

// withAlerts gives a command the catalog's alerts.
func withAlerts(run func(*manager, *alert.Manager) error) func(*manager) error {
	return func(m *manager) error {
		// A server runs only these, since a spec's tables are looked for in the catalog that has no name.
		if named, _ := byName("--catalog", m.catalogs, ""); len(named) > 1 {
			return badPlace("alerts are kept in the catalog that has no name").WithHint("write --catalog WHERE, with no NAME=")
		}
		return run(m, alert.New(alert.Config{Catalog: m.native}))
	}
}

// interval writes 5m for 5m0s.
func interval(d time.Duration) string {
	text := d.String()
	if d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

func (a *app) changeAlertCommand(verb, done, short string, change func(*manager, *alert.Manager) error) *cobra.Command {
	return a.manage(&cobra.Command{Use: verb + " ALERT", Short: short}, commits, withAlerts(func(m *manager, alerts *alert.Manager) error {
		return m.sayIf(change(m, alerts), "%s the alert %s", done, m.args[0])
	}))
}

func (a *app) listAlertsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "Show the alerts, and how each last ran"}
	return a.manage(cmd, printsJSON, withAlerts(func(m *manager, alerts *alert.Manager) error {
		list, err := alerts.List(m.ctx)
		if err != nil {
			return err
		}
		return m.print(list, func(line func(...any)) {
			if len(list) > 0 {
				line("alert", "every", "webhook", "table", "creator", "next", "last")
			}
			for _, s := range list {
				if s.Broken != "" {
					line(s.Name, "-", "-", "-", "-", "never", s.Broken)
					continue
				}
				next, last := "disabled", "-"
				if !s.Next.IsZero() {
					next = s.Next.Format(time.RFC3339)
				}
				if s.Last != nil {
					if last = s.Last.Time.Format(time.RFC3339) + " " + tickText(*s.Last); s.Last.Problem != "" {
						last += ": " + s.Last.Problem
					}
				}
				if s.Skipped > 0 {
					last += " (" + counted(int(s.Skipped), "tick") + " skipped so far)"
				}
				line(s.Name, interval(time.Duration(s.Seconds)*time.Second), cmp.Or(s.Webhook, "-"), cmp.Or(s.Table, "-"), cmp.Or(s.CreatedBy, "-"), next, last)
			}
		})
	}))
}

func tickText(t alert.Tick) string {
	switch t.State {
	case alert.Fired:
		return "fired with " + counted(t.Rows, "row")
	case alert.Retrying, alert.Failed:
		return fmt.Sprintf("%s after %s", t.State, counted(t.Attempts, "attempt"))
	default:
		return string(t.State)
	}
}
