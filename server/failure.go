package server

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"

	"github.com/prism/prism/diag"
)

// statusGone is what the metrics record for a client that left before its answer. The number is nginx's.
const statusGone = 499

// refused is an error whose status is known.
type refused struct {
	status int
	error
}

func (r refused) Unwrap() error { return r.error }

func refusal(status int, err error) error { return refused{status, err} }

func badRequest(err error) error { return refusal(http.StatusBadRequest, err) }

// statusOf picks the status for a failure. Where there are several faults, the one that is least the spec's decides.
func statusOf(err error) int {
	if r, ok := errors.AsType[refused](err); ok {
		return r.status
	}
	problems := diag.From(err, diag.InternalError, "")
	for _, kind := range []struct {
		status int
		codes  []diag.Code
	}{
		{statusGone, []diag.Code{diag.RenderCancelled}},
		{http.StatusInternalServerError, []diag.Code{diag.InternalError, diag.CatalogBroken}},
		{http.StatusForbidden, []diag.Code{diag.SourceDenied}},
		{http.StatusServiceUnavailable, []diag.Code{diag.SourceChanged, diag.CatalogBusy}},
		{http.StatusBadGateway, []diag.Code{diag.SourceUnreadable, diag.CatalogUnreachable}},
	} {
		if hasCode(problems, kind.codes...) {
			return kind.status
		}
	}
	return http.StatusUnprocessableEntity
}

func hasCode(problems diag.List, codes ...diag.Code) bool {
	return slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

func (s *Server) fail(x *exchange, err error) {
	status, problems := statusOf(err), diag.From(err, diag.InternalError, "")
	switch status {
	case http.StatusUnauthorized:
		if s.cfg.Token != "" {
			x.Header().Set("WWW-Authenticate", `Bearer realm="prism"`)
		}
	case http.StatusServiceUnavailable:
		x.Header().Set("Retry-After", "1")
	case http.StatusInternalServerError:
		s.cfg.Logger.LogAttrs(x.r.Context(), slog.LevelError, "request failed",
			slog.String("path", x.r.URL.Path), slog.Any("error", problems), slog.Any("cause", problems[0].Cause))
	}
	x.sendJSON(status, problems)
}

func (x *exchange) sendJSON(status int, value any) {
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	_ = json.NewEncoder(x).Encode(value) // if the client has gone, there is nobody to tell
}
