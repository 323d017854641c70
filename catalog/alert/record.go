package alert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// version is that of the stored form, which docs/catalog-format.md describes.
const version = 1

// record is the value of an alert's key. Its definition and its tick share the key, so one swap
// orders a claim against every other claim, and against disabling and dropping.
type record struct {
	Version    int               `json:"version"`
	Name       string            `json:"name"`
	Spec       string            `json:"spec"`
	SpecName   string            `json:"spec_name,omitempty"`
	SpecFolder string            `json:"spec_folder,omitempty"`
	Params     map[string]string `json:"params,omitempty"`
	Seconds    int64             `json:"interval_seconds"`
	URL        string            `json:"webhook_url,omitempty"`
	Headers    map[string]string `json:"webhook_headers,omitempty"`
	Chart      prism.Format      `json:"chart_format,omitempty"`
	Table      string            `json:"insert_into_table,omitempty"`
	CreatedAt  time.Time         `json:"created_at"`
	CreatedBy  string            `json:"created_by,omitempty"`

	Enabled bool        `json:"enabled"`
	Next    time.Time   `json:"next_tick_at"`
	Skipped int64       `json:"skipped,omitempty"`
	Tick    *storedTick `json:"tick,omitempty"`

	text     []byte
	revision kv.Revision
}

// storedTick is the newest tick.
type storedTick struct {
	ID       string    `json:"id"`
	Time     time.Time `json:"time"`
	State    State     `json:"state"`
	Attempts int       `json:"attempts"`
	Rows     int       `json:"rows"`
	Problem  string    `json:"problem,omitempty"`
	// Skipped counts the ticks just before this one that were never run. Untold adds those since the last tick that fired.
	Skipped int64 `json:"skipped,omitempty"`
	Untold  int64 `json:"untold,omitempty"`

	// Claim names the attempt that is running. Until is when that is taken for dead, or when the next is due.
	Claim string    `json:"claim,omitempty"`
	Until time.Time `json:"until,omitzero"`
	// Result is the claim of the attempt that saved the rows, which names their file.
	Result   string `json:"result,omitempty"`
	Posted   bool   `json:"posted,omitempty"`
	Appended bool   `json:"appended,omitempty"`
}

// open reports whether there is a tick that has not ended.
func (t *storedTick) open() bool { return t != nil && (t.State == Running || t.State == Retrying) }

// end leaves only what a list shows.
func (t *storedTick) end(state State) {
	*t = storedTick{ID: t.ID, Time: t.Time, State: state, Attempts: t.Attempts, Rows: t.Rows, Problem: t.Problem, Skipped: t.Skipped, Untold: t.Untold}
}

func (r *record) every() time.Duration { return time.Duration(r.Seconds) * time.Second }

func (r *record) webhook() Webhook { return Webhook{r.URL, r.Headers} }

func (r *record) tick() Tick {
	t := r.Tick
	return Tick{Alert: r.Name, ID: t.ID, Time: t.Time, State: t.State, Attempts: t.Attempts, Rows: t.Rows, Skipped: t.Skipped, Problem: t.Problem}
}

// key is apart from Wadjet's alerts, which hold SQL: neither program can run the other's.
func (m *Manager) key(name string) string { return m.lake.Cluster + ".prism.alert." + name }

func decode(name string, text []byte) (*record, error) {
	var head struct{ Version int }
	if json.Unmarshal(text, &head) == nil && head.Version > version {
		return nil, fmt.Errorf("it is of version %d, and this Prism reads up to %d", head.Version, version)
	}
	r := &record{text: text}
	// The decoder's errors quote the value, which has secrets in it.
	if json.Unmarshal(text, r) != nil || r.Version < 1 || r.Seconds < 1 || r.Seconds > int64(math.MaxInt64/time.Second) || r.Next.IsZero() ||
		r.Tick != nil && (r.Tick.Attempts < 0 || r.Tick.Result != "" && !stored.IsWord(r.Tick.Result)) {
		return nil, errors.New("its stored value is damaged")
	}
	r.Name = name
	return r, nil
}

func notFound(name string) error {
	return diag.Errorf(diag.AlertNotFound, "", "the catalog has no alert %q", name).WithHint("prism alert list names them").WithCause(fs.ErrNotExist)
}

func hasCode(err error, code diag.Code) bool {
	d, ok := errors.AsType[diag.Diagnostic](err)
	return ok && d.Code == code
}

// storeError describes a failure of either store: as CatalogUnreachable after a read, and as CatalogUncertain after a write.
func storeError(code diag.Code, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, kv.ErrConflict) {
		return err
	}
	what := "the catalog cannot be reached"
	if code == diag.CatalogUncertain {
		what = "the alert may or may not have been changed"
	}
	return diag.Errorf(code, "", "%s: %s", what, diag.From(err, code, "")[0].Message).WithHint("prism catalog status says which store fails")
}

// ready returns an error for a cluster that is being restored, or is of a later version.
func (m *Manager) ready(ctx context.Context) error {
	if !stored.IsWord(m.lake.Cluster) {
		return diag.Errorf(diag.CatalogName, "", "a cluster cannot be named %q", m.lake.Cluster).WithHint(nameHint)
	}
	_, err := m.cfg.Catalog.Tables(ctx, "")
	return err
}

func (m *Manager) names(ctx context.Context) ([]string, error) {
	if err := m.ready(ctx); err != nil {
		return nil, err
	}
	names, err := m.lake.Keys.List(ctx, m.key(""))
	for i, key := range names {
		names[i] = strings.TrimPrefix(key, m.key(""))
	}
	return names, storeError(diag.CatalogUnreachable, err)
}

func (m *Manager) get(ctx context.Context, name string) ([]byte, kv.Revision, error) {
	if !stored.IsWord(name) {
		return nil, 0, notFound(name)
	}
	text, revision, err := m.lake.Keys.Get(ctx, m.key(name))
	if errors.Is(err, kv.ErrNotFound) {
		return nil, 0, notFound(name)
	}
	return text, revision, storeError(diag.CatalogUnreachable, err)
}

func (m *Manager) load(ctx context.Context, name string) (*record, error) {
	text, revision, err := m.get(ctx, name)
	if err != nil {
		return nil, err
	}
	r, err := decode(name, text)
	if err != nil {
		return nil, diag.Errorf(diag.CatalogBroken, "", "the alert %q cannot be used: %v", name, err).WithHint("use the Prism that made it, or drop it and create it again")
	}
	r.revision = revision
	return r, nil
}

// update edits an alert and swaps it in. If another process got there first, edit sees what that one wrote.
func (m *Manager) update(ctx context.Context, name string, edit func(*record) error) (*record, error) {
	for {
		r, err := m.load(ctx, name)
		if err == nil {
			err = edit(r)
		}
		if err == nil {
			r.text, err = stored.Overlay(r.text, r)
		}
		if err != nil {
			return nil, err
		}
		if _, err = m.lake.Keys.Swap(ctx, m.key(name), r.text, r.revision); err == nil {
			return r, nil
		} else if !errors.Is(err, kv.ErrConflict) {
			return nil, storeError(diag.CatalogUncertain, err)
		}
	}
}
