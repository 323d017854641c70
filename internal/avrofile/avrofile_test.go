package avrofile

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/prism/prism/table"
)

func long(n int) string    { return string(binary.AppendVarint(nil, int64(n))) }
func text(s string) string { return long(len(s)) + s }

func container(schema, record string) []byte {
	const marker = "0123456789abcdef"
	return []byte("Obj\x01" + long(1) + text("avro.schema") + text(schema) + long(0) + marker + long(1) + text(record) + marker)
}

func TestRead(t *testing.T) {
	record := func(fields string) string { return `{"type": "record", "name": "r", "fields": [` + fields + `]}` }
	const fixed = `{"type": "fixed", "name": "two", "size": 2}`
	for _, c := range []struct{ schema, record, want string }{
		{record(`{"name": "old", "field-id": 7, "type": ["null", "long"]}, {"name": "m", "type": {"type": "map", "values": "boolean"}}`),
			long(1) + long(-5) + long(-1) + long(3) + text("k") + "\x01" + long(0), `{"new":-5,"m":{"k":true}}`},
		{record(`{"name": "a b", "type": ` + fixed + `, "default": 1}, {"name": "c", "type": ` + fixed + `}`), "xyzw", `{"a_x20b":"xy","c":"zw"}`},
		{`"string"`, long(1 << 30), "cut short"},
		{`["null", "long"]`, long(2), "no such member"},
		{`{"type": "array", "items": "null"}`, long(1<<30) + long(0), "take no bytes"},
		{record(`{"name": "again", "type": "r"}`), "x", "too deeply"},
		{`"long"`, "\x00\x00", "after its last record"},
	} {
		got := ""
		_, err := (&Reader{Names: map[int]string{7: "new"}}).Read(container(c.schema, c.record), func(v table.Value) error {
			got = v.String()
			return nil
		})
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.schema, got, c.want)
		}
	}
}
