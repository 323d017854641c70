// Package explain describes how a chart gets its rows.
//
// Chart.Explain and Chart.Analyze of package prism return a [Plan]. Its fields and their JSON are stable.
// Which steps a spec gives, and the words of a step's Kind and Detail, may change as the optimiser does.
package explain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

// Plan is the steps of a chart as they will run, or as they ran. Each step comes after its inputs.
type Plan []Step

// Step is one node of a [Plan].
type Step struct {
	ID      int          `json:"id"`   // its place in the Plan, from 1
	Kind    string       `json:"kind"` // "Source", "Filter" and so on
	Detail  string       `json:"detail,omitempty"`
	Pointer diag.Pointer `json:"pointer"`
	Inputs  []int        `json:"inputs,omitempty"`

	// Columns are those that a Source reads. Until it has been opened, they are the names wanted of it, or "*".
	Columns []string `json:"columns,omitempty"`

	// Estimate is a guess at its rows, from a catalog's statistics; 0 if there is none.
	Estimate int64 `json:"estimate,omitempty"`

	// Engine names the query engine that runs the step, if Prism does not.
	Engine string `json:"engine,omitempty"`
	// Query is the SQL that gives the step's rows. Until it has run, <...> stands for a value that another query will give.
	Query string `json:"query,omitempty"`
	// Kept says why the engine that holds the step's input cannot run it.
	Kept string `json:"kept,omitempty"`

	// Run is nil unless the step has run, or was found in the cache, in an analysis.
	Run *Run `json:"run,omitempty"`
}

// Run holds the figures of a step that has run.
type Run struct {
	Rows     int64         `json:"rows"`
	Time     time.Duration `json:"nanoseconds"` // summed over workers, without that of its inputs
	Cached   bool          `json:"cached,omitempty"`
	Streamed bool          `json:"streamed,omitempty"` // its rows went by in batches, and were never held together
	QueryID  string        `json:"queryId,omitempty"`  // the engine's, for the step's Query

	// The rest is set for a Source.
	Fields          int    `json:"fields,omitempty"` // that it has, read or not
	Where           string `json:"where,omitempty"`  // the predicate that it was given
	Scans           int    `json:"scans,omitempty"`
	Files           int    `json:"files,omitempty"`
	FilesPruned     int    `json:"filesPruned,omitempty"`
	RowGroups       int    `json:"rowGroups,omitempty"`
	RowGroupsPruned int    `json:"rowGroupsPruned,omitempty"`
	BytesRead       int64  `json:"bytesRead,omitempty"`
}

// String prints one step a line, with its query below it.
func (p Plan) String() string {
	var b strings.Builder
	for _, s := range p {
		fmt.Fprintf(&b, "#%d %s", s.ID, s.Kind)
		if len(s.Inputs) > 0 {
			b.WriteString(strings.NewReplacer("[", "(#", " ", ", #", "]", ")").Replace(fmt.Sprint(s.Inputs)))
		}
		if s.Detail != "" {
			b.WriteString(" " + diag.Printable(s.Detail))
		}
		if notes := s.Notes(); len(notes) > 0 {
			b.WriteString("  [" + diag.Printable(strings.Join(notes, "; ")) + "]")
		}
		b.WriteByte('\n')
		for line := range strings.Lines(s.Query) {
			b.WriteString("    " + diag.Printable(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	return b.String()
}

// Notes puts the step's columns and figures into short phrases.
func (s Step) Notes() []string {
	var notes []string
	add := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	columns := strings.Join(s.Columns, ", ")
	add(s.Engine != "", "on %s", s.Engine)
	add(s.Kept != "", "in Prism, because %s", s.Kept)
	add(s.Estimate > 0, "about %d rows expected", s.Estimate)
	r := s.Run
	if r == nil {
		add(columns != "", "columns: %s", columns)
		return notes
	}
	add(r.Rows == 1, "1 row")
	add(r.Rows != 1, "%d rows", r.Rows)
	add(r.Cached, "cache hit")
	add(!r.Cached, "%.2f ms", r.Time.Seconds()*1000)
	add(r.QueryID != "", "query %s", r.QueryID)
	add(r.Streamed, "streamed")
	add(r.Scans > 1, "%d scans", r.Scans)
	add(r.Fields > 0, "%d of %d columns: %s", len(s.Columns), r.Fields, cmp.Or(columns, "none"))
	add(r.Where != "", "where %s", r.Where)
	add(r.Files > 1 || r.FilesPruned > 0, "%d of %d files pruned", r.FilesPruned, r.Files)
	add(r.RowGroups > 0, "%d of %d row groups pruned", r.RowGroupsPruned, r.RowGroups)
	add(r.BytesRead > 0, "%d bytes read", r.BytesRead)
	return notes
}
