package table

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/limits"
)

// column is a driver whose every query yields one column. Real drivers are checked against PostgreSQL, in postgres_test.go.
type column struct {
	driver.Conn
	databaseType string
	values       []driver.Value
	end          error
}

func (c *column) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c *column) Driver() driver.Driver                        { return nil }
func (c *column) Close() error                                 { return nil }
func (c *column) Columns() []string                            { return []string{"c"} }
func (c *column) ColumnTypeDatabaseTypeName(int) string        { return c.databaseType }

func (c *column) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return c, nil
}

func (c *column) Next(dest []driver.Value) error {
	if len(c.values) == 0 {
		return c.end
	}
	dest[0], c.values = c.values[0], c.values[1:]
	return nil
}

// OneColumn returns a database for the examples.
func OneColumn(databaseType string, values ...driver.Value) *sql.DB {
	return sql.OpenDB(&column{databaseType: databaseType, values: values, end: io.EOF})
}

func (c *column) read(t *testing.T, lim limits.Limits) (*Table, error) {
	t.Helper()
	db := sql.OpenDB(c)
	t.Cleanup(func() {
		if db.Stats().InUse > 0 || db.Close() != nil {
			t.Error("the rows were left open")
		}
	})
	rows, err := db.QueryContext(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return FromSQL(rows, lim)
}

func TestFromSQL(t *testing.T) {
	bytes := func(texts ...string) (values []driver.Value) {
		for _, text := range texts {
			values = append(values, []byte(text))
		}
		return values
	}
	tokyo := time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 9*3600))
	for _, c := range []struct {
		databaseType string
		values       []driver.Value
		want         string
	}{
		{"DECIMAL(30,2)", append(bytes("12.50", "9007199254740993.00", "-123456789012345678901234.00"), nil), "float: 12.5 9007199254740993 -123456789012345678901234 null"},
		{"NUMERIC", nil, "float:"},
		{"UNSIGNED BIGINT", bytes("1", "18446744073709551615"), "float: 1 18446744073709551615"},
		{"INT", bytes("-7"), "int: -7"},
		{"INTERVAL", bytes("1 day"), `string: "1 day"`},
		{"VARCHAR", bytes("007", ""), `string: "007" ""`},
		{"BOOLEAN", append(bytes("t", "0"), int64(1), false), "bool: true false true false"},
		{"FLOAT4", []driver.Value{float64(float32(0.1))}, "float: 0.1"},
		{"MONEY", bytes("$1.50"), `string: "$1.50"`},
		{"DATE", append(bytes("1969-12-31", "0000-00-00"), tokyo, "infinity"), `date: "1969-12-31" null "2026-03-01" null`},
		{"DATETIME", append(bytes("2026-03-01 09:30:00.25"), tokyo), `timestamp: "2026-03-01T09:30:00.25" "2026-03-01T00:00:00"`},
		{"timestamp(3) with time zone", append(bytes("2026-03-01 09:30:00+01", "2026-03-01T09:30:00+05:30"), tokyo),
			`timestamp: "2026-03-01T08:30:00Z" "2026-03-01T04:00:00Z" "2026-02-28T15:00:00Z"`},
		{"TIME", []driver.Value{time.Date(0, 1, 1, 9, 30, 0, 0, time.UTC)}, `string: "09:30:00"`},
		{"JSONB", bytes(`{"a": [1]}`), `any: {"a":[1]}`},
		{"UUID", bytes("0123456789abcdef"), `string: "30313233-3435-3637-3839-616263646566"`},
		{"", []driver.Value{int64(1), 2.5}, "float: 1 2.5"},
	} {
		source := &column{databaseType: c.databaseType, values: c.values, end: io.EOF}
		expectListing(t, printed(source.read(t, limits.Limits{})), "c "+c.want)
	}
}

func TestFromSQLFails(t *testing.T) {
	two := []driver.Value{"1", "two"}
	for want, c := range map[string]struct {
		column
		lim limits.Limits
	}{
		`row 1, field "c": "two" is not a number`: {column: column{databaseType: "NUMERIC", values: two}},
		`"1" is not a date`:                       {column: column{databaseType: "DATE", values: two}},
		"its unit is unknown":                     {column: column{databaseType: "DATETIME", values: []driver.Value{int64(1)}}},
		"rows=":                                   {column{values: two}, limits.Limits{Rows: 1}},
		"memory=":                                 {column{values: two}, limits.Limits{Memory: 20}},
	} {
		if _, err := c.read(t, c.lim); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	cut := &column{values: two, end: io.ErrUnexpectedEOF}
	if got, err := cut.read(t, limits.Limits{}); got != nil || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("rows that are cut short give %v", err)
	}
}
