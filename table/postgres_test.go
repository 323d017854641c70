//go:build integration && unix

package table_test

import (
	"crypto/rand"
	"database/sql"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"

	"github.com/prism/prism"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

var initdb = flag.String("initdb", "initdb", "PostgreSQL's initdb, with postgres beside it")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startPostgres starts a server of the test's own on loopback, and returns its address. Its sessions are not in UTC.
func startPostgres(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "prism-postgres") // the parent of t.TempDir is closed to other users
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	data, secret, password := filepath.Join(folder, "data"), filepath.Join(folder, "password"), rand.Text()
	check(t, os.WriteFile(secret, []byte(password), 0o600))
	attributes := new(syscall.SysProcAttr)
	if os.Geteuid() == 0 { // PostgreSQL will not run as root
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(folder, nobody, nobody))
		check(t, os.Chown(secret, nobody, nobody))
	}
	program, err := exec.LookPath(*initdb)
	check(t, err)
	program, err = filepath.Abs(program)
	check(t, err)
	program, err = filepath.EvalSymlinks(program) // postgres may not have a link of its own
	check(t, err)
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(program), name), append(args, "-D", data)...)
		cmd.Dir, cmd.SysProcAttr, cmd.Env = folder, attributes, []string{"LC_ALL=C"}
		return cmd
	}
	create := command("initdb", "--username", "prism", "--pwfile", secret, "--auth", "scram-sha-256", "--encoding", "UTF8", "--no-sync")
	if out, err := create.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	check(t, listener.Close())

	// Unlike one that pg_ctl starts, this server is in the test's process group, so an interrupt stops it too.
	server, log := command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "", "-c", "fsync=off", "-c", "timezone=Asia/Kolkata"), new(strings.Builder)
	server.Stderr = log
	check(t, server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // its log says why
		close(ended)
	}()
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it may have ended already
		if <-ended; t.Failed() {
			t.Log(log)
		}
	})

	address := "postgres://prism:" + password + "@127.0.0.1:" + port + "/postgres?sslmode=disable"
	db, err := sql.Open("pgx", address)
	check(t, err)
	defer func() { check(t, db.Close()) }()
	for late := time.After(time.Minute); db.PingContext(t.Context()) != nil; {
		select {
		case <-ended:
			t.Fatal("PostgreSQL has ended")
		case <-late:
			t.Fatal("PostgreSQL does not answer")
		case <-time.After(50 * time.Millisecond):
		}
	}
	return address
}

func query(t *testing.T, db *sql.DB, text string, args ...any) *table.Table {
	t.Helper()
	result, err := db.QueryContext(t.Context(), text, args...)
	check(t, err)
	rows, err := table.FromSQL(result, limits.Limits{})
	check(t, err)
	return rows
}

func TestPostgres(t *testing.T) {
	address := startPostgres(t)
	for _, driver := range []string{"pgx", "postgres"} {
		db, err := sql.Open(driver, address)
		check(t, err)
		t.Run(driver+" types", func(t *testing.T) { testTypes(t, db) })
		t.Run(driver+" chart", func(t *testing.T) { testChart(t, db) })
		t.Run(driver+" failure", func(t *testing.T) {
			result, err := db.QueryContext(t.Context(), "SELECT 1 / (50000 - n) FROM generate_series(1, 60000) n")
			check(t, err)
			if rows, err := table.FromSQL(result, limits.Limits{}); rows != nil || !strings.Contains(fmt.Sprint(err), "division by zero") {
				t.Errorf("a query that fails part way gives %v", err)
			}
		})
		if db.Stats().InUse > 0 {
			t.Error("rows were left open")
		}
		check(t, db.Close())
	}
}

func testTypes(t *testing.T, db *sql.DB) {
	for expression, want := range map[string]string{
		"12.50::numeric(10,2)":                         "float 12.5",
		"123456789012345678901234::numeric":            "float 123456789012345678901234",
		"'NaN'::numeric":                               "float NaN",
		"9007199254740993::bigint":                     "int 9007199254740993",
		"7::smallint":                                  "int 7",
		"0.1::real":                                    "float 0.1",
		"0.1::double precision":                        "float 0.1",
		"true":                                         "bool true",
		"'007'::varchar(5)":                            "string 007",
		"'Zoë'::text":                                  "string Zoë",
		"'2026-03-01'::date":                           "date 2026-03-01",
		"'1969-12-31'::date":                           "date 1969-12-31",
		"'infinity'::date":                             "date null",
		"'2026-03-01 23:30:00.25'::timestamp":          "timestamp 2026-03-01T23:30:00.25",
		"'2026-03-01 23:30:00-05'::timestamptz":        "timestamp 2026-03-02T04:30:00Z",
		"'-infinity'::timestamptz":                     "timestamp null",
		"'09:30:00'::time":                             "string 09:30:00",
		"'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid": "string a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
		`'\xff01'::bytea`:                              "string ff01",
		`'{"a": [1, 2]}'::jsonb`:                       `any {"a":[1,2]}`,
		"to_json(ARRAY[1, 2])":                         "any [1,2]",
		"ARRAY[1, 2]":                                  "string {1,2}",
		"12.5::money":                                  "string $12.50",
		"'1 day'::interval":                            "string 1 day",
	} {
		// With an argument, the drivers ask for some types in binary.
		for text, args := range map[string][]any{"true": nil, "1 = $1": {1}} {
			rows := query(t, db, "SELECT "+expression+" AS c WHERE "+text+" UNION ALL SELECT NULL", args...)
			c := rows.Column("c")
			value := c.ValueAt(0).String()
			if c.Kind() == table.KindAny {
				value = string(c.ValueAt(0).AppendJSON(nil))
			}
			if got := c.Kind().String() + " " + value; got != want || !c.IsNull(1) {
				t.Errorf("%s gives %s and %s, want %s and null", expression, got, c.ValueAt(1), want)
			}
		}
	}
	empty := query(t, db, "SELECT 1::numeric AS n, current_date AS d, 'a'::text AS s WHERE false")
	if got := fmt.Sprint(empty.Len(), empty.Schema()); got != "0 [{n float} {d date} {s string}]" {
		t.Errorf("no rows give %s", got)
	}
}

func testChart(t *testing.T, db *sql.DB) {
	// As text, 9.50 would be the greater.
	rows := query(t, db, `SELECT '2026-03-01'::date AS day, '2026-03-01 23:30'::timestamp AS wall, '2026-03-01 23:30Z'::timestamptz AS instant,
		unnest(ARRAY[9.50, 10.25]::numeric[]) AS amount`)
	chart, err := prism.New().Compile([]byte(`
data: {name: rows}
transform: [{aggregate: [{op: max, field: amount, as: most}], groupby: [day, wall, instant]}]
mark: point
encoding:
  tooltip:
    - {field: most, type: quantitative}
    - {field: day, type: temporal, format: "%d %H:%M"}
    - {field: wall, type: temporal, format: "%d %H:%M"}
    - {field: instant, type: temporal, format: "%d %H:%M"}`))
	check(t, err)
	for zone, instant := range map[string]string{"America/Los_Angeles": "01 15:30", "Asia/Tokyo": "02 08:30"} {
		var svg strings.Builder
		_, err := chart.Render(t.Context(), &svg, prism.Data("rows", rows), prism.Timezone(zone), prism.Strict())
		check(t, err)
		if want := "most: 10.25&#10;day: 01 00:00&#10;wall: 01 23:30&#10;instant: " + instant; !strings.Contains(svg.String(), want) {
			t.Errorf("in %s, want %s in\n%s", zone, want, &svg)
		}
	}
}
