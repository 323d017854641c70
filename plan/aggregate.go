package plan

import (
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/reduce"
)

// reduction is the measures of a node as package reduce takes them.
type reduction struct {
	config reduce.Config
	inputs []dag.Field
}

// reductionOf checks the measures, and lists each of their fields once.
func (c *call) reductionOf(measures []dag.Measure) (reduction, error) {
	o := &c.x.opts
	r := reduction{config: reduce.Config{Measures: make([]reduce.Measure, len(measures)), Zone: o.Zone, Seed: o.Seed, Workers: o.Workers}}
	var known listed.Index[dag.Field]
	binding := func(f dag.Field) dag.Field { return dag.Field{Name: f.Name, Optional: f.Optional} }
	for i, m := range measures {
		switch {
		case !reduce.Known(m.Op):
			return r, c.unknownOperation("aggregate", m.Op, reduce.Ops())
		case m.Op == "count" || m.Op == "values" && m.Field.Name == "":
			r.config.Measures[i] = reduce.Measure{Op: m.Op}
			continue
		case m.Field.Name == "":
			return r, c.Errorf("the operation %q needs a field", m.Op).WithHint(`add "field"; only "count" does without`)
		}
		input := listed.Find(&known, r.inputs, binding, binding(m.Field))
		if input < 0 {
			input, r.inputs = len(r.inputs), append(r.inputs, m.Field)
		}
		r.config.Measures[i] = reduce.Measure{Op: m.Op, Input: input, Param: m.Param}
	}
	return r, nil
}

type aggregateOp struct{ *dag.Aggregate }

func (n aggregateOp) partial(c *call) (partial, error) {
	r, err := c.reductionOf(n.Measures)
	if err != nil {
		return nil, err
	}
	if n.Cross || c.x.uses(skipDerivedKeys) {
		r.config.Derived = derivedKeys(c.v.parent(), n.GroupBy)
	}
	return &grouping{c: c, node: n.Aggregate, reduction: r, groups: reduce.New(r.config)}, nil
}

func (c *call) unknownOperation(kind, op string, known []string) error {
	d := c.Errorf("there is no %s operation %q", kind, op)
	if near, ok := diag.Nearest(op, known); ok {
		return d.WithHint("did you mean %q?", near)
	}
	return d.WithHint("use one of %s", strings.Join(known, ", "))
}
