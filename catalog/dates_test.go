package catalog_test

import (
	"strings"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

func TestAppendReadsDatesAsSpreadsheetsWriteThem(t *testing.T) {
	many := strings.Repeat("1/2/2025\n", 9000)
	for _, c := range []struct {
		name, declared, cells string
		order                 catalog.DateOrder
		kind, first, says     string // kind is empty if the append must fail
	}{
		{name: "month first", cells: "1/5/2025\n1/31/2025", kind: "date", first: "2025-01-05"},
		{name: "day first, shown late", cells: many + "31/1/2025", kind: "date", first: "2025-02-01"},
		{name: "with times", cells: "1/5/2025\n1/31/2025 9:30 PM", kind: "timestamp_local", first: "2025-01-05T00:00:00"},
		{name: "the same both ways", cells: "1.1.2025\n2025-03-04", kind: "date", first: "2025-01-01"},
		{name: "an order given", cells: "1/5/2025", order: catalog.DayFirst, kind: "date", first: "2025-05-01"},
		{name: "either order", cells: "1/5/2025", kind: "string", first: "1/5/2025", says: "the day or the month"},
		{name: "both orders", cells: "1/31/2025\n31/1/2025", kind: "string", first: "1/31/2025", says: "no one order"},
		{name: "the wrong order", cells: "1/31/2025", order: catalog.DayFirst, kind: "string", first: "1/31/2025", says: "with the day first"},
		{name: "a late word", cells: many + "soon", kind: "string", first: "1/2/2025", says: `"soon" in input is not one`},
		{name: "a total", cells: "1/1/2025\n13/1/2025\nGesamt", kind: "string", first: "1/1/2025", says: `"Gesamt" in input is not one`},
		{name: "a total, an order given", cells: "1/2/2025\nGesamt", order: catalog.DayFirst, kind: "string", first: "1/2/2025", says: "--skip-last 2"},
		{name: "a total after ISO dates", cells: "2025-01-02\nSumme", kind: "string", first: "2025-01-02", says: "--skip-last 2"},
		{name: "a late total after ISO dates", cells: strings.Repeat("2025-01-02\n", 9000) + "Summe", kind: "string", first: "2025-01-02", says: "--skip-last 2"},
		{name: "a word in the middle", cells: "1/1/2025\nsoon\n13/1/2025", kind: "string", first: "1/1/2025", says: "mend that value"},
		{name: "a date among words", cells: "a\nb\n13/1/2025", kind: "string", first: "a"},
		{name: "declared, a total", declared: "d date", cells: "13/1/2025\nGesamt", says: "--skip-last 2"},
		{name: "an order for text", declared: "d string", cells: "1/2/2025", order: catalog.DayFirst, kind: "string", first: "1/2/2025", says: "--date-order does nothing"},
		{name: "codes", cells: "1-13-10\nMay 2024", kind: "string", first: "1-13-10"},
		{name: "versions", cells: "1.13.2019\n2.1.3000\n10.4.1234", kind: "string", first: "1.13.2019"},
		{name: "an empty date of .NET", declared: "d date", cells: "1/31/2025\n01/01/0001", says: `"01/01/0001"`},
		{name: "a month", declared: "d date", cells: "1/31/2025\nMay 2025", says: `"May 2025"`},
		{name: "a month in numbers", declared: "d date", cells: "1/31/2025\n2025-03", says: `"2025-03"`},
		{name: "a word too many", declared: "d date", cells: "SKU 12/31/2025", says: `"SKU 12/31/2025"`},
		{name: "a weekday", declared: "d date", cells: "Wed 12/31/2025\n12/31/9999", kind: "date", first: "2025-12-31"},
		{name: "microseconds", cells: "2025-01-05T10:00:00.123456\n1/31/2025 10:00", kind: "string", first: "2025-01-05T10:00:00.123456"},
		{name: "zones and none", cells: "1/31/2025 10:00\n2025-01-05T10:00:00Z", kind: "string", first: "1/31/2025 10:00", says: "with a zone and without"},
		{name: "ISO for long", cells: strings.Repeat("2025-01-05\n", 9000) + "1/31/2025", kind: "date", first: "2025-01-05"},
		{name: "declared, ISO for long", declared: "d date", cells: strings.Repeat("2025-01-05\n", 9000) + "1/31/2025", kind: "date", first: "2025-01-05"},
		{name: "declared as text", declared: "d string", cells: "1/31/2025", kind: "string", first: "1/31/2025"},
		{name: "declared", declared: "d date", cells: "5 Jan 2025\n1/31/25", kind: "date", first: "2025-01-05"},
		{name: "declared, either order", declared: "d date", cells: "1/5/2025", says: "--date-order"},
		{name: "declared, no such day", declared: "d date", cells: "1/2/2025\n2/30/2025", says: `"2/30/2025" in input is not one`},
		{name: "declared, no year", declared: "d date", cells: "Jan 5", says: `"Jan 5" in input is not one`},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := inMemory(t)
			if c.declared != "" {
				l.ok(l.Create(t.Context(), "t", layout("n int64", c.declared)))
			}
			rows := "n,d\n1," + strings.ReplaceAll(c.cells, "\n", "\n1,") + "\n-7,\n"
			change, err := l.Append(t.Context(), "t", catalog.AddOptions{DateOrder: c.order}, l.text(rows))
			said := append(diag.From(err, diag.InternalError, ""), change.Warnings...).Error()
			if !strings.Contains(said, c.says) || (said == "") != (c.says == "") || (err != nil) != (c.kind == "") {
				t.Fatalf("got %q, want %q", said, c.says)
			}
			if err == nil {
				l.equal(l.types("t"), "[int64 "+c.kind+"]")
				l.equal(l.rows("t")[0], `{"n":1,"d":"`+c.first+`"}`)
			}
		})
	}
}

