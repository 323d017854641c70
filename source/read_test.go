package source_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestReadFiltersExactly(t *testing.T) {
	rows, err := table.FromColumns([]string{"name", "x", "id"}, []table.Column{
		table.ColumnOf(table.String("a"), table.String("b"), table.String("c"), table.String("d")),
		table.ColumnOf(table.Float(1), table.Null(), table.Float(math.NaN()), table.Float(2)),
		table.ColumnOf(table.Int(1<<53), table.Int(1<<53+1), table.Int(0), table.Int(0)),
	}, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	read, two := source.NewRead(source.FromTable("t", rows)).Select("name"), table.Int(2)
	for i, c := range []struct {
		read source.Read
		want string
	}{
		{read, "abcd"}, {read.Limit(3), "abc"}, {read.Limit(0), ""},
		{read.Where(source.Compare("x", source.Lt, two)), "a"},
		{read.Where(source.Compare("x", source.Le, two)), "ad"},
		{read.Where(source.Compare("x", source.Gt, two)), ""},
		{read.Where(source.Compare("x", source.Ge, two)), "d"},
		{read.Where(source.Compare("x", source.NotIn, two)), "a"},
		{read.Where(source.Compare("x", source.In, two).Not()), "abc"},
		{read.Where(source.IsNull("x")), "b"},
		{read.Where(source.Compare("id", source.Gt, table.Float(1<<53))), "b"},
		{read.Where(source.IsNull("x").Not()).Where(source.Compare("name", source.Gt, table.String("a"))).Limit(1), "c"},
		{read.Select("nome"), "error"}, {read.Where(source.IsNull("y")), "error"}, {read.Where(source.Compare("name", source.Lt, two)), "error"},
	} {
		got := "error"
		if out, _, err := c.read.Table(t.Context()); err == nil {
			got = ""
			for row := range out.Len() {
				got += out.Column("name").ValueAt(row).String()
			}
		}
		if got != c.want {
			t.Errorf("read %d gave %q, want %q", i, got, c.want)
		}
	}
	if _, err := read.Follow(t.Context(), source.Follow{}); err == nil || !strings.Contains(err.Error(), "cannot be followed") {
		t.Errorf("following plain rows: %v", err)
	}
}

// counting has 50 splits of 40 rows, each row a batch in one reused buffer. It fails at one row.
type counting struct {
	source.Source
	failAt int64
}

func (c counting) Scan(context.Context, source.Request) (*source.Scan, error) {
	scan := &source.Scan{Schema: table.Schema{{Name: "n", Kind: table.KindInt}}}
	for split := range int64(50) {
		scan.Splits = append(scan.Splits, func(_ context.Context, emit func(*source.Batch) error) (err error) {
			n := []int64{0}
			for n[0] = split * 40; n[0] < (split+1)*40 && err == nil; n[0]++ {
				if n[0] == c.failAt {
					return errors.New("broken")
				}
				err = emit(&source.Batch{Columns: []table.Column{&table.IntColumn{Values: n}}, Rows: 1})
			}
			return err
		})
	}
	return scan, nil
}

func TestBatchesComeInOrderUntilAnError(t *testing.T) {
	const cancelAt = 100
	for failAt, want := range map[int64]string{-1: "2000 EOF", 1234: "1234 broken", -2: "context canceled"} {
		ctx, cancel := context.WithCancel(t.Context())
		reader, err := source.NewRead(counting{failAt: failAt}).Select("n").Workers(8).Batches(ctx)
		var next int64
		for ; err == nil; next++ {
			var rows *table.Table
			if rows, err = reader.Next(); err != nil {
				break
			} else if got := rows.Column("n").ValueAt(0).Int(); got != next {
				t.Fatalf("got row %d, want %d", got, next)
			}
			if failAt == -2 && next == cancelAt {
				cancel()
			}
		}
		if got := fmt.Sprint(next, " ", err); !strings.HasSuffix(got, want) || reader.Close() != nil {
			t.Errorf("got %s, want %s", got, want)
		}
		cancel()
	}
}
