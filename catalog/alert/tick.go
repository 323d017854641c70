package alert

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

const (
	// maxAttempts counts those that ended in a crash, so a spec that kills its server does not do so for ever.
	maxAttempts = 8
	// firstPause is the wait after the first attempt, and doubles after each.
	firstPause = 5 * time.Second
	// slack is how much longer a claim lasts than its steps may, for the catalog's own delays and for clocks that differ.
	slack = 30 * time.Second
	// noting is how long a write of a tick's progress may take. It goes on after a shutdown has begun, or what was delivered would be repeated.
	noting = 10 * time.Second
	// maxBacklog is how many missed ticks are still run. It outlasts all the attempts at one tick, even at an interval of a second.
	maxBacklog = 1000
	// maxProblem caps the bytes of a problem that are stored.
	maxProblem = 500
)

var errNotDue = errors.New("the alert is not due")

// dueAt returns when the alert next needs a process, if it ever does. One tick must end before the next begins.
func (r *record) dueAt() (time.Time, bool) {
	switch {
	case r.Tick.open():
		return r.Tick.Until, true
	case r.Enabled:
		return r.Next, true
	}
	return time.Time{}, false
}

func (r *record) isDue(now time.Time) bool {
	at, ever := r.dueAt()
	return ever && !at.After(now)
}

// lease is how long a claim holds. Running the spec and saving its rows both come before it is first renewed.
func (m *Manager) lease() time.Duration { return 2*m.cfg.Timeout + slack }

// mayRun returns an error for an alert that this process must leave alone.
func (m *Manager) mayRun(r *record) error {
	if m.cfg.Offline && r.URL != "" {
		return diag.Errorf(diag.SourceDenied, "", "the alert %q is not run, because its webhook needs the network", r.Name).WithHint("leave out --offline")
	}
	return m.checkCreator(r)
}

// claim begins an attempt: at the open tick if there is one, and otherwise at a new one. Force does not wait for either to be due.
// The tick that it returns has ended if its attempts were used up.
func (m *Manager) claim(ctx context.Context, name string, force bool) (*record, error) {
	return m.update(ctx, name, func(r *record) error {
		now := m.now()
		due := r.isDue(now)
		if !due && !force {
			return errNotDue
		} else if err := m.mayRun(r); err != nil {
			return err
		}
		switch t := r.Tick; {
		case !t.open():
			m.beginTick(r, now, due)
		case t.State == Running && !due:
			return diag.Errorf(diag.AlertBusy, "", "another process is running the alert %q", name).
				WithHint("if that one has died, its claim ends at %s", t.Until.Format(time.RFC3339))
		case t.Attempts >= maxAttempts:
			t.Problem = "the process that made the last attempt never finished it"
			t.end(Failed)
			return nil
		}
		t := r.Tick
		t.State, t.Claim, t.Until, t.Attempts = Running, rand.Text()[:16], now.Add(m.lease()), t.Attempts+1
		return nil
	})
}

// beginTick keeps to the schedule's own times, so that intervals do not drift. Missed ticks are run in order if each has
// its own window of time. Otherwise they would all send the same rows, and only the latest is run.
func (m *Manager) beginTick(r *record, now time.Time, scheduled bool) {
	t := &storedTick{Time: now}
	if scheduled {
		if t.Skipped = int64(now.Sub(r.Next) / r.every()); t.Skipped > 0 && m.readsClock(r) {
			t.Skipped = max(0, t.Skipped-maxBacklog)
		}
		t.Time = r.Next.Add(time.Duration(t.Skipped) * r.every())
		r.Next, r.Skipped = t.Time.Add(r.every()), r.Skipped+t.Skipped
	}
	if t.Untold = t.Skipped; r.Tick != nil && r.Tick.State != Fired {
		t.Untold += r.Tick.Untold
	}
	// The random part keeps ids apart after a restore, and between alerts of one name.
	t.ID = fmt.Sprintf("%s-%s-%s", r.Name, t.Time.Format("20060102T150405Z"), rand.Text()[:8])
	r.Tick = t
}

// attempt is one claim on a tick.
type attempt struct {
	*Manager
	// r is the alert as it was claimed, with the progress made since.
	r        *record
	warnings diag.List
	// release gives up the attempt's slot. It may be called again.
	release func()
	// hopeless says that all that is left to do has failed in a way that trying again cannot mend.
	hopeless bool
}

// run claims a tick and makes one attempt at it. The tick is zero if there was no attempt.
func (m *Manager) run(ctx context.Context, name string, force bool) (Tick, diag.List, error) {
	// The slot comes first, or the claim could run out in the queue.
	select {
	case m.slots <- struct{}{}:
	case <-ctx.Done():
		return Tick{}, nil, ctx.Err()
	}
	release := sync.OnceFunc(func() { <-m.slots })
	defer release()
	r, err := m.claim(ctx, name, force)
	if err != nil {
		return Tick{}, nil, err
	} else if !r.Tick.open() {
		return r.tick(), nil, diag.Errorf(diag.AlertUndelivered, "", "the tick was given up: %s", r.Tick.Problem)
	}
	a := &attempt{Manager: m, r: r, release: release}
	err = guard.Call(func() error { return a.deliver(ctx) })
	if hasCode(err, diag.AlertBusy) {
		return Tick{}, a.warnings, err
	}
	if unrecorded := a.conclude(ctx, err); unrecorded != nil {
		return Tick{}, a.warnings, errors.Join(err, unrecorded)
	}
	return r.tick(), a.warnings, err
}

