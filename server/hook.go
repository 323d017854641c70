package server

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"slices"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Hook says who a request is from, and what they get. It is called from many goroutines.
//
// The chart is a name such as "sales", which may not exist. It is empty for the page, the metrics and a posted spec.
// The list of charts and an event stream call the hook with no name and then with each chart's, and a stream does so again at each check.
// The health check and the page's assets never call it.
//
// An error refuses the request, and keeps a chart out of the list and the stream: [ErrSignIn] with 401, [fs.ErrPermission]
// with 403, [fs.ErrNotExist] with 404, and any other with 500. Its text is never shown to the client.
type Hook func(r *http.Request, chart string) (Grant, error)

// ErrSignIn is what a [Hook] returns for a request that has no valid credentials.
var ErrSignIn = errors.New("not signed in")

// Grant is what a [Hook] gives a request. All of it beats the query, and is part of the ETag and of the key of a cached chart.
type Grant struct {
	// Caller is passed to stores and catalogs.
	Caller source.Caller
	// Params are as for [prism.Param], and the page shows no control for them. A chart that lacks one of them fails.
	Params map[string]any
	// Data is as for [prism.Data].
	Data map[string]*table.Table
	// Options are any others, such as the user's time zone. Parameters belong in Params.
	Options []prism.Option
}

func (s *Server) grant(r *http.Request, chart string) (Grant, error) {
	if s.cfg.Hook == nil {
		return Grant{Caller: source.CallerOf(r.Context())}, nil
	}
	var g Grant
	err := guard.Call(func() (err error) {
		g, err = s.cfg.Hook(r, chart)
		return err
	})
	switch {
	case err == nil:
		return g, nil
	case r.Context().Err() != nil:
		err = r.Context().Err()
	case errors.Is(err, ErrSignIn):
		err = refusal(http.StatusUnauthorized, diag.Errorf(diag.ServerSignIn, "", "you are not signed in"))
	case errors.Is(err, fs.ErrPermission):
		err = refusal(http.StatusForbidden, diag.Errorf(diag.ServerForbidden, "", "you may not see this"))
	case errors.Is(err, fs.ErrNotExist):
		err = noSuchChart(chart)
	default:
		err = diag.Errorf(diag.InternalError, "", "the server could not prepare this request").WithHint("its log has the cause").WithCause(err)
	}
	return Grant{}, err
}

func (g Grant) options() []prism.Option {
	opts := slices.Clone(g.Options)
	for _, name := range slices.Sorted(maps.Keys(g.Params)) {
		opts = append(opts, prism.Param(name, g.Params[name]))
	}
	for name, rows := range g.Data {
		opts = append(opts, prism.Data(name, rows))
	}
	return opts
}

// fixes reports whether the grant sets a parameter, by any spelling: "my tenant" and my_tenant name the same one.
func (g Grant) fixes(param string) bool {
	for name := range g.Params {
		if expr.Identifier(name) == expr.Identifier(param) {
			return true
		}
	}
	return false
}
