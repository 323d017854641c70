package server

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
)

const (
	// queuePerSlot caps the requests that wait for each render slot.
	queuePerSlot = 256
	maxStreams   = 1024
)

// gate caps the work that the server takes on.
type gate struct {
	slots            chan struct{}
	wait, timeout    time.Duration
	waiting, streams atomic.Int64
	// transit counts the bodies that are on their way in or out. They hold no slot, or slow clients could take them all.
	transit *budget.Budget
}

func newGate(cfg Config) *gate {
	return &gate{slots: make(chan struct{}, cfg.Concurrency), wait: cfg.Wait, timeout: cfg.Timeout, transit: budget.New(cfg.Limits)}
}

func overloaded() error {
	return refusal(http.StatusServiceUnavailable, diag.Errorf(diag.ServerOverloaded, "", "the server is too busy").WithHint("try again in a moment"))
}

var errTooSlow = errors.New("the render took too long")

// run does some work in a slot, within the time limit.
func (g *gate) run(ctx context.Context, work func(context.Context) error) error {
	if err := g.enter(ctx); err != nil {
		return err
	}
	defer func() { <-g.slots }()
	ctx, cancel := context.WithTimeoutCause(ctx, g.timeout, errTooSlow)
	defer cancel()
	err := work(ctx)
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case errors.Is(context.Cause(ctx), errTooSlow):
		return refusal(http.StatusGatewayTimeout, diag.Errorf(diag.ServerTimeout, "", "the chart was not drawn within %v", g.timeout).
			WithHint("have it read less, or allow more time with --timeout, or in Config.Timeout"))
	}
	return ctx.Err()
}

func (g *gate) enter(ctx context.Context) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	default:
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > int64(queuePerSlot*cap(g.slots)) {
		return overloaded()
	}
	select {
	case g.slots <- struct{}{}:
		return nil
	case <-time.After(g.wait):
		return overloaded()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// carry counts a body until the function that it returns is called.
func (g *gate) carry(bytes int64) (done func(), err error) {
	if g.transit.Take(bytes, "", "") != nil {
		return nil, overloaded()
	}
	return func() { g.transit.Release(bytes) }, nil
}
