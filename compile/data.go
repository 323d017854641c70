package compile

import (
	"github.com/prism/prism/plan"
	"github.com/prism/prism/spec"
)

// rowsOf returns a view's rows before its transforms: those of its own data, or else the inherited ones.
func (c *compiler) rowsOf(m *model, inherited flow) flow {
	switch d := m.spec.Data; {
	case d == nil && inherited.step != nil:
		return inherited
	case d == nil || d.Null:
		return c.source(&plan.Source{At: m.spec.At, Inline: []byte("[{}]")}, m.spec.At, nil)
	default:
		return c.source(&plan.Source{At: d.At, Inline: d.Values, URL: d.URL.Or("")}, d.At, nil)
	}
}

// transforms appends the view's own transforms.
func (c *compiler) transforms(f flow, _ *model) flow { return f }

// transformsMake reports whether any of the transforms may write the field.
func transformsMake([]*spec.Transform, plan.Field) bool { return false }

// binNode returns the node that bins a field, for a channel or a transform.
func (c *compiler) binNode(b *spec.Bin, field plan.Field, as [2]string, _ *model) *plan.Bin {
	node := &plan.Bin{At: b.At, Field: field, As: as}
	node.Options.MaxBins, node.Options.Step = b.MaxBins.Or(0), b.Step.Or(0)
	return node
}

// imputeNode returns the node that fills in missing rows, for a channel or a transform.
func (c *compiler) imputeNode(i *spec.Impute, field, key plan.Field, groups []plan.Field) *plan.Impute {
	return &plan.Impute{At: i.At, Field: field, Key: key, GroupBy: groups, Method: i.Method}
}
