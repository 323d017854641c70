package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
)

// Params lists the parameters that [request.Options.Params] may set. It leaves whatever is wrong with the spec for [Compile] to report.
func Params(doc *spec.Document, opts request.Options) (all []request.Param) {
	c := &compiler{opts: opts, limits: opts.Limits, chart: &view.Chart{}}
	c.settleConfig(doc)
	ps := params{diags: &c.diags, env: &expr.Env{Limits: c.limits}}
	ps.collect(doc.View)
	ps.collect(&lang.View{Params: c.config.Params})
	for _, p := range ps.list {
		if p.written != nil {
			all = append(all, request.Param{Name: p.name, Selection: p.isSelection(), Derived: p.formula != nil})
		}
	}
	return all
}