func TestCopyingATableRepairsItsDates(t *testing.T) {
	for _, c := range []struct {
		name, cell string
		opts       catalog.AddOptions
	}{
		{"by order", "01/02/2025", catalog.AddOptions{DateOrder: catalog.DayFirst}},
		{"by order and type", "01/02/2025", catalog.AddOptions{DateOrder: catalog.DayFirst, Layout: layout("d date")}},
		{"ISO text by type", "2025-02-01", catalog.AddOptions{Layout: layout("d date")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, ctx := inMemory(t), t.Context()
			l.ok(l.Create(ctx, "old", layout("d string", "price decimal(18,2)")))
			l.ok(l.add("old", "d,price\n"+c.cell+",1234567890123456.78\nGesamt,2\n"))
			copyTo := func(name string, opts catalog.AddOptions) string {
				src, err := l.Open(ctx, source.TableRef{Name: "old"})
				l.ok(err)
				change, err := l.Append(ctx, name, opts, src)
				l.ok(src.Close())
				return append(diag.From(err, diag.InternalError, ""), change.Warnings...).Error()
			}
			if said := copyTo("early", c.opts); !strings.Contains(said, "prism table delete old --where") || !strings.Contains(said, "Gesamt") {
				t.Errorf("with the total: %s", said)
			}
			l.ok(l.Delete(ctx, "old", `d == "Gesamt"`))
			l.equal(copyTo("new", c.opts)+copyTo("plain", catalog.AddOptions{}), "")
			l.equal(l.types("new"), "[date decimal(18,2)]")
			l.equal(l.types("plain"), "[string decimal(18,2)]")
			l.equal(l.describe("new").Columns[0].Max.String(), "2025-02-01")
			l.equal(l.describe("new").Rows, 1)
			if manifest := l.value("local.manifest.new"); !strings.Contains(manifest, "123456789012345678") {
				t.Errorf("the decimal lost digits: %s", manifest)
			}
		})
	}
}
