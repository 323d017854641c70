//go:build integration

package trino

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/explain"
)

func output(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := exec.Command(*binary, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestIntegrationCommands(t *testing.T) {
	for _, c := range []struct{ path, args, want string }{
		{"/tpch/tiny", "table list", "customer lineitem nation orders"},
		{"/tpch", "table list", "tiny.lineitem"},
		{"/tpch", "table describe tiny.orders", "totalprice float orderdate date"},
		{"/tpch/tiny", "plot table:orders -x orderpriority -y totalprice --format svg", ">1-URGENT<"},
	} {
		if got := output(t, "", append(strings.Fields(c.args), "--catalog", "trino://"+address+c.path)...); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %.1000s, want %s", c.args, got, c.want)
		}
	}
}

func TestIntegrationTypes(t *testing.T) {
	execute(t, `CREATE TABLE IF NOT EXISTS memory.default.types AS SELECT TINYINT '-3' a, 9007199254740993 b, REAL '0.5' c, DECIMAL '12.25' d, CAST('x' AS char(1)) e,
		DATE '1969-12-31' f, TIMESTAMP '2021-03-28 03:00:00.123456789 Europe/Berlin' g, TIME '01:02:03' h, UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' i,
		X'ff00' j, ARRAY[1, NULL] k, MAP(ARRAY['p'], ARRAY[DATE '2020-01-01']) l, CAST(ROW(1, 'y') AS ROW(q int, r varchar)) m, JSON '{"s":[true]}' n`)
	const want = `[{"a":-3,"b":9007199254740993,"c":0.5,"d":12.25,"e":"x","f":"1969-12-31","g":"2021-03-28T01:00:00.123456Z","h":"01:02:03",` +
		`"i":"12151fd2-7586-11e9-8f9e-2a86e4085a59","j":"ff00","k":[1,null],"l":{"p":"2020-01-01"},"m":{"q":1,"r":"y"},"n":{"s":[true]}}]`
	got := output(t, "data: {table: memory.default.types}", "data", "-", "--format", "json", "--catalog", "trino://"+address)
	if got = strings.ReplaceAll(got, " ", ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestIntegrationIcebergVersions(t *testing.T) {
	name := fmt.Sprint("iceberg.db.t", time.Now().UnixNano())
	execute(t, "CREATE SCHEMA IF NOT EXISTS iceberg.db")
	execute(t, "CREATE TABLE "+name+" AS SELECT 'a' AS item")
	first := execute(t, `SELECT snapshot_id FROM iceberg.db."`+strings.TrimPrefix(name, "iceberg.db.")+`$refs"`)[0][0]
	e := prism.New(prism.WithCatalog(cluster("", "")), prism.WithCache(1<<20))
	expect := func(data object, rows int64, queried bool) {
		t.Helper()
		data["table"] = name
		spec := object{"data": data, "mark": "bar", "encoding": object{"x": object{"field": "item"}, "y": object{"aggregate": "count"}}}
		steps, _, err := compile(t, e, spec).Analyze(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var groups explain.Run
		for _, s := range steps {
			if s.Kind == "Aggregate" && s.Run != nil {
				groups = *s.Run
			}
		}
		if groups.Rows != rows || (groups.QueryID != "") != queried {
			t.Errorf("want %d rows, and a query: %t\n%s", rows, queried, steps)
		}
	}
	expect(object{}, 1, true)
	expect(object{}, 1, false)
	execute(t, "INSERT INTO "+name+" VALUES 'b'")
	expect(object{}, 2, true)
	expect(object{"snapshot": first}, 1, false)
}
