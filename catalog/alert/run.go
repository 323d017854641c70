package alert

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// atOnce is how many specs one manager runs at a time. Deliveries are not counted.
const atOnce = 4

// Outcome is what came of trying to run an alert.
type Outcome struct {
	// Tick has only the alert's name if none was run, or if how it went could not be stored.
	Tick     Tick
	Warnings diag.List
	Err      error
}

func (m *Manager) try(ctx context.Context, name string, force bool) (o Outcome) {
	o.Err = guard.Call(func() (err error) {
		o.Tick, o.Warnings, err = m.run(ctx, name, force)
		return err
	})
	o.Tick.Alert = name
	return o
}

// forestalled reports whether an alert that was due has been claimed or dropped since.
func (o Outcome) forestalled() bool {
	return errors.Is(o.Err, errNotDue) || hasCode(o.Err, diag.AlertNotFound)
}

// catchUp makes one attempt at each tick of an alert that is due by now, in order. It stops at one that is to be tried again.
func (m *Manager) catchUp(ctx context.Context, r *record, report func(Outcome)) {
	for now := m.now(); ; {
		o := m.try(ctx, r.Name, false)
		if o.forestalled() {
			return
		}
		report(o)
		if t := o.Tick; t.ID == "" || t.State == Retrying || t.Time.Add(r.every()).After(now) || ctx.Err() != nil {
			return
		}
	}
}

// Run makes one attempt at an alert now, even if it is disabled or not due: at the tick that waits to be tried again,
// if there is one, and otherwise at a new tick. One that was not due leaves the schedule as it is.
func (m *Manager) Run(ctx context.Context, name string) Outcome {
	if err := m.ready(ctx); err != nil {
		return Outcome{Tick: Tick{Alert: name}, Err: err}
	}
	return m.try(ctx, name, true)
}

// due returns the alerts that are due, longest first, and apart from them those that are broken or may not be run.
func (m *Manager) due(ctx context.Context) (due []*record, refused []Outcome, err error) {
	names, err := m.names(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		r, err := m.load(ctx, name)
		switch {
		case hasCode(err, diag.AlertNotFound) || err == nil && !r.isDue(m.now()):
			continue
		case err == nil:
			err = m.mayRun(r)
		case !hasCode(err, diag.CatalogBroken):
			return nil, nil, err
		}
		if err == nil {
			due = append(due, r)
		} else {
			refused = append(refused, Outcome{Tick: Tick{Alert: name}, Err: err})
		}
	}
	slices.SortStableFunc(due, func(a, b *record) int {
		first, _ := a.dueAt()
		second, _ := b.dueAt()
		return first.Compare(second)
	})
	return due, refused, nil
}

// RunDue makes one attempt at each tick that is due, unless another process claims it first. Its error is for a catalog that cannot be read.
func (m *Manager) RunDue(ctx context.Context) ([]Outcome, error) {
	due, refused, err := m.due(ctx)
	if err != nil {
		return nil, err
	}
	outcomes := make([][]Outcome, len(due))
	var group guard.Group
	for i, r := range due {
		group.Go(func() { m.catchUp(ctx, r, func(o Outcome) { outcomes[i] = append(outcomes[i], o) }) })
	}
	group.Wait()
	return append(slices.Concat(outcomes...), refused...), nil
}

// Serve runs alerts as they come due, until ctx ends. It then hands back the ticks that it holds, and returns.
// It outlasts a catalog that cannot be reached.
func (m *Manager) Serve(ctx context.Context) {
	journal := &journal{log: m.cfg.Logger}
	var busy sync.Map // the names of the alerts that have a goroutine
	var group guard.Group
	defer group.Wait()
	for {
		start := time.Now()
		due, refused, err := m.due(ctx)
		if ctx.Err() != nil {
			return
		}
		// A catalog with a great many alerts is not kept busy with being asked about them.
		rest := time.After(max(m.cfg.Poll, min(10*time.Since(start), 10*m.cfg.Poll)))
		for _, o := range append(refused, Outcome{Err: err}) {
			journal.write(ctx, o)
		}
		for _, r := range due {
			if _, taken := busy.LoadOrStore(r.Name, true); taken {
				continue
			}
			group.Go(func() {
				defer busy.Delete(r.Name)
				m.catchUp(ctx, r, func(o Outcome) {
					if o.Err == nil || ctx.Err() == nil {
						journal.write(ctx, o)
					}
				})
			})
		}
		select {
		case <-rest:
		case <-ctx.Done():
			return
		}
	}
}

// journal logs outcomes. What would be said again at each poll or each quiet tick is said once.
type journal struct {
	log  *slog.Logger
	said sync.Map // the last complaint about each alert, or under "" about the catalog
}

func (j *journal) write(ctx context.Context, o Outcome) {
	t, complaint := o.Tick, o.Err
	if complaint == nil && len(o.Warnings) > 0 {
		complaint = o.Warnings
	}
	var before any
	if complaint == nil {
		j.said.Delete(t.Alert)
	} else {
		before, _ = j.said.Swap(t.Alert, complaint.Error())
	}
	if t.Skipped > 0 {
		j.log.WarnContext(ctx, "alert skipped ticks", "alert", t.Alert, "skipped", t.Skipped, "before", t.ID)
	}
	fresh := complaint != nil && before != complaint.Error()
	switch log := j.log.With("alert", t.Alert); {
	case t.ID == "" && !fresh:
	case t.Alert == "":
		j.log.ErrorContext(ctx, "alerts cannot be read", "error", complaint.Error())
	case t.ID == "":
		log.ErrorContext(ctx, "alert did not finish", "error", complaint.Error())
	case o.Err != nil:
		log.ErrorContext(ctx, "alert "+string(t.State), "tick", t.ID, "attempt", t.Attempts, "error", complaint.Error())
	case fresh:
		log.WarnContext(ctx, "alert "+string(t.State), "tick", t.ID, "rows", t.Rows, "warning", complaint.Error())
	case t.State == Fired:
		log.InfoContext(ctx, "alert fired", "tick", t.ID, "rows", t.Rows)
	default:
		log.DebugContext(ctx, "alert quiet", "tick", t.ID)
	}
}
