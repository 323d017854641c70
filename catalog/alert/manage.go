package alert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/spec"
)

// maxDefinition leaves room for a tick within what every store accepts.
const maxDefinition = kv.SafeSize - 4<<10

const nameHint = "use 1 to 128 ASCII letters, digits, _ and -"

func invalid(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.AlertInvalid, "", format, args...)
}

func (a Alert) check() error {
	switch {
	case !stored.IsWord(a.Name):
		return invalid("an alert cannot be named %q", redact.URL(a.Name)).WithHint(nameHint)
	case a.Every < time.Second || a.Every%time.Second != 0:
		return invalid("an alert cannot run every %v", a.Every).WithHint("give a whole number of seconds, such as 30s, 5m or 24h")
	case a.Webhook.URL == "" && a.Table == "":
		return invalid("the alert %q has nowhere to send its rows", a.Name).WithHint("give it a webhook, a table, or both")
	case a.Webhook.URL == "" && (len(a.Webhook.Headers) > 0 || a.Chart != ""):
		return invalid("the alert %q has headers or a chart format, but no webhook to send them to", a.Name)
	case a.Table != "" && !stored.IsWord(a.Table):
		return invalid("a table cannot be named %q", redact.URL(a.Table)).WithHint(nameHint)
	case !slices.Contains([]prism.Format{"", prism.PNG, prism.SVG, prism.PDF}, a.Chart):
		return invalid("there is no chart format %q", a.Chart).WithHint("the formats are png, svg and pdf")
	case !utf8.Valid(a.Spec):
		return invalid("the spec is not UTF-8 text")
	case a.Webhook.URL != "":
		return a.Webhook.check()
	}
	return nil
}

// Create checks an alert and stores it. It is enabled, and due at once. Its creator is the user of [source.CallerOf],
// whose token is not stored. The spec's data is not read, and need not exist yet.
func (m *Manager) Create(ctx context.Context, a Alert) (warnings diag.List, err error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	now := m.now()
	r := &record{
		Version: version, Name: a.Name, Spec: string(a.Spec), SpecName: a.SpecName, SpecFolder: a.SpecFolder,
		Params: a.Params, Seconds: int64(a.Every / time.Second),
		URL: a.Webhook.URL, Headers: a.Webhook.Headers, Table: a.Table, CreatedAt: now, CreatedBy: source.CallerOf(ctx).User, Enabled: true, Next: now,
	}
	if r.URL != "" {
		r.Chart = cmp.Or(a.Chart, prism.PNG)
	}
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	} else if len(text) > maxDefinition {
		return nil, invalid("the alert takes %d bytes, and the most is %d", len(text), maxDefinition).WithHint("move the spec's inline rows to a table or a file")
	}
	if warnings, err = m.checkSpec(ctx, r); err != nil {
		return nil, err
	}
	if err := m.checkTable(ctx, r.Table); err != nil {
		return nil, err
	}
	if err := m.cfg.Catalog.Init(ctx, catalog.InitOptions{}); err != nil {
		return nil, err
	}
	if _, err = m.lake.Keys.Swap(ctx, m.key(a.Name), text, 0); errors.Is(err, kv.ErrConflict) {
		return nil, diag.Errorf(diag.AlertExists, "", "there is already an alert %q", a.Name).WithHint("drop it first, or choose another name").WithCause(fs.ErrExist)
	}
	return warnings, storeError(diag.CatalogUncertain, err)
}

func (m *Manager) checkSpec(ctx context.Context, r *record) (diag.List, error) {
	chart, err := m.cfg.Engine.CompileNamed(r.SpecName, []byte(r.Spec))
	if err != nil {
		return nil, err
	}
	if doc, _ := spec.Parse(r.SpecName, []byte(r.Spec), compile.Vocabulary(), limits.Default()); doc != nil && doc.View.Data == nil {
		return nil, invalid("the spec has no top-level data, so it has no rows to fire on").
			WithHint(`an alert fires on the rows that are left after the top-level "data" and "transform"`)
	}
	// This stops before the scan, by when the parameters have been checked.
	_, _, err = chart.Rows(ctx, append(m.options(r, r.Next), prism.Fingerprint(func(string) bool { return false }))...)
	return chart.Warnings(), slices.DeleteFunc(diag.From(err, diag.InternalError, ""), func(d diag.Diagnostic) bool {
		return d.Code != diag.CompileUnknownParam && d.Code != diag.CompileBadParam
	}).Err()
}

// checkTable refuses a table that exists and was not made for alerts.
func (m *Manager) checkTable(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	t, err := m.cfg.Catalog.Open(ctx, source.TableRef{Name: name})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer t.Close() //nolint:errcheck // it was only read
	for _, c := range tickColumns() {
		if t.Schema().Index(c.Name) < 0 {
			return invalid("the table %q has no column %q", name, c.Name).
				WithHint("name a new table, or one that has alert_name:string, alert_tick:string and alert_time:timestamp")
		}
	}
	return nil
}

// List describes the cluster's alerts in order of name. Wadjet's are not among them.
func (m *Manager) List(ctx context.Context) ([]Status, error) {
	names, err := m.names(ctx)
	if err != nil {
		return nil, err
	}
	list := []Status{}
	for _, name := range names {
		switch r, err := m.load(ctx, name); {
		case err == nil:
			list = append(list, r.status())
		case hasCode(err, diag.CatalogBroken):
			list = append(list, Status{Name: name, Broken: summary(err)})
		case !hasCode(err, diag.AlertNotFound):
			return nil, err
		}
	}
	return list, nil
}

func (r *record) status() Status {
	s := Status{
		Name: r.Name, Enabled: r.Enabled, Seconds: r.Seconds, SpecName: r.SpecName, Webhook: r.webhook().String(),
		Table: r.Table, CreatedBy: r.CreatedBy, CreatedAt: r.CreatedAt, Skipped: r.Skipped,
	}
	s.Next, _ = r.dueAt()
	if r.Tick != nil {
		s.Last = new(r.tick())
	}
	return s
}

// Enable makes a disabled alert due at once, and then at its interval.
func (m *Manager) Enable(ctx context.Context, name string) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	_, err := m.update(ctx, name, func(r *record) error {
		if !r.Enabled {
			r.Enabled, r.Next = true, m.now()
		}
		return nil
	})
	return err
}

// Disable stops an alert's ticks, and cancels one that has not ended. A delivery that has begun may still arrive.
func (m *Manager) Disable(ctx context.Context, name string) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	return m.discarding(ctx, name, func() error {
		_, err := m.update(ctx, name, func(r *record) error {
			if r.Enabled = false; r.Tick.open() {
				r.Tick.end(Cancelled)
			}
			return nil
		})
		return err
	})
}

// Drop removes an alert, even a broken one. Its table stays. A delivery that has begun may still arrive.
func (m *Manager) Drop(ctx context.Context, name string) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	if _, _, err := m.get(ctx, name); err != nil {
		return err
	}
	return m.discarding(ctx, name, func() error { return storeError(diag.CatalogUncertain, m.lake.Keys.Delete(ctx, m.key(name), 0)) })
}
