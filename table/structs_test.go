package table

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/diag"
)

// printed writes each column as "name kind: values".
func printed(t *Table, err error) string {
	if err != nil {
		return err.Error()
	}
	var lines []string
	for i, f := range t.Schema() {
		line := fmt.Sprintf("%s %s:", f.Name, f.Kind)
		for row := range t.Len() {
			line += " " + string(t.Columns()[i].ValueAt(row).AppendJSON(nil))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func expectListing(t *testing.T, got string, want ...string) {
	t.Helper()
	if all := strings.Join(want, "\n"); got != all {
		t.Errorf("got\n%s\nwant\n%s", got, all)
	}
}

// cents is like the decimal types of other packages, which give a database text.
type cents struct{ n int64 }

func (c cents) Value() (driver.Value, error) { return fmt.Sprintf("%d.%02d", c.n/100, c.n%100), nil }
func (c cents) Float64() (float64, bool)     { return float64(c.n) / 100, false }

type code struct{ n int }

var errNoCode = errors.New("no such code")

func (c *code) Value() (driver.Value, error) {
	if c.n < 0 {
		return nil, errNoCode
	}
	return "00" + strconv.Itoa(c.n), nil
}

func TestFromStructsNamesFields(t *testing.T) {
	type audit struct{ By, Name string }
	type Place struct{ City string }
	type row struct {
		Name string
		A    int `prism:"p" json:"k" db:"d"`
		B    int `json:"j,omitempty" db:"d"`
		C    int `db:"d"`
		D    int `json:"-"`
		E    int `prism:"shown" json:"-"`
		F    any `prism:"-"`
		_    int
		audit
		*Place
		time.Time
		Home Place `json:"home"`
	}
	rows := []*row{{Name: "outer", A: 1, B: 2, C: 3, E: 4, audit: audit{"me", "inner"}, Place: &Place{"Oslo"}, Time: time.Unix(0, 0)}, {}}
	expectListing(t, printed(FromStructs(rows)), `Name string: "outer" ""`, "p int: 1 0", "j int: 2 0", "d int: 3 0", "shown int: 4 0",
		`By string: "me" ""`, `City string: "Oslo" null`, `Time timestamp: "1970-01-01T00:00:00Z" null`, `home any: {"City":""} {"City":""}`)
}

type everyType struct {
	Int     int64
	Uint    uint64
	Big     *big.Int
	Single  float32
	Pointer *bool
	Null    sql.NullInt32
	Generic sql.Null[cents]
	Instant time.Time
	Day     sql.NullTime `prism:",date"`
	Wall    time.Time    `prism:",wall"`
	Text    *string      `prism:",number"`
	Code    code
	Address netip.Addr
	Raw     json.RawMessage
	Bytes   []byte
	List    []time.Month
	Map     map[int]*code
}

func TestFromStructsReadsEveryType(t *testing.T) {
	late := time.Date(2026, 3, 1, 23, 30, 0, 0, time.FixedZone("", -5*3600))
	rows := []everyType{{
		1<<53 + 1, math.MaxUint64, new(big.Int).Lsh(big.NewInt(1), 70), 0.1, new(true), sql.NullInt32{Int32: 7, Valid: true},
		sql.Null[cents]{V: cents{1250}, Valid: true}, late, sql.NullTime{Time: late, Valid: true}, late, new("9.90"), code{7},
		netip.MustParseAddr("::1"), json.RawMessage(`{"a":[1]}`), []byte{0xff, 1}, []time.Month{3}, map[int]*code{2: nil, 1: {1}},
	}, {}}
	expectListing(t, printed(FromStructs(rows)),
		"Int int: 9007199254740993 0", "Uint float: 18446744073709551615 0", "Big float: 1180591620717411303424 null", "Single float: 0.1 0",
		"Pointer bool: true null", "Null int: 7 null", "Generic float: 12.5 null", `Instant timestamp: "2026-03-02T04:30:00Z" null`,
		`Day date: "2026-03-01" null`, `Wall timestamp: "2026-03-01T23:30:00" null`, "Text float: 9.9 null", `Code string: "007" "000"`,
		`Address string: "::1" ""`, `Raw any: {"a":[1]} null`, `Bytes string: "ff01" null`, "List any: [3] null", `Map any: {"1":"001","2":null} null`)

	empty, err := FromStructs(rows[:0])
	if err != nil || empty.Len() != 0 || len(empty.Schema()) != 17 || empty.Column("Day").Kind() != KindDate || empty.Column("Null").Kind() != KindInt {
		t.Errorf("with no rows: %s", printed(empty, err))
	}
}

func TestFromMaps(t *testing.T) {
	rows := []map[string]any{{"b": 1, "a": cents{5}}, {"c": time.Unix(60, 0), "b": json.Number("2.5")}, nil}
	expectListing(t, printed(FromMaps(rows)), "a float: 0.05 null null", "b float: 1 2.5 null", `c timestamp: null "1970-01-01T00:01:00Z" null`)
	expectListing(t, printed(FromMaps([]map[string]uint8{{"n": 3}})), "n int: 3")
}

func TestGoValuesThatAreRefused(t *testing.T) {
	type ring struct{ Next *ring }
	type a struct{ N int }
	type b struct{ N int }
	loop, knot := &ring{}, map[string]any{}
	loop.Next, knot["self"] = loop, knot
	failure := func(_ *Table, err error) error { return err }
	for want, err := range map[string]error{
		"not a struct":          failure(FromStructs([]int{1})),
		"row 1 is nil":          failure(FromStructs([]*a{{}, nil})),
		"no exported field":     failure(FromStructs([]cents{})),
		`field "C": a chan int`: failure(FromStructs([]struct{ C chan int }{{}})),
		`"Next": it is nested`:  failure(FromStructs([]*ring{loop})),
		`"self": it is nested`:  failure(FromMaps([]map[string]any{knot})),
		"no such code":          failure(FromMaps([]map[string]code{{"c": {-1}}})),
		`two fields named "N"`: failure(FromStructs([]struct {
			a
			b
		}{})),
		`the option "day"`: failure(FromStructs([]struct {
			T time.Time `prism:",day"`
		}{})),
		`"1,5" is not a number`: failure(FromStructs([]struct {
			S string `prism:",number"`
		}{{"1,5"}})),
	} {
		if d, ok := errors.AsType[diag.Diagnostic](err); !ok || d.Code != diag.ResolveInvalidTable || !strings.Contains(d.Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
