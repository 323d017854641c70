package pqscan

import (
	"encoding/binary"
	"fmt"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/table"
)

// intervalConverter writes months, days and milliseconds, which do not convert into each other, as an ISO 8601 duration.
func intervalConverter() *converter {
	out := &table.StringColumn{}
	return &converter{kind: table.KindString, convert: func(v *pqfile.Vector) table.Column {
		*out = table.StringColumn{Values: mapInto(out.Values, v.Bytes, func(raw string) string {
			part := func(i int) uint32 { return binary.LittleEndian.Uint32([]byte(raw[4*i : 4*i+4])) }
			return fmt.Sprintf("P%dM%dDT%sS", part(0), part(1), table.Float(float64(part(2))/1000))
		})}
		return out
	}}
}