// deliver does what earlier attempts have not. A webhook and a table do not wait for each other to succeed.
func (a *attempt) deliver(ctx context.Context) error {
	r, t := a.r, a.r.Tick
	ctx, err := a.asCreator(ctx, r)
	if err != nil {
		return err
	}
	found, err := a.find(ctx)
	a.release() // a slow webhook must not hold up other alerts
	if err != nil || found.RowCount == 0 {
		return err
	}
	var unposted, unappended error
	if r.URL != "" && !t.Posted {
		step, cancel := context.WithTimeout(ctx, a.cfg.Timeout)
		defer cancel()
		unposted = r.webhook().post(step, a.cfg.Transport, t, found.Message)
		if t.Posted = unposted == nil; r.Table != "" && !t.Appended {
			if err := a.note(ctx); err != nil {
				return errors.Join(err, unposted)
			}
		}
	}
	if r.Table != "" && !t.Appended {
		step, cancel := context.WithTimeout(ctx, a.cfg.Timeout)
		defer cancel()
		warnings, err := a.appendResult(step, r, found)
		a.warnings, t.Appended = append(a.warnings, warnings...), err == nil
		if err != nil {
			d := diag.From(err, diag.AlertUndelivered, "")[0]
			unappended = diag.Errorf(diag.AlertUndelivered, "", "the table %q did not take the rows: %s", r.Table, d.Message).WithHint("%s", d.Hint)
			a.hopeless = unposted == nil && d.Code == diag.CatalogSchema
		}
	}
	return errors.Join(unposted, unappended)
}

// find returns the tick's saved result, or else runs the spec and saves any rows.
func (a *attempt) find(ctx context.Context) (*result, error) {
	t := a.r.Tick
	found, err := a.savedResult(ctx, a.r)
	if err != nil {
		return nil, err
	}
	if found == nil {
		t.Result = ""
		if found, a.warnings, err = a.evaluate(ctx, a.r); err != nil {
			a.hopeless = errors.Is(err, errBlind)
			return nil, err
		}
		if t.Rows = found.RowCount; t.Rows == 0 {
			return found, nil
		}
		if err := a.saveResult(ctx, a.r, found); err == nil {
			t.Result = t.Claim
		} else { // a store that is full or failing may be the very thing to report
			a.warnings = append(a.warnings, diag.Warnf(diag.CatalogUnreachable, "", "the rows were not saved, so another attempt would run the spec again: %s", summary(err)))
		}
	}
	if err = a.note(ctx); hasCode(err, diag.AlertBusy) && t.Result == t.Claim {
		_ = a.lake.Files.Delete(ctx, a.resultPath(a.r.Name, t.Claim)) // if the alert was dropped, nobody else will
	}
	return found, err
}

// note stores the tick's progress, and renews the claim.
func (a *attempt) note(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noting)
	defer cancel()
	a.r.Tick.Until = a.now().Add(a.lease())
	return a.store(ctx, a.r.Tick.Claim)
}

// store writes the tick, unless the claim has been lost.
func (a *attempt) store(ctx context.Context, claim string) error {
	lost := diag.Errorf(diag.AlertBusy, "", "the alert %q was disabled, dropped or taken over while it ran", a.r.Name)
	_, err := a.update(ctx, a.r.Name, func(r *record) error {
		if r.Tick == nil || r.Tick.Claim != claim {
			return lost
		}
		r.Tick = a.r.Tick
		return nil
	})
	if hasCode(err, diag.AlertNotFound) {
		return lost
	}
	return err
}

// conclude stores how the attempt went, and gives up the claim.
func (a *attempt) conclude(ctx context.Context, failure error) error {
	t, claim, now := a.r.Tick, a.r.Tick.Claim, a.now()
	retryAt := now.Add(firstPause << (t.Attempts - 1))
	if t.Problem = summary(failure); failure == nil && len(a.warnings) > 0 {
		t.Problem = summary(a.warnings)
	}
	switch {
	case failure == nil && t.Rows == 0:
		t.end(Quiet)
	case failure == nil:
		t.end(Fired)
	case ctx.Err() != nil: // no fault of the alert's, so the next process need not wait
		t.State, t.Claim, t.Until, t.Attempts, t.Problem = Retrying, "", now, t.Attempts-1, "the process was stopped"
	// A tick that has found nothing to deliver does not hold up the next, unless that one will look at another window of time.
	case a.hopeless, t.Attempts >= maxAttempts, t.Rows == 0 && (!a.r.Enabled || !retryAt.Before(a.r.Next) && !a.readsClock(a.r)):
		t.end(Failed)
	default:
		t.State, t.Claim, t.Until = Retrying, "", retryAt
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noting)
	defer cancel()
	if t.open() || t.State == Quiet && t.Attempts == 1 {
		return a.store(ctx, claim)
	}
	return a.discarding(ctx, a.r.Name, func() error { return a.store(ctx, claim) })
}

// summary returns the messages of an error on one line, cut short.
func summary(err error) string {
	var messages []string
	for _, d := range diag.From(err, diag.InternalError, "") {
		messages = append(messages, cmp.Or(d.Message, string(d.Code)))
	}
	text := strings.Join(messages, "; ")
	if len(text) > maxProblem {
		text = strings.ToValidUTF8(text[:maxProblem], "") + "…"
	}
	return text
}
