package catalog_test

import (
	"testing"

	"github.com/prism/prism/diag"
)

func TestDeleteComparesExactlyOrRefuses(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", layout("id int64", "price decimal(18,2)", "day date")))
	l.ok(l.add("t", "id,price,day\n1234567890123456789,1234567890123456.78,2024-01-01\n1234567890123456790,1234567890123456.79,2024-01-02\n"+
		"-1234567890123456789,0.1,2023-01-01\n-1234567890123456790,0.2,2023-01-02\n"))
	for where, want := range map[string]int64{
		"id == 1234567890123456789": 1, "id == '1234567890123456789'": 1, "'1234567890123456789' < id": 1, "id == '-1234567890123456789'": 1, "id < 1e30": 4,
		"id == -1234567890123456789": 1, "price == 0.1": 1, "price > 1e15": 2, "day >= '2024'": 2, "day > 0": 4, "day >= 1704067200000": 2, "day < datetime(2024, 0, 1)": 2,
	} {
		if change, err := l.Count(t.Context(), "t", where); err != nil || change.Rows != want {
			t.Errorf("%s: %d rows and %v, want %d", where, change.Rows, err, want)
		}
	}
	for _, where := range []string{"id == 1.2345678901234568e18", "id != 'x'", "price == 1234567890123456.78", "day > 2023", "day > 2024-10-10", "day != 'junk'", "!(day < '2024-13-45')"} {
		if _, err := l.Delete(t.Context(), "t", where); !hasCode(err, diag.ExprType) {
			t.Errorf("%s: got the error %v", where, err)
		}
	}
	l.equal(len(l.rows("t")), 4)
}

func TestDeleteRefusesToMisreadDatesInText(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", layout("d string", "iso string", "slashed string", "short string", "word string")))
	l.ok(l.add("t", "d,iso,slashed,short,word\n31/01/2025,2025-01-31,2025/01/31,31.01.25,a\n01/02/2025,2025-02-01,2025/02/01,01.02.25,1/2/2025\nGesamt,Gesamt,Gesamt,,z\n"))
	for _, where := range []string{
		`d < "2025-02-01"`, `"2025-02-01" <= d`, `d < "0"`, `month(d) == 2`, `!(utcyear(d) > 2024)`, `toDate(d) < 5`, `trim(d) < "2025"`, `(d || "") < "2025"`,
		`inrange(d, ["2025-01-01", "2025-02-01"])`, `short < "2025-02-01"`, `slashed < "2025-02-01"`, `iso < "01/02/2025"`,
	} {
		l.fails(errOf(l.Delete(t.Context(), "t", where)), diag.ExprType, "holds dates as text")
	}
	l.equal(len(l.rows("t")), 3)
	for _, where := range []string{
		`d == "Gesamt"`, `iso < "2025-02-01"`, `month(iso) == 1`, `slashed < "2025/02/01"`, `word > "m"`, `utcParse(d, "%d/%m/%Y") < toDate("2025-02-01")`,
	} {
		if change, err := l.Count(t.Context(), "t", where); err != nil || change.Rows != 1 {
			t.Errorf("%s: %d rows and %v, want 1", where, change.Rows, err)
		}
	}
}
