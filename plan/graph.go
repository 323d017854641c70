package plan

import (
	"slices"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lazy"
)

// vertex is a node in one executor: its place in the graph, and what has come of it.
type vertex struct {
	dag.Description
	operator
	node    dag.Node
	id      int // its place in Executor.vertices, where inputs come first
	in, out []*vertex

	root    bool
	held    bool      // something needs its rows all together
	need    columnSet // what its consumers read, between them
	origin  *vertex   // the nearest ancestor whose rows do not flow: where a pass to it would start
	thinned bool      // it, or a step since origin, is selective
	top     int       // of a Window, the last rank that must be exact; or zero

	result lazy.Cell[*result]
	key    lazy.Cell[string]
	feed   *feed // set for a Source

	rows     atomic.Int64 // that it gave, or unknownRows
	spent    atomic.Int64 // nanoseconds
	sieved   atomic.Bool  // though held, it was streamed past a join's left keys
	cached   atomic.Bool  // its result came from the cache
	recalled atomic.Bool  // its figures came from there, with the result of a later step

	// Guarded by Executor.mu.
	warnings  diag.List
	claim     *stage               // the scan that feeds it, once there is one
	missed    *nearMiss            // of a Join
	dateClues map[string]dateSigns // of a Resolve, by column
}

const unknownRows = -1

// builder turns nodes into vertices.
type builder struct {
	x     *Executor
	equal map[uint64][]*vertex // by the hash of kind, text and inputs
}

func (b *builder) add(n dag.Node) *vertex {
	if v, ok := b.x.vertexOf[n]; ok {
		return v
	}
	v := &vertex{node: n, operator: operatorOf(n)}
	v.Text = make([]byte, 0, 96)
	n.Describe(&v.Description)
	v.in = make([]*vertex, len(v.Inputs))
	for i, in := range v.Inputs {
		v.in[i] = b.add(in)
	}
	if twin := b.twin(v); twin != nil {
		b.x.vertexOf[n] = twin
		return twin
	}
	v.id = len(b.x.vertices)
	v.rows.Store(unknownRows)
	b.x.vertices, b.x.vertexOf[n] = append(b.x.vertices, v), v
	if s, ok := n.(*dag.Source); ok {
		v.feed = &feed{node: s}
	}
	for i, in := range v.in {
		in.out = append(in.out, v)
		in.held = in.held || i > 0 || !b.x.takesBatches(v)
	}
	return v
}

// trace finds the origin of every vertex, once it is known which are held.
func (x *Executor) trace() {
	for _, v := range x.vertices {
		v.origin, v.thinned = v.parent(), v.Selective
		if parent := v.origin; parent != nil && x.flows(parent) {
			v.origin, v.thinned = parent.origin, v.Selective || parent.thinned
		}
	}
}

// isRowwise reports whether what v makes of a row is the same whatever rows come with it.
func (v *vertex) isRowwise() bool {
	if join, ok := v.node.(*dag.Join); ok {
		return join.Kind != dag.JoinFull
	}
	return v.mapper != nil && !slices.ContainsFunc(v.Programs, func(p dag.Program) bool { return p.Uses.Random })
}

func (v *vertex) reduces() bool { return v.reducer != nil }

// takesBatches reports whether v can work on its first input a batch at a time.
func (x *Executor) takesBatches(v *vertex) bool {
	return x.uses(streamScans) && (v.reduces() || v.isRowwise())
}

// flows reports whether the rows of v go on to its consumers in batches, never held.
func (x *Executor) flows(v *vertex) bool {
	return x.uses(streamScans) && !v.held && v.isRowwise()
}

func (x *Executor) uses(rule rules) bool { return x.opts.without&rule == 0 }

// parent returns the vertex that v takes its rows from, or nil.
func (v *vertex) parent() *vertex {
	if len(v.in) == 0 {
		return nil
	}
	return v.in[0]
}

// lineage yields v and then each vertex whose columns pass through to it.
func (v *vertex) lineage(yield func(*vertex) bool) {
	for ; v != nil && yield(v) && !v.Closed; v = v.parent() {
	}
}

// makes reports whether v writes the named column, whether or not it was there.
func (v *vertex) makes(column string) bool {
	return slices.Contains(v.Writes, column) || slices.Contains(v.Rewrites, column)
}

// upstream lists v and all that it is computed from, in an order that depends only on the shape of the graph.
func (v *vertex) upstream() []*vertex {
	list, seen := []*vertex{v}, map[*vertex]bool{v: true}
	for i := 0; i < len(list); i++ {
		for _, in := range list[i].in {
			if !seen[in] {
				list, seen[in] = append(list, in), true
			}
		}
	}
	return list
}
