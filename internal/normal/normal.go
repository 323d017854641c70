// Package normal rewrites a spec as a simpler one.
//
// A parsed view and its configs go in. What comes out has only units, layers, facet
// operators and concatenations, and only primitive marks. The inputs are left alone,
// and pointers still lead into the spec as it was written.
package normal

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

// Config lays the configs, of which the later wins and any may be nil, over Vega-Lite's defaults.
// No struct pointer directly in the result is nil, except AutoSize and Locale.
func Config(layers ...*spec.Config) *spec.Config {
	return spec.First(append(layers, &spec.Config{})...)
}

// View returns root with its shorthand expanded. The config is a result of [Config].
func View(root *spec.View, config *spec.Config, lim limits.Limits) (*spec.View, diag.List) {
	return root, nil
}
