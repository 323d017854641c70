package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
)

// ParamNames lists the parameters that [Options.Params] may set. It leaves whatever is wrong with the spec for [Compile] to report.
func ParamNames(doc *spec.Document, opts Options) (names []string) {
	c := &compiler{opts: opts, limits: opts.Limits, chart: &view.Chart{}}
	c.settleConfig(doc)
	ps := params{diags: &c.diags, env: &expr.Env{Limits: c.limits}}
	ps.collect(doc.View)
	ps.collect(&spec.View{Params: c.config.Params})
	for _, p := range ps.list {
		if p.written != nil {
			names = append(names, p.name)
		}
	}
	return names
}
