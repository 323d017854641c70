package prism_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

// heldSource gives no rows until a channel closes, and counts the scans that get that far.
type heldSource struct {
	source.Source
	release <-chan struct{}
	scans   *atomic.Int64
}

func (s heldSource) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	select {
	case <-s.release:
		s.scans.Add(1)
		return s.Source.Scan(ctx, req)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestRendersShareARunThatOutlivesItsCaller(t *testing.T) {
	const spec = "data: {url: orders.held}\nmark: bar\nencoding: {x: {field: shop}, y: {field: amount, aggregate: sum}}"
	rows := orders(t, 40)
	looks := []prism.Option{prism.SVG, prism.Theme("dark"), prism.Size(300, 200), prism.Locale("de-DE"), prism.Hover()}
	synctest.Test(t, func(t *testing.T) {
		release, scans := make(chan struct{}), new(atomic.Int64)
		held := source.Format{Types: []string{"held"}, Binary: true, Open: func(_ context.Context, f source.File, _ source.Options) (source.Source, error) {
			return heldSource{source.FromTable("orders", rows), release, scans}, f.Close()
		}}
		chart, err := prism.New(prism.WithFS(fstest.MapFS{"orders.held": {Data: []byte("held")}}), prism.WithFormat(held)).Compile([]byte(spec))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		var first strings.Builder
		var firstErr error
		go func() { _, firstErr = chart.Render(ctx, &first) }()
		synctest.Wait()
		pictures := make([]string, len(looks))
		for i, look := range looks {
			go func() { pictures[i] = drawn(t.Context(), chart, look) }()
		}
		synctest.Wait()

		cancel()
		synctest.Wait()
		if !errors.Is(firstErr, context.Canceled) || first.Len() > 0 {
			t.Errorf("the cancelled render wrote %d bytes, and returned %v", first.Len(), firstErr)
		}
		close(release)
		synctest.Wait()
		if n := scans.Load(); n != 1 {
			t.Errorf("%d renders made %d scans, want 1", len(looks), n)
		}
		for i, look := range looks {
			if alone := drawn(t.Context(), chart, look); pictures[i] != alone || !strings.HasPrefix(alone, "<svg") {
				t.Errorf("render %d is not as it is alone: %.200s", i, pictures[i])
			}
		}
	})
}
