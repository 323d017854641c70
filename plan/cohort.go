package plan

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/partition"
	"github.com/prism/prism/source"
)

// Cohort lets many plans that select rows by equality, each with its own values, read a source once between them.
// It is safe for concurrent use.
//
// Every plan is enlisted first. Executors that then have the cohort in their [Options] must be given the very same
// sources by [Options.Open], and so have [Options.Borrowed] set. Their [Options.Cache] must last no longer than those.
type Cohort struct {
	mu       sync.Mutex
	sources  map[source.Source]*commonSource
	members  map[int]bool
	warnings diag.List
}

// NewCohort returns a cohort with no plans.
func NewCohort() *Cohort {
	return &Cohort{sources: map[source.Source]*commonSource{}, members: map[int]bool{}}
}

// Enlist opens the sources of a plan, and notes which of their rows it will read. Plans that have the
// same values share a member's number. It reads no rows, and leaves any error for the plan's executor to meet.
func (c *Cohort) Enlist(ctx context.Context, member int, roots []dag.Node, opts Options) {
	opts.Cohort, opts.Cache, opts.Scope = c, nil, nil
	x := NewExecutor(roots, opts)
	x.enlisting = true
	c.mu.Lock()
	c.members[member] = true
	c.mu.Unlock()
	for _, v := range x.vertices {
		if v.feed == nil || v.feed.node.Table != nil || v.feed.node.Inline != nil {
			continue
		}
		s, err := x.open(ctx, v)
		if err != nil {
			continue
		}
		if r, held := s.(*remote); held && member > 0 && r.table.Version == nil {
			c.warn(diag.Warnf(diag.EachScansRepeated, "", "%s is queried again for each row and has no snapshot, so the rows may see different data", s.Info().Name).
				WithHint("draw from an Iceberg table, or while nothing writes to this one"))
		}
		if common := c.common(s); common != nil {
			for _, sel := range x.selectors(ctx, v, s) {
				common.add(member, host{x, sel}, sel.where(ctx, x, s.Schema()))
			}
		}
	}
}

// common returns what the cohort knows of a source, or nil if an engine selects its rows or it cannot be told from another.
func (c *Cohort) common(s source.Source) *commonSource {
	if _, held := s.(*remote); c == nil || held || !reflect.ValueOf(s).Comparable() {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sources[s] == nil {
		c.sources[s] = &commonSource{Source: s, cohort: c, version: "cohort:" + strconv.Itoa(len(c.sources)), hosts: map[string]host{}}
	}
	return c.sources[s]
}

// version stands in for that of a source which has none. While the cohort lasts, the source is the same.
func (c *Cohort) version(s source.Source) string {
	if common := c.common(s); common != nil {
		return common.version
	}
	return ""
}

func (c *Cohort) warn(d diag.Diagnostic) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = addWarning(c.warnings, d)
}

// Warnings says why a source was read for each plan after all, where that can be put right.
func (c *Cohort) Warnings() diag.List {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.warnings.Sorted()
}

// Close frees the rows that were set aside, and leaves the sources open. No executor may be running.
func (c *Cohort) Close() error {
	var errs []error
	for _, common := range c.sources {
		if d, ok := common.dealt.Peek(); ok {
			errs = append(errs, d.Close())
		}
	}
	return errors.Join(errs...)
}

// host is a selector with an executor that can work out its keys.
type host struct {
	x *Executor
	selector
}

// demand is what one leaf of one member will read.
type demand struct {
	member  int
	terms   []term // without their expressions
	request source.Request
}

func (c *commonSource) add(member int, h host, where source.Predicate) {
	d := demand{member: member, terms: slices.Clone(h.terms), request: h.columns}
	d.request.Where = where
	for i := range d.terms {
		d.terms[i].key = nil
	}
	c.cohort.mu.Lock()
	defer c.cohort.mu.Unlock()
	if shape := shapeOf(h.terms); c.hosts[shape].x == nil {
		c.hosts[shape] = h
	}
	c.demands = append(c.demands, d)
}

// shapeOf is equal for two lists of terms that have the same keys.
func shapeOf(terms []term) string {
	var b []byte
	for _, t := range terms {
		b = appendPart(b, t.id)
	}
	return string(b)
}

// bucketOf is equal for two lists of terms whose values are in the same classes.
func bucketOf(terms ...term) string {
	var b []byte
	for _, t := range terms {
		b, _ = partition.AppendClass(b, t.value)
	}
	return string(b)
}
