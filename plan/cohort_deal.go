package plan

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/partition"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// commonSource is a source that the members of a cohort read.
type commonSource struct {
	source.Source
	cohort  *Cohort
	version string

	// Guarded by Cohort.mu, and dropped once the routes are settled.
	demands []demand
	hosts   map[string]host // by the shape of all their terms

	routing   lazy.Cell[*routing]
	dealt     lazy.Cell[*dealtRows]
	abandoned atomic.Bool // the buckets will not do after all
}

// routing is how a source's rows will be dealt.
type routing struct {
	census
	routes  []*route
	byShape map[string]*route
	request source.Request // of the one scan
}

// route is the demands whose telling terms have the same keys.
type route struct {
	host
	number  int
	buckets map[string]int
	read    []string         // the columns that any of them reads
	firsts  []source.Request // of the first demand for each bucket
}

// dealtRows is the outcome of the one scan.
type dealtRows struct {
	*partition.Table
	warnings diag.List
}

// settle works out the routes from the demands. It gives none if the members are better off alone.
func (c *commonSource) settle(ctx context.Context) (*routing, error) {
	c.cohort.mu.Lock()
	demands, hosts, members := c.demands, c.hosts, len(c.cohort.members)
	c.demands, c.hosts = nil, nil
	c.cohort.mu.Unlock()

	r := &routing{census: newCensus(members, demands), byShape: map[string]*route{}}
	var requests []source.Request
	for _, d := range demands {
		places := r.telling(d.terms)
		if len(places) == 0 {
			continue
		}
		terms := termsAt(d.terms, places)
		to := r.byShape[shapeOf(terms)]
		if to == nil {
			to = &route{host: hosts[shapeOf(d.terms)], number: len(r.routes), buckets: map[string]int{}}
			to.terms, to.read = termsAt(to.terms, places), slices.Clone(to.columns.Columns)
			r.routes, r.byShape[shapeOf(terms)], requests = append(r.routes, to), to, append(requests, source.Request{
				Columns: to.columns.Columns, ValuesOnly: to.columns.ValuesOnly, Where: d.request.Where,
			})
		}
		if _, known := to.buckets[bucketOf(terms...)]; !known {
			to.buckets[bucketOf(terms...)] = len(to.buckets)
			to.firsts = append(to.firsts, d.request)
		}
		to.read, requests = union(to.read, d.request.Columns), append(requests, d.request)
	}
	if len(requests) > 0 {
		if r.request = covering(requests); c.prunesWell(ctx, r) {
			r.routes, r.byShape = nil, nil
		}
	}
	return r, nil
}

// prunesWell reports whether the members' own scans would hardly overlap, as in a table that is partitioned by their key.
func (c *commonSource) prunesWell(ctx context.Context, r *routing) bool {
	whole, err := c.Scan(ctx, r.request)
	if err != nil || whole.Rows < 0 {
		return false
	}
	const samples, allowed = 5, 1.5
	for _, route := range r.routes {
		n, rows := min(samples, len(route.firsts)), 0.0
		for i := range n {
			own, err := c.Scan(ctx, route.firsts[i*len(route.firsts)/n])
			if err != nil || own.Rows < 0 {
				return false
			}
			rows += float64(own.Rows)
		}
		if rows/float64(n)*float64(len(route.firsts)) > allowed*float64(whole.Rows) {
			return false
		}
	}
	return true
}

// deal makes the one scan, and a second if the source finds that it guessed a column's kind wrongly.
func (c *commonSource) deal(ctx context.Context, r *routing) (*dealtRows, error) {
	d, err := c.dealOnce(ctx, r)
	if errors.Is(err, source.ErrRestart) && !errors.Is(err, errDateOrder) {
		d, err = c.dealOnce(ctx, r)
	}
	switch {
	case errors.Is(err, errDateOrder):
		c.abandonForDates()
	case errors.Is(err, partition.ErrNoRoom):
		c.cohort.warn(diag.Warnf(diag.EachScansRepeated, "", "%s is read again for each row, because %v", c.Info().Name, err).
			WithHint("set TMPDIR to a folder with room for the columns that the chart reads"))
	}
	return d, err
}

func (c *commonSource) abandonForDates() {
	c.abandoned.Store(true)
	c.cohort.warn(diag.Warnf(diag.EachScansRepeated, "", "%s is read again for each row, because whether its dates put the day first is judged from all of them", c.Info().Name).
		WithHint(`say how they are written with data.format.parse, as in {"day": "date:'%%d/%%m/%%Y'"}`))
}

var errNotStorable = errors.New("a column is of a kind that cannot be set aside")

func (c *commonSource) dealOnce(ctx context.Context, r *routing) (*dealtRows, error) {
	scan, err := c.Scan(ctx, r.request)
	if err != nil {
		return nil, err
	}
	if !storable(scan.Schema, r.request.Columns) {
		return nil, errNotStorable
	}
	routes := make([]partition.Route, len(r.routes))
	for i, route := range r.routes {
		routes[i].Buckets = route.buckets
		if routes[i].Schema, _, err = (source.Request{Columns: route.read}).Bind(scan.Schema); err != nil {
			return nil, err
		}
		if routes[i].Keys, err = route.x.keysOf(ctx, route.selector, scan.Schema.Names()); err != nil {
			return nil, err
		}
	}
	// Each worker holds a long batch, and more than a few would only wait for the file.
	const mostWorkers, inMemory = 8, 32 << 20
	o := &r.routes[0].x.opts
	t, err := partition.Deal(ctx, scan, routes, partition.Options{
		Workers: min(o.Workers, mostWorkers), BatchRows: r.request.BatchRows,
		InMemory: int(min(inMemory, o.Limits.Get(limits.Memory)/8)), Limits: o.Limits,
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.routes, func(route *route) bool { return route.x.hasDateClues(route.path) }) {
		return nil, errors.Join(errDateOrder, t.Close())
	}
	d := &dealtRows{Table: t}
	if scan.Warnings != nil {
		d.warnings = scan.Warnings()
	}
	return d, nil
}
