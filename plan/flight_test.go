package plan

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/source"
)

// crowd is some renders that share a cache which keeps nothing. Each has a handle of its own on one
// file, and none gets a row before release. It lives in a synctest bubble.
type crowd struct {
	t       *testing.T
	cache   *Cache
	gate    chan struct{}
	running sync.WaitGroup
	members []*crowdMember
}

type crowdMember struct {
	*file
	cancel context.CancelFunc
	broken error // what its reads give
	rows   map[dag.Node]string
	err    error
	ended  bool
}

func newCrowd(t *testing.T) *crowd {
	return &crowd{t: t, cache: NewCache(0), gate: make(chan struct{})}
}

// join starts a render that asks for the roots in turn, and returns once it is waiting. A user makes access differ by caller.
func (c *crowd) join(user string, roots ...dag.Node) *crowdMember {
	ctx, cancel := context.WithCancel(source.WithCaller(c.t.Context(), source.Caller{User: user}))
	m := &crowdMember{file: salesFile(), cancel: cancel, rows: map[dag.Node]string{}}
	m.info.PerCaller = user != ""
	m.onBatch = func(ctx context.Context, _ int) error {
		select {
		case <-c.gate:
		case <-ctx.Done():
			return ctx.Err()
		}
		if m.closes.Load() > 0 {
			c.t.Error("a closed source was read")
		}
		return m.broken
	}
	c.members = append(c.members, m)
	c.running.Go(func() {
		x := NewExecutor(roots, Options{Open: m.open, Cache: c.cache, Workers: 1})
		for _, n := range roots {
			rows, err := x.Table(ctx, n)
			if m.err = err; err != nil {
				break
			}
			m.rows[n] = show(rows)
		}
		m.err, m.ended = errors.Join(m.err, x.Close()), true
	})
	synctest.Wait()
	return m
}

// release lets every render finish, and returns how many read the file to its end.
func (c *crowd) release() (scans int64) {
	close(c.gate)
	c.running.Wait()
	for _, m := range c.members {
		scans += m.splitsRead.Load() / 10
	}
	if len(c.cache.flights) > 0 {
		c.t.Errorf("%d flights are left", len(c.cache.flights))
	}
	return scans
}

// expectRows expects renders to have got what one alone gets.
func expectRows(t *testing.T, n dag.Node, members ...*crowdMember) {
	t.Helper()
	want, _ := run(t, n, Options{Open: salesFile().open})
	for i, m := range members {
		if m.err != nil || m.rows[n] != want {
			t.Errorf("render %d got %q, want %q: %v", i, m.rows[n], want, m.err)
		}
	}
}

func TestConcurrentRendersShareOneScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, byRegion, byStore := newCrowd(t), countOf(salesSource(), "region"), countOf(salesSource(), "store")
		c.cache = NewCache(1 << 20)
		for range 3 {
			c.join("", byRegion, byStore)
			c.join("", byStore, byRegion)
		}
		if scans := c.release(); scans != 1 {
			t.Errorf("the file was read %d times", scans)
		}
		expectRows(t, byRegion, c.members...)
		expectRows(t, byStore, c.members...)
	})
}

func TestCancellingOneRenderSparesTheOthers(t *testing.T) {
	n := countOf(salesSource(), "region")
	for name, cancelled := range map[string][]int{"nobody": nil, "the one that runs": {0}, "one that waits": {2}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				all := newCrowd(t)
				for range 5 {
					all.join("", n)
				}
				for _, i := range cancelled {
					m := all.members[i]
					m.cancel()
					if synctest.Wait(); !m.ended || !errors.Is(m.err, context.Canceled) {
						t.Errorf("the cancelled render has not ended so: %v", m.err)
					}
					all.members = append(all.members[:i], all.members[i+1:]...)
				}
				if scans := all.release(); scans != 1 {
					t.Errorf("the file was read %d times", scans)
				}
				expectRows(t, n, all.members...)
			})
		})
	}
}

func TestHastyRendersDoNotStarveAPatientOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, n := newCrowd(t), countOf(salesSource())
		for range 6 {
			c.join("", n)
		}
		for range mostWaits {
			for _, m := range c.members {
				if m.splitsRead.Load() > 0 && !m.ended {
					m.cancel()
					break
				}
			}
			synctest.Wait()
		}
		if scans := c.release(); scans != 6-mostWaits {
			t.Errorf("%d renders read for themselves", scans)
		}
	})
}

func TestAFailedRunIsNotShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, n := newCrowd(t), countOf(salesSource())
		first, second := c.join("", n), c.join("", n)
		first.broken = errors.New("unplugged")
		c.release()
		expectOne(t, diag.From(first.err, "", ""), diag.SourceUnreadable, "/data", "unplugged")
		expectRows(t, n, second)
	})
}

func TestCallersDoNotShareRunsWhereAccessDiffers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, n := newCrowd(t), countOf(salesSource())
		ann, bob, annAgain := c.join("ann", n), c.join("bob", n), c.join("ann", n)
		if c.release(); ann.splitsRead.Load() != 10 || bob.splitsRead.Load() != 10 || annAgain.splitsRead.Load() != 0 {
			t.Errorf("splits read: %d, %d, %d", ann.splitsRead.Load(), bob.splitsRead.Load(), annAgain.splitsRead.Load())
		}
	})
}

// slowPlan is a file whose scans are planned only once a gate opens.
type slowPlan struct {
	*file
	gate chan struct{}
}

func (s slowPlan) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	<-s.gate
	return s.file.Scan(ctx, req)
}

// Each render's scan also feeds a join, whose other side is what the other render is computing.
func TestRendersThatNeedEachOtherBothFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		opts := Options{Cache: NewCache(1 << 20), Workers: 1, Open: func(_ context.Context, n *dag.Source) (source.Source, error) {
			f := salesFile()
			f.info.Name = n.URL
			return slowPlan{f, gate}, nil
		}}
		var running sync.WaitGroup
		for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
			own, other := &dag.Source{URL: names[0]}, &dag.Source{URL: names[1]}
			count, side := countOf(own, "store"), countOf(other, "store")
			joined := countOf(&dag.Join{In: own, From: side, Kind: dag.JoinSemi, On: []dag.JoinKey{{Left: field("store"), Right: field("store")}}})
			running.Go(func() {
				x := NewExecutor([]dag.Node{count, joined, side}, opts)
				_, first := x.Table(t.Context(), count)
				rows, err := x.Table(t.Context(), joined)
				if err := errors.Join(first, err); err != nil {
					t.Error(err)
				} else if got := show(rows); got != "n | 1000" {
					t.Error(got)
				}
			})
		}
		synctest.Wait()
		close(gate)
		running.Wait()
	})
}
