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

// withDates returns the sources with their dates spelt in ISO 8601: those bound for a
// column of times, and, if the table is new, those of any column that holds nothing else.
func (c *Catalog) withDates(ctx context.Context, name string, opts AddOptions, sources []source.Source) ([]source.Source, diag.List, error) {
	if opts.DateOrder != "" && opts.DateOrder != DayFirst && opts.DateOrder != MonthFirst {
		return nil, nil, diag.Errorf(diag.RenderBadOption, "", "there is no date order %q", opts.DateOrder).WithHint("use %q or %q", DayFirst, MonthFirst)
	}
	if !slices.ContainsFunc(sources, hasNoTypes) {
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
		if !hasNoTypes(src) {
			continue
		}
		fields := src.Schema()
		bySource[i] = map[string]*dateSurvey{}
		for at, f := range fields {
			k := slices.IndexFunc(typed, func(c stored.Column) bool { return columnar.Find(fields, typed, c.Name) == at })
			if f.Kind != table.KindString || k < 0 && !isNew || k >= 0 && !typed[k].Kind().IsTime() {
				continue
			}
			known := slices.IndexFunc(all, func(d *dateSurvey) bool { return d.column == f.Name })
			if known < 0 {
				known, all = len(all), append(all, &dateSurvey{column: f.Name, required: k >= 0})
			}
			bySource[i][f.Name] = all[known]
		}
		if err := surveyDates(ctx, src, bySource[i]); err != nil {
			return nil, nil, err
		}
	}

	var problems diag.List
	for _, d := range all {
		problems = append(problems, d.settle(opts.DateOrder)...)
	}
	sources = slices.Clone(sources)
	for i, surveys := range bySource {
		if slices.ContainsFunc(all, func(d *dateSurvey) bool { return d.order != "" && surveys[d.column] != nil }) {
			sources[i] = respelt{sources[i], surveys}
		}
	}
	return sources, problems.Warnings(), problems.Err()
}

// respelt is a source whose surveyed dates are given in ISO 8601, which is what a table's columns take.
type respelt struct {
	source.Source
	surveys map[string]*dateSurvey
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
					if d := s.surveys[name]; d != nil && d.order != "" {
						out.Columns[k] = d.respell(b.Columns[k])
					}
				}
				return emit(&out)
			})
		}
	}
	scan.Splits = splits
	return scan, nil
}

func (d *dateSurvey) respell(col table.Column) table.Column {
	b := table.NewBuilder(table.KindString, col.Len())
	for row := range col.Len() {
		v := col.ValueAt(row)
		text := strings.TrimSpace(v.String())
		switch millis, kind := readDate(text, d.order); {
		case v.IsNull() || text == "":
			v = table.Null()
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
