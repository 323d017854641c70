package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/diag"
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

type alertFlags struct {
	alert.Alert
	dir, chart      string
	headers, params []string
}

func (a *app) createAlertCommand() *cobra.Command {
	f := &alertFlags{}
	cmd := &cobra.Command{
		Use:   "create NAME SPEC --every TIME",
		Short: "Store an alert",
		Long: `Create copies a spec into the catalog. The alert fires whenever rows are left after the spec's top-level transforms,
and sends them to a webhook, a table, or both. prism serve runs it, and so does prism alert run.

Other users of this machine can see a command's arguments, so give a secret URL or header as @FILE.`,
		Example: `  prism alert create low-stock charts/low.vl.yaml --every 5m --webhook @hook.txt --webhook-header @headers.txt
  prism alert create errors errors.vl.yaml --every 1m --param limit=100 --table error_log`,
		Args: cobra.MatchAll(cobra.ExactArgs(2), func(*cobra.Command, []string) error { return f.settle() }),
	}
	flags := cmd.Flags()
	flags.DurationVar(&f.Every, "every", 0, "run at this `interval`, such as 30s, 5m or 24h")
	flags.StringVar(&f.Webhook.URL, "webhook", "", "post the rows and the chart to this `URL`, or to the one in @FILE")
	flags.StringArrayVar(&f.headers, "webhook-header", nil, "send the webhook this header, as `'NAME: VALUE'`, or each line of @FILE (repeatable)")
	flags.StringVar(&f.chart, "chart", "", "send the webhook the chart in this `format`: png, svg or pdf (default: png)")
	flags.StringVar(&f.Table, "table", "", "append the rows to the table of this `name`")
	flags.StringArrayVar(&f.params, "param", nil, "set a parameter of the spec, as `NAME=VALUE` (repeatable)")
	flags.StringVar(&f.dir, "dir", "", "the `folder` around the spec that will be served, if servers have it at another path")
	return a.asOwner(cmd, withAlerts(func(m *manager, alerts *alert.Manager) (err error) {
		f.Name = m.args[0]
		if err := f.readSecrets(); err != nil {
			return err
		}
		if f.SpecName, f.Spec, err = (&session{app: a, limits: m.place.limits}).read(m.args[1]); err != nil {
			return err
		}
		if m.args[1] != "-" {
			if f.SpecName, err = nameInside(f.dir, m.args[1]); err != nil {
				return err
			}
			if f.dir == "" {
				if f.SpecFolder, err = filepath.Abs(filepath.Dir(m.args[1])); err != nil {
					return err
				}
			}
		}
		warnings, err := alerts.Create(m.ctx, f.Alert)
		if m.report(warnings, nil); err == nil {
			m.say("created the alert %s; prism serve runs it every %s", f.Name, interval(f.Every))
		}
		return err
	}))
}

// settle returns errors of usage. None quotes a header.
func (f *alertFlags) settle() error {
	switch {
	case f.Every == 0:
		return errors.New("create needs --every, such as --every 5m")
	case f.Webhook.URL == "" && f.Table == "":
		return errors.New("create needs --webhook, --table, or both")
	}
	f.Chart, f.Params = prism.Format(f.chart), map[string]string{}
	return eachPair("--param", f.params, func(name, value string) error { f.Params[name] = value; return nil })
}

// readSecrets fills in the webhook.
func (f *alertFlags) readSecrets() (err error) {
	if f.Webhook.URL, err = fromFile("--webhook", f.Webhook.URL); err != nil {
		return err
	}
	f.Webhook.Headers = map[string]string{}
	for _, given := range f.headers {
		text, err := fromFile("--webhook-header", given)
		if err != nil {
			return err
		}
		lines := []string{text}
		if text != given {
			lines = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
		}
		for _, line := range lines {
			name, value, _ := strings.Cut(line, ":")
			if name, value = strings.TrimSpace(name), strings.TrimSpace(value); value == "" || f.Webhook.Headers[name] != "" {
				return diag.Errorf(diag.AlertInvalid, "", "a header of the webhook has no value, or is given twice").WithHint("write each as --webhook-header 'NAME: VALUE', in quotes")
			}
			f.Webhook.Headers[name] = value
		}
	}
	return nil
}

// fromFile returns a flag's value, or for @FILE the text of that file. Its error leaves out the name, in case that is the secret itself.
func fromFile(flag, value string) (string, error) {
	path, ok := strings.CutPrefix(value, "@")
	if !ok {
		return value, nil
	}
	data, err := os.ReadFile(path)
	text := strings.TrimSpace(string(data))
	if err != nil {
		return "", diag.Errorf(diag.RenderBadOption, "", "the file that %s names cannot be read: %v", flag, cause(err))
	} else if text == "" {
		return "", diag.Errorf(diag.RenderBadOption, "", "the file that %s names is empty", flag)
	}
	return text, nil
}

// nameInside returns the name that a spec has for a server of a folder.
func nameInside(dir, spec string) (string, error) {
	folder, _ := filepath.Abs(cmp.Or(dir, filepath.Dir(spec)))
	file, _ := filepath.Abs(spec)
	name, err := filepath.Rel(folder, file)
	if err != nil || !filepath.IsLocal(name) {
		return "", diag.Errorf(diag.RenderBadOption, "", "%q is not inside %q", spec, dir).WithHint("give --dir the folder that prism serve is given")
	}
	return filepath.ToSlash(name), nil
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
	return a.manage(&cobra.Command{Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1)}, commits, withAlerts(func(m *manager, alerts *alert.Manager) error {
		err := change(m, alerts)
		if err == nil {
			m.say("%s the alert %s", done, m.args[0])
		}
		return err
	}))
}

func (a *app) listAlertsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "Show the alerts, and how each last ran", Args: cobra.NoArgs}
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
