package server

import (
	"context"
	"net/http"

	"github.com/prism/prism/table"
)

// listing is one chart in the answer to GET /charts.
type listing struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Params      []control `json:"params"`
	Broken      bool      `json:"broken,omitempty"`
}

type control struct {
	Name      string      `json:"name"`
	Value     table.Value `json:"value"`
	Bind      table.Value `json:"bind"`
	Selection bool        `json:"selection,omitempty"`
}

// list answers GET /charts.
func (s *Server) list(x *exchange) error {
	if _, err := s.grant(x.r, ""); err != nil {
		return err
	}
	charts := []listing{}
	for _, name := range s.library.names() {
		grant, err := s.grant(x.r, name)
		if err != nil && statusOf(err) < http.StatusInternalServerError {
			continue
		}
		entry := listing{Name: name, Params: []control{}, Broken: true}
		if err == nil {
			if err := s.gate.run(x.r.Context(), func(context.Context) error { s.describe(&entry, grant); return nil }); err != nil {
				return err
			}
		}
		charts = append(charts, entry)
	}
	x.sendJSON(http.StatusOK, charts)
	return nil
}

func (s *Server) describe(entry *listing, g Grant) {
	chart, err := s.library.chart(entry.Name)
	if err != nil {
		return // asking for the chart says what is wrong
	}
	entry.Description, entry.Broken = chart.Description(), false
	for _, p := range openParameters(chart, g) {
		entry.Params = append(entry.Params, control{p.Name, p.Value, p.Bind, p.Selection})
	}
}
