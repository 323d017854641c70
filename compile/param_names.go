package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
)

// Param is a parameter that [Options.Params] may set.
type Param struct {
	Name string
	// Selection says that it is not a variable, and Derived that an expression gives its value.
	Selection, Derived bool
}

// Params lists the parameters that [Options.Params] may set. It leaves whatever is wrong with the spec for [Compile] to report.
func Params(doc *spec.Document, opts Options) (all []Param) {
	c := &compiler{opts: opts, limits: opts.Limits, chart: &view.Chart{}}
	c.settleConfig(doc)
	ps := params{diags: &c.diags, env: &expr.Env{Limits: c.limits}}
	ps.collect(doc.View)
	ps.collect(&lang.View{Params: c.config.Params})
	for _, p := range ps.list {
		if p.written != nil {
			all = append(all, Param{Name: p.name, Selection: p.isSelection(), Derived: p.formula != nil})
		}
	}
	return all
}
