package prism

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// Parameter is a parameter as the spec declares it.
type Parameter struct {
	Name string
	// Value is the initial value. It is null if there is none, or if an expression gives it.
	Value table.Value
	// Bind is the spec's "bind": an input such as {"input": "range", "max": 10}, for a selection also one input
	// for each of its fields, "legend" or "scales". It is null if the parameter is not meant for readers to change.
	Bind table.Value
	// Selection says that the parameter has a "select".
	Selection bool
}

// Parameters lists what [Param] can set, in the spec's order.
func (c *Chart) Parameters() []Parameter {
	var all []Parameter
	var visit func(v *lang.View)
	visit = func(v *lang.View) {
		if v == nil {
			return
		}
		for _, p := range v.Params {
			// Of several declarations the first holds, but any of them may have the bind.
			i := slices.IndexFunc(all, func(first Parameter) bool { return first.Name == p.Name })
			if i < 0 {
				i, all = len(all), append(all, Parameter{Name: p.Name, Value: written(p.Value), Selection: p.Select != nil})
			}
			if all[i].Bind.IsNull() {
				all[i].Bind = written(p.Bind)
			}
		}
		for _, child := range slices.Concat(v.Layer, v.Concat, v.HConcat, v.VConcat, []*lang.View{v.Spec}) {
			visit(child)
		}
	}
	visit(c.doc.View)
	if c.doc.Config != nil {
		visit(&lang.View{Params: c.doc.Config.Params})
	}
	return all
}

func written(v *lang.Value) table.Value {
	value, _ := toValue(v) // a spec's value is always JSON
	return value
}

// Description returns the spec's "description".
func (c *Chart) Description() string { return c.doc.View.Description }
