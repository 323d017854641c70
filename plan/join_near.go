package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

// nearMiss is two keys that a join would have matched but for their zeros or spaces.
type nearMiss struct{ left, right string }

func (j *joiner) noteMiss(keys []table.Column, row int, rightRow int32) {
	j.c.x.noteMiss(j.c.v, &nearMiss{quoteKey(keys, row), quoteKey(j.rightKeys, int(rightRow))})
}

// noteMiss keeps the least of a join's misses, which does not depend on the order of batches, and returns it. Either may be nil.
func (x *Executor) noteMiss(v *vertex, miss *nearMiss) *nearMiss {
	x.mu.Lock()
	defer x.mu.Unlock()
	if v.missed == nil || miss != nil && miss.left < v.missed.left {
		v.missed = miss
	}
	return v.missed
}

// inheritMisses tells the joins that chose a hand what they met in the cohort's one scan. A row that missed is in no bucket.
func (x *Executor) inheritMisses(h hand) {
	joins := func(s selector) []*vertex {
		last := slices.MaxFunc(s.terms, func(a, b term) int { return a.step - b.step }).step
		return slices.DeleteFunc(slices.Clone(s.path[:last]), func(v *vertex) bool { _, ok := v.node.(*dag.Join); return !ok })
	}
	host := h.place.route.host
	own, met := joins(h.selector), joins(host.selector)
	for i := range min(len(own), len(met)) {
		x.noteMiss(own[i], host.x.noteMiss(met[i], nil))
	}
}

func quoteKey(keys []table.Column, row int) string {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = strconv.Quote(key.ValueAt(row).String())
	}
	return strings.Join(values, ", ")
}

func (j *joiner) reportMiss() {
	if m := j.c.x.noteMiss(j.c.v, nil); m != nil {
		j.c.Warn(diag.Warnf(diag.PlanJoinKeys, "", "some rows match nothing only because keys are compared as they are spelt: %s is not %s", m.left, m.right).
			WithHint("join on a calculated key, such as toNumber(datum.id) or trim(datum.id), on the side that is padded"))
	}
}
