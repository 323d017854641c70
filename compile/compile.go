// Package compile is the stage that turns a spec into a view tree and the plan
// that feeds it. Programs use package prism, which calls it.
//
// A parsed document and the settings of one render go in. Shorthand, config,
// inheritance, parameters and every default of Vega-Lite are settled here, so
// that no later stage reads the spec. No data is read.
package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/theme"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// compiler holds what the passes share.
type compiler struct {
	opts   request.Options
	limits limits.Limits
	config *lang.Config
	zone   *calendar.Zone
	locale *format.Locale
	top    *lang.View
	diags  diag.List
	chart  *view.Chart

	params  params
	sources []*step
	units   []*unit
	scales  []*scaleSet

	sourcesAlike lookalikes
	roots        listed.Index[dag.Node] // of chart.Roots
}

// Compile returns the chart that a document describes, and all that is wrong with it. If any of that is an error, the chart is nil.
func Compile(doc *spec.Document, opts request.Options) (*view.Chart, diag.List) {
	c := &compiler{opts: opts, limits: opts.Limits, chart: &view.Chart{}}
	if err := checkChains(doc.View, c.limits); err != nil {
		return nil, diag.From(err, diag.LimitExceeded, "")
	}
	c.chart.Names.Values = map[string]view.Late[table.Value]{}
	c.settleConfig(doc)
	if bound := c.bindParams(doc); bound != doc {
		doc = bound
		c.settleConfig(doc)
	}
	if c.diags.HasErrors() {
		return nil, c.diags
	}
	if opts.RowsOnly {
		c.top = doc.View
		root := &model{spec: c.top, kind: layerKind}
		c.declareSelections()
		c.chart.Rows = c.rowsRoot(c.transforms(c.rowsOf(root, flow{}), root).step)
	} else {
		var problems diag.List
		c.top, problems = normal.View(doc.View, c.config, primitives, c.limits)
		if c.report(problems...); c.diags.HasErrors() {
			return nil, c.diags
		}
		c.draw(c.model(c.top, nil, ""))
	}
	if !c.diags.HasErrors() {
		c.finishData()
	}
	if c.diags.HasErrors() {
		return nil, c.diags
	}
	for _, s := range c.sources {
		s.link()
	}
	return c.chart, c.diags
}

// draw runs the passes. Each needs what those before it have settled.
func (c *compiler) draw(root *model) {
	if c.diags.HasErrors() {
		return
	}
	c.shareScales(root)
	c.declareScales()
	c.declareSelections()
	c.settleSizes(root)
	c.projections(root)
	c.planRows(root, flow{})
	c.defineScales()
	c.checkSteps(root)
	c.chart.Root = c.tree(root)
	c.guides(root)
	c.chart.Page = c.page(root)
	c.nameSizes(root)
}

func (c *compiler) settleConfig(doc *spec.Document) {
	c.config = normal.Config(c.theme(doc), doc.Embed, c.opts.Config, doc.Config, c.opts.Over)
	if name, ok := c.config.Timezone.Get(); ok {
		var err error
		c.zone, err = calendar.LoadZone(name)
		c.badName(err, c.config.Timezone.At)
	}
	c.locale = c.localeOf(c.config.Locale)
	c.chart.Zone, c.chart.Locale = c.zone, c.locale
}

// badName reports a zone or locale that does not exist. One with no place in a spec or config came from an option.
func (c *compiler) badName(err error, at diag.Pointer) {
	if at == "" {
		c.fail(err, diag.RenderBadOption, at)
	} else {
		c.fail(err, diag.SpecBadValue, at)
	}
}

func (c *compiler) theme(doc *spec.Document) *lang.Config {
	if c.opts.Theme != "" {
		config, err := theme.Config(c.opts.Theme, Vocabulary(), "")
		c.fail(err, diag.RenderBadOption, "")
		return config
	}
	name, ok := doc.Theme.Get()
	if !ok {
		return nil
	}
	// The spec may have been written for a page that registers themes of its own.
	config, err := theme.Config(name, Vocabulary(), doc.Theme.At)
	for _, d := range diag.From(err, diag.SpecBadValue, doc.Theme.At) {
		d.Severity = diag.Warning
		c.report(d)
	}
	return config
}

func (c *compiler) report(problems ...diag.Diagnostic) { c.diags = append(c.diags, problems...) }

// fail reports an error, if there is one. The code and pointer are for one that is not a diagnostic already.
func (c *compiler) fail(err error, code diag.Code, at diag.Pointer) {
	c.report(diag.From(err, code, at)...)
}
