package server

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/prism/prism/diag"
)

// posted answers POST /render.
func (s *Server) posted(x *exchange) error {
	if !s.cfg.AllowPost {
		return refusal(http.StatusForbidden, diag.Errorf(diag.ServerForbidden, "", "this server does not draw posted specs").
			WithHint("start it with --allow-post, or set Config.AllowPost"))
	}
	query, err := parseQuery(x.r.URL.RawQuery)
	if err != nil {
		return err
	}
	format := cmp.Or(query.Get(formatKey), "svg")
	if err := checkFormat(format); err != nil {
		return badRequest(err)
	}
	grant, err := s.grant(x.r, "")
	if err != nil {
		return err
	}
	text, done, err := s.readBody(x)
	if err != nil {
		return err
	}
	defer done()
	a, err := s.fulfil(x.r.Context(), order{posted: text, format: format, query: query, grant: grant})
	if hasCode(diag.From(err, diag.InternalError, ""), diag.SpecSyntax) {
		return badRequest(err)
	} else if err != nil {
		return err
	}
	return s.send(x, format, a)
}

// readBody returns a request's body, which counts as in transit until done is called.
func (s *Server) readBody(x *exchange) (body []byte, done func(), err error) {
	limit, size := s.cfg.Limits.Spec, x.r.ContentLength
	tooLarge := refusal(http.StatusRequestEntityTooLarge, diag.Errorf(diag.LimitExceeded, "", "the spec is over the limit of %d bytes", limit).
		WithHint("put its rows in a file or a table, or raise the limit with --limit spec=VALUE, or in Config.Limits"))
	if size > limit {
		return nil, nil, tooLarge
	} else if size < 0 {
		size = limit
	}
	if done, err = s.gate.carry(size); err != nil {
		return nil, nil, err
	}
	control := http.NewResponseController(x)
	_ = control.SetReadDeadline(time.Now().Add(transferTime)) // not every writer has deadlines
	if body, err = io.ReadAll(http.MaxBytesReader(x.ResponseWriter, x.r.Body, limit)); err == nil {
		_ = control.SetReadDeadline(time.Time{}) // or it would cancel a long render
		return body, done, nil
	}
	if done(); errors.As(err, new(*http.MaxBytesError)) {
		return nil, nil, tooLarge
	}
	return nil, nil, badRequest(badQuery("the spec did not arrive whole"))
}
