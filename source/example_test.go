package source_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func ExampleNewRead() {
	ctx := context.Background()
	files := fstest.MapFS{"sales.csv": {Data: []byte("region,amount\nEU,12\nUS,30\nEU,7\n")}}
	sales, err := prism.New(prism.WithFS(files)).OpenSource(ctx, "sales.csv", source.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	rows, warnings, err := source.NewRead(sales).Select("amount").Where(source.Compare("region", source.In, table.String("EU"))).Table(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Row(0), rows.Row(1), len(warnings), sales.Close())
	// Output: {"amount":12} {"amount":7} 0 <nil>
}

// A format that reads a file whole needs only its name and a function. Globs, folders,
// compression, text encodings and caching then work as they do for any other.
func ExampleFormat() {
	pairs := source.Format{
		Types: []string{"pairs"},
		Open: func(_ context.Context, f source.File, opts source.Options) (source.Source, error) {
			if err := opts.Limits.Check(limits.Memory, float64(f.Info().Size), "", "the file"); err != nil {
				return nil, err
			}
			text, err := io.ReadAll(io.NewSectionReader(f, 0, f.Info().Size))
			if err != nil {
				return nil, err
			}
			var keys, values []table.Value
			for line := range strings.Lines(string(text)) {
				key, value, ok := strings.Cut(strings.TrimSpace(line), "=")
				if !ok {
					return nil, fmt.Errorf("line %d has no =", len(keys)+1)
				}
				keys, values = append(keys, table.String(key)), append(values, table.String(value))
			}
			rows, err := table.FromColumns([]string{"key", "value"}, []table.Column{table.ColumnOf(keys...), table.ColumnOf(values...)}, opts.Limits)
			if err != nil {
				return nil, err
			}
			return source.Loaded(opts.Info(f.Info()), rows), f.Close()
		},
	}

	files := fstest.MapFS{"capitals.pairs": {Data: []byte("Norway=Oslo\nPeru=Lima\n")}}
	chart, err := prism.New(prism.WithFS(files), prism.WithFormat(pairs)).Compile([]byte(`data: {url: capitals.pairs}`))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Len(), rows.Row(1))
	// Output: 2 {"key":"Peru","value":"Lima"}
}

// shelf is a catalog of tables in memory.
type shelf map[string]*table.Table

func (s shelf) Open(_ context.Context, ref source.TableRef) (source.Source, error) {
	if rows := s[ref.Name]; rows != nil && ref == (source.TableRef{Name: ref.Name}) {
		return source.FromTable(ref.Name, rows), nil
	}
	return nil, fmt.Errorf("the shelf has no table %q in that cluster and version: %w", ref.Name, fs.ErrNotExist)
}

func (s shelf) Tables(_ context.Context, cluster string) ([]string, error) {
	if cluster != "" {
		return nil, fmt.Errorf("the shelf has no cluster %q: %w", cluster, fs.ErrNotExist)
	}
	return slices.Sorted(maps.Keys(s)), nil
}

func ExampleCatalog() {
	stock, err := table.FromColumns([]string{"item"}, []table.Column{table.ColumnOf(table.String("tea"))}, limits.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	engine := prism.New(prism.WithCatalog(shelf{"stock": stock}))
	chart, err := engine.Compile([]byte(`data: {table: stock}`))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Row(0))

	_, err = engine.OpenSource(context.Background(), "table:sales", source.Settings{})
	fmt.Println(err)
	// Output:
	// {"item":"tea"}
	// error[PRISM_SOURCE_NOT_FOUND]: the shelf has no table "sales" in that cluster and version: file does not exist
}
