// Package alert runs specs on a schedule, and reports their rows to a webhook or a table.
//
// Alerts are kept in a [catalog.Catalog]. Any number of processes may run them: one claims each
// tick by compare-and-swap, and another takes it over if that one dies. What a tick found is saved
// before it is sent, so it is delivered at least once, unchanged and with the same id, unless every
// attempt fails. docs/alerts.md has the details.
//
// Nothing that the package returns, prints or logs holds a webhook's headers, or more of its URL than the host.
package alert

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Alert is a spec to run, and where its rows go. It needs a webhook, a table, or both.
type Alert struct {
	// Name is 1 to 128 ASCII letters, digits, _ and -.
	Name string
	// Spec is JSON or YAML. The alert fires when rows are left after its top-level transforms. It needs no mark.
	Spec []byte
	// SpecName is the spec's path in the engine's file system. The file is never read, but relative URLs start from its folder.
	SpecName string
	// SpecFolder is for a creator who does not know the engine's folder: it is the absolute path of the spec's own, and SpecName is
	// then the file's name in it. Relative URLs start from there if that is inside [Config.Dir], and are refused if it is not.
	SpecFolder string
	// Params are as for [prism.Param].
	Params map[string]string
	// Every is the interval, in whole seconds.
	Every time.Duration
	// Webhook is posted the rows and the chart.
	Webhook Webhook
	// Chart is the format of that chart. The default is PNG.
	Chart prism.Format
	// Table is appended the rows, and is made if need be.
	Table string
}

// Status describes a stored alert. It holds no secret.
type Status struct {
	Name     string `json:"name"`
	Enabled  bool   `json:"enabled"`
	Seconds  int64  `json:"interval_seconds,omitempty"`
	SpecName string `json:"spec_name,omitempty"`
	// Webhook is only the scheme and the host.
	Webhook   string    `json:"webhook,omitempty"`
	Table     string    `json:"table,omitempty"`
	CreatedBy string    `json:"created_by,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// Next is when it is next due, for a tick or for another attempt at one. It is zero if it never is.
	Next time.Time `json:"next,omitzero"`
	// Skipped counts the ticks that were never run, since the alert was created.
	Skipped int64 `json:"skipped,omitempty"`
	// Last is the newest tick, or nil.
	Last *Tick `json:"last,omitempty"`
	// Broken says why the alert cannot be read, in which case only its name is known.
	Broken string `json:"broken,omitempty"`
}

// State is how far a tick has come.
type State string

// The states. The first two are those of a tick that has not ended.
const (
	Running   State = "running"   // a process has claimed it
	Retrying  State = "retrying"  // an attempt failed, and there will be another
	Quiet     State = "quiet"     // the spec gave no rows
	Fired     State = "fired"     // it gave rows, which were delivered
	Failed    State = "failed"    // it was given up
	Cancelled State = "cancelled" // the alert was disabled meanwhile
)

// Tick is one run of an alert.
type Tick struct {
	Alert string `json:"alert"`
	// ID is the same for each delivery of the tick, and differs from every other tick's.
	ID string `json:"id"`
	// Time is when the tick was due, and what the spec's now() gives.
	Time     time.Time `json:"time"`
	State    State     `json:"state"`
	Attempts int       `json:"attempts"`
	Rows     int       `json:"rows"`
	// Skipped counts the ticks just before this one that were never run.
	Skipped int64 `json:"skipped,omitempty"`
	// Problem is what went wrong in the last attempt, or else what it warned of.
	Problem string `json:"problem,omitempty"`
}

// Config says where alerts are kept, and how they are run. Only Catalog is required.
type Config struct {
	// Catalog holds the alerts, and the tables that they append to.
	Catalog *catalog.Catalog
	// Engine runs the specs, and so decides what they may read. The default reads only Catalog, within [limits.Tight].
	Engine *prism.Engine
	// Dir is the folder on this machine that is the engine's file system, if one is. It places an [Alert.SpecFolder].
	Dir string
	// Options apply to every spec, under the alert's own parameters.
	Options []prism.Option

	// SignIn keeps an alert that has no creator from running at all. Otherwise it runs as the program itself.
	SignIn bool
	// Identify, if set, gives the caller that an alert runs as, such as its creator with a fresh token. An error fails the attempt
	// before anything is read or sent, and its text is not kept. By default the caller has only the creator's name. It implies SignIn.
	Identify func(ctx context.Context, creator string) (source.Caller, error)

	// Transport sends to webhooks. The default uses no proxy.
	Transport http.RoundTripper
	// Offline leaves the alerts that have a webhook to other processes.
	Offline bool
	// Timeout caps each step of an attempt: running the spec, saving its rows, posting them and appending them. The default is 30 seconds.
	Timeout time.Duration
	// Poll is how often [Manager.Serve] looks for alerts that are due. The default is a second.
	Poll time.Duration
	// Logger gets what [Manager.Serve] does: failures as errors, warnings as such, and ticks that fire as information. The default logs nothing.
	Logger *slog.Logger
}

// Manager keeps and runs the alerts of one cluster. It is safe for concurrent use.
type Manager struct {
	cfg  Config
	lake catalog.Config
	// slots has an entry for each spec that is running.
	slots chan struct{}
	// clock schedules ticks and ends claims.
	clock func() time.Time
}

// New returns a manager, without touching the catalog.
func New(cfg Config) *Manager {
	if cfg.Engine == nil {
		cfg.Engine = prism.New(prism.WithCatalog(cfg.Catalog), prism.WithLimits(limits.Tight()))
	}
	if cfg.Transport == nil {
		cfg.Transport = &http.Transport{}
	}
	cfg.SignIn = cfg.SignIn || cfg.Identify != nil
	cfg.Timeout, cfg.Poll = cmp.Or(max(cfg.Timeout, 0), 30*time.Second), cmp.Or(max(cfg.Poll, 0), time.Second)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	return &Manager{cfg: cfg, lake: private.Of[catalog.Config](cfg.Catalog), slots: make(chan struct{}, atOnce), clock: time.Now}
}

// now is in whole milliseconds, as a spec's now() and a table's times are.
func (m *Manager) now() time.Time { return m.clock().UTC().Truncate(time.Millisecond) }
