package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// DateOrder says which of its numbers is the day in a date such as 1/2/2025.
type DateOrder string

// The orders. Without one, the dates themselves must show it, as 1/31/2025 does.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// hasNoTypes reports whether a source's dates can only be text, or may have been typed in as text.
func hasNoTypes(src source.Source) bool {
	members, _ := columnar.Members(src)
	return members == nil && slices.Contains([]string{"csv", "tsv", "dsv", "json", "jsonl", "ndjson", "xlsx"}, src.Info().Format)
}

// hasExactTypes reports whether a source is a table or Parquet, whose text stays text unless dates are asked for.
func hasExactTypes(src source.Source) bool {
	_, isTable := src.(*reader)
	members, _ := columnar.Members(src)
	return isTable || members != nil || columnar.Physical(src) != nil
}

// withDates returns the sources with their dates spelt in ISO 8601: those bound for a column of times, and, if the
// table is new, those of any column that holds nothing else. Misfits names the columns known to hold something else.
func (c *Catalog) withDates(ctx context.Context, name string, opts AddOptions, sources []source.Source, misfits map[string]bool) ([]source.Source, diag.List, error) {
	if opts.DateOrder != "" && opts.DateOrder != DayFirst && opts.DateOrder != MonthFirst {
		return nil, nil, diag.Errorf(diag.RenderBadOption, "", "there is no date order %q", opts.DateOrder).WithHint("use %q or %q", DayFirst, MonthFirst)
	}
	mayHaveDates := func(src source.Source) bool { return hasNoTypes(src) || hasExactTypes(src) }
	if !slices.ContainsFunc(sources, mayHaveDates) {
		return sources, nil, nil
	}
	typed, err := opts.parse()
	if err != nil {
		return nil, nil, err
	}
	s, err := c.snapshot(ctx, c.cfg.Cluster, name)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err == nil {
		typed = s.def.Schema.Columns
	} else if !isNew {
		return nil, nil, err
	}

	var all []*dateSurvey
	bySource := make([]map[string]*dateSurvey, len(sources))
	for i, src := range sources {
		if !mayHaveDates(src) {
			continue
		}
		fields := src.Schema()
		bySource[i] = map[string]*dateSurvey{}
		for at, f := range fields {
			k := slices.IndexFunc(typed, func(c stored.Column) bool { return columnar.Find(fields, typed, c.Name) == at })
			asked := opts.DateOrder != ""
			required, text := k >= 0 && typed[k].Kind().IsTime(), k >= 0 && typed[k].Type == stored.String && asked
			if guessed := k < 0 && isNew && (asked || hasNoTypes(src)); f.Kind != table.KindString || !required && !text && !guessed {
				continue
			}
			known := slices.IndexFunc(all, func(d *dateSurvey) bool { return d.column == f.Name })
			if known < 0 {
				known, all = len(all), append(all, &dateSurvey{column: f.Name, required: required, text: text, misfit: misfits[f.Name] || k >= 0 && misfits[typed[k].Name]})
			}
			bySource[i][f.Name] = all[known]
		}
		if err := surveyDates(ctx, src, bySource[i]); err != nil {
			return nil, nil, err
		}
	}

	var problems diag.List
	for _, d := range all {
		problems = append(problems, d.settle(opts.DateOrder, name)...)
	}
	sources = slices.Clone(sources)
	for i, surveys := range bySource {
		if slices.ContainsFunc(all, func(d *dateSurvey) bool {
			return surveys[d.column] != nil && (d.order != "" || d.required && hasExactTypes(sources[i]))
		}) {
			sources[i] = respelt{Source: sources[i], surveys: surveys}
		}
	}
	return sources, problems.Warnings(), problems.Err()
}

// respelt is a source whose surveyed dates are given in ISO 8601, which is what a table's columns take.
type respelt struct {
	source.Source
	surveys map[string]*dateSurvey
	deleted []int64 // if the source is a file of a table
}

// Physical lets the other columns of a Parquet file be copied exactly.
func (s respelt) Physical() *pqfile.File { return columnar.Physical(s.Source) }

// retype gives the respelt columns the type of their dates.
func (s respelt) retype(columns []stored.Column) []stored.Column {
	for i, c := range columns {
		switch d := s.surveys[c.Name]; {
		case d == nil || d.order == "" || c.Type != stored.String:
		case d.timed:
			columns[i].Type, columns[i].Wall = stored.Timestamp, true
		default:
			columns[i].Type = stored.Date
		}
	}
	return columns
}

func (s respelt) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	scan, err := s.Source.Scan(ctx, req)
	if err != nil {
		return nil, err
	}
	splits := make([]source.Split, len(scan.Splits))
	for i, split := range scan.Splits {
		splits[i] = func(ctx context.Context, emit func(*source.Batch) error) error {
			return split(ctx, func(b *source.Batch) error {
				out := *b
				out.Columns = slices.Clone(b.Columns)
				for k, name := range req.Columns {
					if d := s.surveys[name]; d != nil && (d.order != "" || d.required) {
						out.Columns[k] = d.respell(b.Columns[k], b.Offset, within(s.deleted, b.Offset, b.Rows))
					}
				}
				return emit(&out)
			})
		}
	}
	scan.Splits = splits
	return scan, nil
}

// respell rewrites the rows from first. Those that are gone were not surveyed, and are converted before they are dropped, so they get a date that fits.
func (d *dateSurvey) respell(col table.Column, first int64, gone []int64) table.Column {
	if d.order == "" && len(gone) == 0 {
		return col
	}
	b := table.NewBuilder(table.KindString, col.Len())
	for row := range col.Len() {
		v := col.ValueAt(row)
		if len(gone) > 0 && gone[0] == first+int64(row) {
			v, gone = table.String("1970-01-01"), gone[1:]
		} else if d.order == "" {
			b.Append(v)
			continue
		}
		text := strings.TrimSpace(v.String())
		switch millis, kind := readDate(text, d.order); {
		case v.IsNull() || text == "":
			v = table.Null()
		case isoKind(text) != calendar.Invalid && isoKind(text) != calendar.DateOnly: // it may have more digits than a chart reads
		case kind == calendar.Instant:
			v = table.String(table.Timestamp(millis * 1000).String())
		case kind == calendar.DateOnly && !d.timed:
			v = table.String(table.Date(int32(millis / calendar.MsPerDay)).String())
		case kind != calendar.Invalid:
			v = table.String(table.WallTimestamp(millis * 1000).String())
		}
		b.Append(v)
	}
	return b.Column()
}
