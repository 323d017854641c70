package plan

import (
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/reduce"
)

// Aggregate gives one row a group, in the order first seen: its keys, each
// named [Field.Column], then its measures. No rows give no groups, even without GroupBy.
type Aggregate struct {
	In       Node
	At       diag.Pointer
	GroupBy  []Field
	Measures []Measure
	// Cross adds an empty group for each combination of keys that has no rows.
	Cross bool
}

// Measure is one operation on one field.
type Measure struct {
	// Op is the operation as Vega-Lite spells it: "count", "mean", "argmax".
	// Argmin and argmax give the whole row as an object. A Window also takes "rank", "lag" and the like.
	Op    string
	Field Field   // ignored by "count", and by the ranks of a Window
	Param float64 // the rate of "exponential"; the offset, tiles or place of a window operation
	As    string
}

func (n *Aggregate) describe(d *description) {
	d.step("Aggregate", n.At, n.In)
	d.measures(n.Measures)
	d.fields("by:", n.GroupBy)
	d.flag("cross", n.Cross)
	for _, f := range n.GroupBy {
		d.rewrites = append(d.rewrites, f.Column())
	}
	d.closed = true
}

func (d *description) measures(ms []Measure) {
	for i, m := range ms {
		d.item("", i)
		d.name(m.Op)
		switch {
		case m.Op == "count" || m.Field.Name == "":
		case reduce.Numeric(m.Op):
			d.operand(m.Field)
		default:
			d.field(m.Field)
		}
		d.number("param", m.Param)
		d.as(m.As)
		switch m.Op {
		case "argmin", "argmax", "values":
			d.readsAll = true
		case "ci0", "ci1":
			d.seeded = true
		}
	}
}

// reduction is the measures of a node as package reduce takes them.
type reduction struct {
	config reduce.Config
	inputs []Field
}

// reductionOf checks the measures, and lists each of their fields once.
func (c *call) reductionOf(measures []Measure) (reduction, error) {
	o := &c.x.opts
	r := reduction{config: reduce.Config{Measures: make([]reduce.Measure, len(measures)), Zone: o.Zone, Seed: o.Seed, Workers: o.Workers}}
	var known listed.Index[Field]
	binding := func(f Field) Field { return Field{Name: f.Name, Optional: f.Optional} }
	for i, m := range measures {
		switch {
		case !reduce.Known(m.Op):
			d := c.errorf("there is no aggregate operation %q", m.Op).WithHint("use one of %s", strings.Join(reduce.Ops(), ", "))
			if near, ok := diag.Nearest(m.Op, reduce.Ops()); ok {
				d = d.WithHint("did you mean %q?", near)
			}
			return r, d
		case m.Op == "count" || m.Op == "values" && m.Field.Name == "":
			r.config.Measures[i] = reduce.Measure{Op: m.Op}
			continue
		case m.Field.Name == "":
			return r, c.errorf("the operation %q needs a field", m.Op).WithHint(`add "field"; only "count" does without`)
		}
		input := listed.Find(&known, r.inputs, binding, binding(m.Field))
		if input < 0 {
			input, r.inputs = len(r.inputs), append(r.inputs, m.Field)
		}
		r.config.Measures[i] = reduce.Measure{Op: m.Op, Input: input, Param: m.Param}
	}
	return r, nil
}

func (n *Aggregate) partial(c *call) (partial, error) {
	r, err := c.reductionOf(n.Measures)
	if err != nil {
		return nil, err
	}
	if n.Cross || c.x.uses(SkipDerivedKeys) {
		r.config.Derived = derivedKeys(c.v.parent(), n.GroupBy)
	}
	return &grouping{c: c, node: n, reduction: r, groups: reduce.New(r.config)}, nil
}
