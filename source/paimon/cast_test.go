package paimon

import (
	"bytes"
	"encoding/json"
	"math"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/prism/prism/table"
)

func typeOf(t *testing.T, text string) *dataType {
	t.Helper()
	typ := new(dataType)
	if err := typ.parse(text); err != nil {
		t.Fatal(err)
	}
	return typ
}

func TestCasts(t *testing.T) {
	text := typeOf(t, "STRING")
	for _, c := range [][4]string{
		{"INT", "300", "TINYINT", "44"},
		{"BIGINT", "9007199254740993", "DECIMAL(20, 1)", "9007199254740993.0"},
		{"INT", "2", "BOOLEAN", "true"},
		{"BOOLEAN", "Yes", "DOUBLE", "1.0"},
		{"DOUBLE", "-2.9", "INT", "-2"},
		{"DOUBLE", "1e30", "INT", "2147483647"},
		{"DOUBLE", "1.005", "DECIMAL(5, 2)", "1.01"},
		{"DOUBLE", "12345678", "STRING", "1.2345678E7"},
		{"DOUBLE", "0.1", "FLOAT", "0.1"},
		{"DECIMAL(5, 3)", "-1.235", "DECIMAL(4, 2)", "-1.24"},
		{"DECIMAL(5, 2)", "999.99", "DECIMAL(4, 2)", "null"},
		{"DECIMAL(5, 2)", "-7.99", "SMALLINT", "-7"},
		{"STRING", " 12.7 ", "INT", "12"},
		{"STRING", "héllo", "VARCHAR(2)", "hé"},
		{"STRING", "a", "CHAR(3)", "a  "},
		{"STRING", "abc", "VARBINARY(2)", "ab"},
		{"DATE", "1969-12-31", "TIMESTAMP(3)", "1969-12-31 00:00:00.000"},
		{"TIMESTAMP(9)", "1969-12-31 23:59:59.123456789", "TIMESTAMP(4)", "1969-12-31 23:59:59.1234"},
		{"TIMESTAMP(6)", "1969-12-31 23:59:59.5", "DATE", "1969-12-31"},
		{"TIMESTAMP(6)", "2024-01-02T03:04:05.678", "TIME(3)", "03:04:05.678"},
	} {
		from, to := typeOf(t, c[0]), typeOf(t, c[2])
		v, err := castOf(text, from)(table.String(c[1]))
		for _, step := range []cast{castOf(from, to), castOf(to, text)} {
			if err == nil {
				v, err = step.apply(v)
			}
		}
		if err != nil || v.String() != c[3] {
			t.Errorf("%q: got %q, %v", c, v.String(), err)
		}
	}
	if v, _ := castOf(typeOf(t, "DOUBLE"), typeOf(t, "DECIMAL(5, 2)"))(table.Float(math.NaN())); !v.IsNull() {
		t.Errorf("NaN became the decimal %q", v.String())
	}
}

func TestNestedColumnsEvolveByID(t *testing.T) {
	type point struct {
		X    int32  `parquet:"x"`
		Name string `parquet:"name"`
	}
	type stored struct {
		Points []point          `parquet:"points,list"`
		Counts map[string]int32 `parquet:"counts"`
	}
	w := newTable(t, "n INT")
	alter := func(fields, count string) {
		w.fields = nil
		w.check(json.Unmarshal([]byte(`[{"id": 0, "name": "points", "type": {"type": "ARRAY NOT NULL", "element": {"type": "ROW", "fields": [`+fields+`]}}},
			{"id": 3, "name": "counts", "type": {"type": "MAP", "key": "STRING NOT NULL", "value": "`+count+`"}}]`), &w.fields))
		w.writeSchema()
	}
	f := w.file(row{1})
	alter(`{"id": 1, "name": "x", "type": "INT"}, {"id": 2, "name": "name", "type": "STRING"}`, "INT")
	var data bytes.Buffer
	w.check(parquet.Write(&data, []stored{{[]point{{1, "a"}}, map[string]int32{"k": 2}}}))
	w.put(f.path, data.Bytes())
	f.meta["_SCHEMA_ID"] = int64(1)
	w.commit("APPEND", f)
	w.expect(`[{"x":1,"name":"a"}]|{"k":2}`)
	alter(`{"id": 4, "name": "name", "type": "INT"}, {"id": 2, "name": "label", "type": "STRING"}, {"id": 1, "name": "x", "type": "DECIMAL(5, 2)"}`, "STRING")
	w.expect(`[{"name":null,"label":"a","x":1}]|{"k":"2"}`)
}

func TestBinaryRows(t *testing.T) {
	const head = "\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00"
	for _, c := range []struct{ typ, slot, want string }{
		{"SMALLINT", "\xfe\xff\x00\x00\x00\x00\x00\x00", "-2"},
		{"FLOAT", "\x00\x00\xc0\x3f\x00\x00\x00\x00", "1.5"},
		{"TIME(3)", "\xe9\x03\x00\x00\x00\x00\x00\x00", "00:00:01.001"},
		{"STRING", "\x09\x00\x00\x00\x10\x00\x00\x00long text", "long text"},
		{"STRING", "\x0a\x00\x00\x00\x10\x00\x00\x00long text", "unknown"},
		{"DECIMAL(23, 2)", "\x02\x00\x00\x00\x10\x00\x00\x00\xff\x00", "-2.56"},
		{"TIMESTAMP(9)", "\x07\x00\x00\x00\x10\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00", "1970-01-01 00:00:00.001000007"},
		{"TIMESTAMP(9)", "\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x00\x10\x00\x00", "unknown"},
		{"TIMESTAMP(6)", "\x01\x00\x00\x00\x00\x00\x00\x00", "unknown"},
		{"INT", "\x01", "unknown"},
	} {
		got, typ := "unknown", typeOf(t, c.typ)
		if v, ok := binaryRow(head+c.slot).value(0, 1, typ); ok {
			got = typ.text(v)
		}
		if got != c.want {
			t.Errorf("%s %q: got %s, want %s", c.typ, c.slot, got, c.want)
		}
	}
}

func TestFolderNamesOfTimes(t *testing.T) {
	typ := typeOf(t, "TIMESTAMP(6)")
	for micros, want := range map[int64]string{
		0:         "1970-01-01T00%3A00 1970-01-01 00:00:00",
		1_500_000: "1970-01-01T00%3A00%3A01.500 1970-01-01 00:00:01.500000",
	} {
		if got := escape(legacyText(typ, table.Int(micros))) + " " + pythonText(typ, table.Int(micros)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
