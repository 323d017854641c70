package trino

import (
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestALostSnapshotWarns(t *testing.T) {
	for _, c := range []struct {
		query string
		reply reply
		says  string
	}{
		{"AS OF 7 LIMIT 0", reply{columns: "item varchar"}, "columns have changed"},
		{"AS OF 7 LIMIT 0", reply{failure: "GENERIC_INTERNAL_ERROR"}, "it went wrong"},
		{"connector_name", reply{failure: "GENERIC_INTERNAL_ERROR"}, "it went wrong"},
		{"$refs", reply{failure: "PERMISSION_DENIED"}, "it went wrong"},
		{"$refs", reply{failure: "TABLE_NOT_FOUND"}, ""},
	} {
		f := newFake(t, httptest.NewServer, counts)
		f.snapshot, f.override = "7", func(sql string) (reply, bool) { return c.reply, strings.Contains(sql, c.query) }
		chart, _ := f.engine(t).Compile([]byte(byItem))
		warnings, err := chart.Render(t.Context(), io.Discard)
		if err != nil || (len(warnings) == 0) != (c.says == "") || !strings.Contains(warnings.Error(), c.says) {
			t.Errorf("%+v: got %v and %v", c, warnings, err)
		}
	}
}

func TestABatchQueriesForEachRow(t *testing.T) {
	rows, _ := table.FromInline([]byte(`[{"id": "1234567890123456781"}, {"id": "1234567890123456782"}]`), nil, limits.Limits{})
	for _, snapshot := range []string{"", "7"} {
		f := newFake(t, httptest.NewServer, counts)
		f.snapshot = snapshot
		chart, _ := f.engine(t).Compile([]byte(`{params: [{name: id, value: ""}], transform: [{filter: datum.store == id}], ` + byItem[1:]))
		warnings, err := prism.Batch{Charts: []*prism.Chart{chart}, Rows: rows}.Render(t.Context(), func(out prism.Output) error { return out.Err })
		if warned := len(warnings) == 1 && warnings[0].Code == diag.EachScansRepeated; err != nil || warned != (snapshot == "") {
			t.Errorf("snapshot %q: got %v and %v", snapshot, warnings, err)
		}
		if sql := strings.Join(seen(f, &f.queries), "\n"); strings.Count(sql, `"store" = 123456789012345678`) != 2 {
			t.Errorf("the ids are not exact in %s", sql)
		}
	}
}

func TestPlotCountsBeforeItFetches(t *testing.T) {
	f := newFake(t, httptest.NewServer, func(string) reply { return reply{columns: "n bigint", pages: []string{"[[6]]"}} })
	src, err := f.engine(t).OpenSource(t.Context(), "table:sales", source.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = plot.Choose(t.Context(), plot.Data{Source: src, Env: expr.Env{Limits: limits.Limits{Rows: 5}}}, plot.Request{X: "item"})
	if _, hint := wantError(t, err, diag.ResolveTooManyRows, "plot would fetch"); !strings.Contains(hint, "write a spec") || len(seen(f, &f.queries)) != 1 {
		t.Errorf("%s, after %q", hint, f.queries)
	}
}

func TestFineTimesAreCutAndNotRounded(t *testing.T) {
	for _, raw := range []string{"timestamp", "timestamp with time zone"} {
		for precision, want := range map[int]bool{6: false, 9: true} {
			stored := column{Name: "at", TypeSignature: signature{raw: raw, precision: precision}}.stored()
			sql := rel.SQL(dialect{}, &rel.Select{From: &rel.Table{Path: []string{"t"}}}, []*rel.Expr{stored.Value})
			if strings.Contains(sql, `'(\.\d{6})\d+', '$1'`) != want {
				t.Errorf("%s(%d) is read as %s", raw, precision, sql)
			}
		}
	}
}
