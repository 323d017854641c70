package layout

import (
	"cmp"
	"runtime"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/scope"
)

const (
	// panelWork is the cost of an empty panel, in marks' items.
	panelWork = 100
	// parallelWork is the least work that repays waking other cores.
	parallelWork = 3000
)

// each builds n blocks. If parallel allows it, and the first block suggests that there is enough work,
// the rest are shared among the workers. Build is told whether it may itself use more goroutines.
func (b *builder) each(n int, parallel bool, build func(i int, parallel bool) block) []block {
	blocks := make([]block, n)
	if n == 0 {
		return blocks
	}
	// The first also builds the scales and axes that the others would all wait for.
	blocks[0] = build(0, parallel)
	workers := min(cmp.Or(b.env.Workers, runtime.GOMAXPROCS(0)), n-1)
	if !parallel || workers < 2 || (blocks[0].items+panelWork)*(n-1) < parallelWork {
		for i := 1; i < n; i++ {
			blocks[i] = build(i, parallel)
		}
		return blocks
	}

	var last atomic.Int64 // the last index that a worker has taken
	guard.Workers(workers, func(int) {
		for i := int(last.Add(1)); i < n; i = int(last.Add(1)) {
			blocks[i] = build(i, false)
		}
	})
	return blocks
}

// stopped reports whether the render has failed or been cancelled, so that there is no use in building more.
func stopped(p *scope.Panel) bool { return p.Err() != nil || p.Fail(p.Context().Err(), "") }
