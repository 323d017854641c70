package plot

import (
	"context"
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Open opens a source, for the caller to close. Where it is one JSON object around a list of objects, as GeoJSON and the
// answers of most APIs are, the rows are those of its longest such list, unless the settings say where they are.
func Open(ctx context.Context, settings source.Settings, open func(source.Settings) (source.Source, error)) (Data, error) {
	src, err := open(settings)
	if err != nil {
		return Data{}, err
	}
	if rows := extra.TableOf(src); rows == nil || rows.Len() != 1 || src.Info().Format != "json" || settings.Property != "" {
		return Data{Source: src, Settings: settings}, nil
	}
	all, err := profile.Read(ctx, src, profile.Options{Columns: src.Schema().Names(), Values: 1})
	if err != nil {
		return Data{}, errors.Join(err, src.Close())
	}
	longest := &profile.Column{}
	for _, c := range all.Columns {
		if c.Records > longest.Records {
			longest = c
		}
	}
	if longest.Records == 0 {
		return Data{Source: src, Settings: settings}, nil
	}
	if err := src.Close(); err != nil {
		return Data{}, err
	}
	settings.Property = path(longest)
	src, err = open(settings)
	return Data{Source: src, Settings: settings}, err
}

// read describes all the rows. An engine would have to sort and send them, so it is first asked whether they are too many.
func (d Data) read(ctx context.Context, opts profile.Options) (*profile.Table, error) {
	if t := rel.TableOf(d.Source); t != nil {
		_, err := t.Engine.Run(ctx, rel.CountSQL(t.Engine, &rel.Select{From: t}), func(count []table.Column) error {
			err := d.Env.Limits.Check(limits.Rows, count[0].ValueAt(0).Float(), "", "the rows that plot would fetch from "+t.Engine.Product())
			if problem, ok := errors.AsType[diag.Diagnostic](err); ok {
				return problem.WithHint("write a spec, whose aggregates run on the cluster; or plot a view with fewer rows, or raise --limit rows")
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return profile.Read(ctx, d.Source, opts)
}
