package plan

import "github.com/prism/prism/table"

// A time scale holds what a JavaScript date does: this far either side of 1970.
const (
	lastDay   = 100_000_000
	lastMicro = lastDay * table.MicrosPerDay
)

func isEndless(n, last int64) bool { return uint64(n+last) > 2*uint64(last) }

// hasEndlessTime reports whether a column may hold a time that no scale can, such as
// the largest integer, which DuckDB and PostgreSQL store for infinity.
func hasEndlessTime(col table.Column) bool {
	switch c := col.(type) {
	case *table.DateColumn:
		for _, day := range c.Values {
			if isEndless(int64(day), lastDay) {
				return true
			}
		}
	case *table.TimestampColumn:
		for _, micros := range c.Values {
			if isEndless(micros, lastMicro) {
				return true
			}
		}
	}
	return false
}
