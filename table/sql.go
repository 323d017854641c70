package table

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// FromSQL copies what is left of a query's rows into a table, and closes them. With no rows, the table still has its columns.
//
// A column is read by its type in the database, whether the driver hands over Go values or only bytes. NUMERIC and DECIMAL are numbers.
// DATE is a calendar day, TIMESTAMP and DATETIME are wall-clock times, and TIMESTAMPTZ is an instant; an infinite or all-zero one is null.
// JSON becomes lists and objects. Other types are read as [FromStructs] reads what the driver returns.
func FromSQL(rows *sql.Rows, lim limits.Limits) (_ *Table, err error) {
	if rows == nil {
		return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the query's rows are nil").WithHint("check the error that the query returned")
	}
	defer func() { _ = rows.Close() }() // after the last row, Err has reported whatever Close would
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, unreadableRows(err)
	}
	var (
		names    = make([]string, len(types))
		readings = make([]reading, len(types))
		builders = make([]*Builder, len(types))
		cells    = make([]any, len(types))
		targets  = make([]any, len(types))
	)
	for i, t := range types {
		if slices.Contains(names[:i], t.Name()) {
			return nil, diag.Errorf(diag.ResolveInvalidTable, "", "the query has two columns named %q", t.Name()).WithHint("rename one with AS")
		}
		names[i], readings[i], targets[i] = t.Name(), readingOf(t.DatabaseTypeName()), &cells[i]
		builders[i] = NewBuilder(readings[i].kind(), 0)
	}
	cs, n, bytes := converters{}, 0, 0
	for ; rows.Next(); n++ {
		if err := rows.Scan(targets...); err != nil {
			return nil, unreadableRows(err)
		}
		for i, cell := range cells {
			v, err := cs.dynamic(cell, readings[i], 0)
			if err != nil {
				return nil, badCell(n, names[i], err).WithHint("the column's type is %s; cast it in the query", types[i].DatabaseTypeName())
			}
			builders[i].Append(v)
			bytes += cellSize(cell)
		}
		if err := lim.Check(limits.Rows, float64(n+1), "", "the query's rows"); err != nil {
			return nil, err
		}
		if err := lim.Check(limits.Memory, float64(bytes), "", "the query's rows"); err != nil {
			return nil, err
		}
	}
	if err := rows.Err(); err != nil {
		return nil, unreadableRows(err)
	}
	if len(types) == 0 {
		return NoFields(n), nil
	}
	return FromColumns(names, columnsOf(builders), lim)
}

func unreadableRows(err error) error {
	return diag.Errorf(diag.SourceUnreadable, "", "cannot read the query's rows: %v", err).WithCause(err)
}

// cellSize estimates the memory that a driver's value takes in a column.
func cellSize(cell any) int {
	switch cell := cell.(type) {
	case string:
		return 16 + len(cell)
	case []byte:
		return 16 + len(cell)
	}
	return 8
}

// readingOf returns how to read a type that a driver names, such as "DECIMAL(10,2)" or "timestamp(3) with time zone".
func readingOf(databaseType string) reading {
	name := strings.ToUpper(databaseType)
	if strings.HasSuffix(name, "]") {
		return asIs // an array
	}
	zoned := strings.HasSuffix(name, "WITH TIME ZONE") || strings.HasSuffix(name, "WITH LOCAL TIME ZONE")
	name = strings.TrimPrefix(name, "UNSIGNED ")
	if end := strings.IndexAny(name, "( "); end >= 0 {
		name = name[:end]
	}
	switch name {
	case "BOOL", "BOOLEAN":
		return asBool
	case "INT", "INTEGER", "TINYINT", "SMALLINT", "MEDIUMINT", "BIGINT", "INT2", "INT4", "INT8", "OID", "YEAR":
		return asInt
	case "NUMERIC", "DECIMAL", "NUMBER", "FLOAT", "FLOAT8", "REAL", "DOUBLE":
		return asNumber
	case "FLOAT4":
		return asSingle
	case "MONEY", "SMALLMONEY":
		return asMoney
	case "DATE":
		return asDate
	case "TIMESTAMP", "DATETIME", "DATETIME2", "SMALLDATETIME", "TIMESTAMP_NTZ":
		if zoned {
			return asInstant
		}
		return asWall
	case "TIMESTAMPTZ", "DATETIMEOFFSET", "TIMESTAMP_TZ", "TIMESTAMP_LTZ":
		return asInstant
	case "TIME", "TIMETZ":
		if zoned || name == "TIMETZ" {
			return asZonedClock
		}
		return asClock
	case "JSON", "JSONB":
		return asJSON
	case "UUID":
		return asUUID
	case "TEXT", "VARCHAR", "CHAR", "BPCHAR", "CHARACTER", "NVARCHAR", "NCHAR", "NAME":
		return asText
	}
	return asIs
}
