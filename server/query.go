package server

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism"
	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/theme"
	"github.com/prism/prism/table"
)

const (
	paramPrefix = "p."     // comes before a parameter's name in a query
	formatKey   = "format" // of a posted spec
	chartKey    = "chart"  // gives an event stream the query of one chart
)

var queryKeys = []string{"width", "height", "scale", "theme", "hover"}

func badQuery(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.ServerBadRequest, "", format, args...)
}

func parseQuery(text string) (url.Values, error) {
	query, err := url.ParseQuery(text)
	if err != nil {
		return nil, badRequest(badQuery("the query cannot be read: %v", err).WithHint("write %% as %%25, and ; as %%3B"))
	}
	return query, nil
}

// queryOptions returns what a query asks of a chart, less the parameters that the grant sets.
func queryOptions(query url.Values, format string, chart *prism.Chart, g Grant) ([]prism.Option, error) {
	if len(query) == 0 {
		return nil, nil
	}
	var opts []prism.Option
	var width, height float64
	open := openParameters(chart, g)
	for _, key := range slices.Sorted(maps.Keys(query)) {
		text, err := query[key][0], error(nil)
		name, isParam := strings.CutPrefix(key, paramPrefix)
		switch {
		case isParam && g.fixes(name):
		case key == formatKey && !slices.ContainsFunc(query[key], func(asked string) bool { return cmp.Or(asked, format) != format }):
		case !isParam && !slices.Contains(queryKeys, key):
			err = checkOtherKey(key, open)
		case len(query[key]) > 1:
			err = badQuery("the query gives %q more than once", key).WithHint(`give several values as one list: ["a","b"]`)
		case isParam:
			var value table.Value
			value, err = paramValue(open, name, text)
			opts = append(opts, prism.Param(name, value))
		case key == "width":
			width, err = positive(key, text)
		case key == "height":
			height, err = positive(key, text)
		case key == "scale":
			var scale float64
			scale, err = positive(key, text)
			opts = append(opts, prism.Scale(scale))
		case key == "theme":
			_, err = theme.Config(text, compile.Vocabulary(), "")
			opts = append(opts, prism.Theme(text))
		case key == "hover":
			var on bool
			if on, err = strconv.ParseBool(cmp.Or(text, "true")); err != nil {
				err = badQuery("hover must be true or false, not %q", text)
			} else if on {
				opts = append(opts, prism.Hover())
			}
		}
		if err != nil {
			return nil, badRequest(err)
		}
	}
	if width > 0 || height > 0 {
		opts = append(opts, prism.Size(width, height))
	}
	return opts, nil
}

func positive(key, text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x > 0) || math.IsInf(x, 0) {
		return 0, badQuery("%s must be a number above zero, not %q", key, text)
	}
	return x, nil
}

// checkOtherKey refuses a key that was meant for the server, since ignoring it would give the wrong chart. Any other may be the hook's, or there to defeat a cache.
func checkOtherKey(key string, open []prism.Parameter) error {
	d := badQuery("the query has no setting %q", key)
	if name, ok := meantParameter(key, open); ok {
		return d.WithHint("did you mean %q?", paramPrefix+name)
	}
	switch near, ok := diag.Nearest(key, append(slices.Clip(queryKeys), formatKey)); {
	case !ok:
		return nil
	case near == formatKey:
		return d.WithHint("ask for one format, as in GET /charts/NAME.png or POST /render?format=png")
	default:
		return d.WithHint("did you mean %q?", near)
	}
}

// meantParameter returns the parameter that a key such as n, P.n, param.n, p_n or params[n] was meant to set.
func meantParameter(key string, open []prism.Parameter) (string, bool) {
	name, dotted := key, false
	if i := strings.IndexAny(key, ".:_-["); i > 0 && slices.Contains([]string{"p", "param", "params", "parameter", "parameters"}, strings.ToLower(key[:i])) {
		name, dotted = strings.TrimSuffix(key[i+1:], "]"), key[i] == '.'
	}
	for _, p := range open {
		if strings.EqualFold(p.Name, key) || strings.EqualFold(p.Name, name) {
			return p.Name, true
		}
	}
	return name, dotted
}
