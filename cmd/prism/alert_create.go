package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/diag"
)

type alertFlags struct {
	alert.Alert
	dir, chart      string
	headers, params []string
}

func (a *app) createAlertCommand() *cobra.Command {
	f := &alertFlags{}
	cmd := &cobra.Command{
		Use:   "create NAME SPEC --every DURATION",
		Short: "Store an alert",
		Long: `Create copies a spec into the catalog. The alert fires whenever rows are left after the spec's top-level transforms,
and sends them to a webhook, a table, or both. prism serve runs it, and so does prism alert run.

Other users of this machine can see a command's arguments, so give a secret URL or header as @FILE.`,
		Example: `  prism alert create low-stock charts/low.vl.yaml --every 5m --webhook @hook.txt --webhook-header @headers.txt
  prism alert create errors errors.vl.yaml --every 1m --param limit=100 --table error_log`,
		PreRunE: func(*cobra.Command, []string) error { return f.settle() },
	}
	flags := cmd.Flags()
	aDuration.define(flags, &f.Every, "every", "", "run once in each `DURATION`, such as 30s, 5m or 24h")
	flags.StringVar(&f.Webhook.URL, "webhook", "", "post the rows and the chart to this `URL`, or to the one in @FILE")
	flags.StringArrayVar(&f.headers, "webhook-header", nil, "send the webhook this header, as `'NAME: VALUE'`, or each line of @FILE (repeatable)")
	oneOf(pictureFormats()...).define(flags, &f.chart, "chart", "", "send the webhook the chart in this `FORMAT`: svg, png or pdf (default png)")
	flags.StringVar(&f.Table, "table", "", "append the rows to this `TABLE`")
	flags.StringArrayVar(&f.params, "param", nil, paramUsage)
	flags.StringVar(&f.dir, "dir", "", "place the spec in this `DIR`, the folder around it that will be served, if servers have it at another path")
	return a.asOwner(cmd, limited, withAlerts(func(m *manager, alerts *alert.Manager) (err error) {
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
	if f.Webhook.URL == "" && f.Table == "" {
		return errors.New("alert create needs --webhook, --table, or both")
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
	name, ok := pathInside(cmp.Or(dir, filepath.Dir(spec)), spec)
	if !ok {
		return "", diag.Errorf(diag.RenderBadOption, "", "%q is not inside %q", spec, dir).WithHint("give --dir the folder that prism serve is given")
	}
	return name, nil
}
