package paimon

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// stats are a writer's bounds on some columns.
type stats struct {
	min, max binaryRow
	nulls    []int64 // -1 where it is not known
}

func statsOf(record table.Value) stats {
	s := stats{min: binaryRow(text(record, "_MIN_VALUES")), max: binaryRow(text(record, "_MAX_VALUES"))}
	for _, count := range record.Get("_NULL_COUNTS").Items() {
		if count.IsNull() {
			count = table.Int(-1)
		}
		s.nulls = append(s.nulls, count.Int())
	}
	return s
}

// bounds returns what the statistics prove of column i of n, in so many rows, or -1.
func (s *stats) bounds(i, n int, t *dataType, rows int64) source.Bounds {
	b := source.Bounds{NoNaN: t.family != floatType} // bounds leave NaN out
	low, hasLow := s.min.value(i, n, t)
	high, hasHigh := s.max.value(i, n, t)
	// Writers count the nulls of a nested column's leaves, not of the column.
	if !hasLow || !hasHigh {
		return b
	}
	if len(s.nulls) == n {
		b.NoNull, b.NoValue = s.nulls[i] == 0, rows > 0 && s.nulls[i] == rows && low.IsNull() && high.IsNull()
	}
	switch {
	case low.IsNull() || high.IsNull():
		// Some writers put 0 for a count that they did not take, along with no bounds.
		b.NoNull = false
	case compare(low, high) > 0, t.family == floatType && math.IsNaN(high.Float()):
	case t.family == bytesType, t.family == stringType && (!utf8.ValidString(low.Str()) || !utf8.ValidString(high.Str())):
		// A chart may see these in hex, which has another order.
	default:
		b.Min, b.Max = t.lake().Chart(low), t.lake().Chart(high)
	}
	return b
}

// manifestBounds returns what a manifest's list knows of a partition column.
func (v *view) manifestBounds(m *manifestRef) func(string) source.Bounds {
	return func(name string) source.Bounds {
		if i := slices.Index(v.schema.PartitionKeys, name); i >= 0 {
			return m.partitions.bounds(i, len(v.schema.partition), &v.schema.partition[i].Type, -1)
		}
		return source.Bounds{}
	}
}

// fileBounds returns what is known of a file's columns. With keysOnly it tells only
// of those that every version of a row has in common, so it is safe below a merge.
func (v *view) fileBounds(f *dataFile, keysOnly bool) func(string) source.Bounds {
	return func(name string) source.Bounds {
		now := v.schema.named(name)
		if now == nil {
			return source.Bounds{}
		}
		if i := slices.Index(v.schema.partition, now); i >= 0 && f.partitionValues != nil {
			return source.Exactly(now.Type.lake().Chart(f.partitionValues[i]))
		}
		then := f.schema.withID(now.ID)
		switch key := slices.Index(f.schema.key, then); {
		case keysOnly && key < 0:
			return source.Bounds{}
		case then == nil:
			return source.Exactly(table.Null())
		case !then.Type.widens(&now.Type):
			return source.Bounds{}
		case key >= 0:
			return f.keys.bounds(key, len(f.schema.key), &then.Type, f.rows)
		}
		i, n := f.schema.columns.Index(then.Name), len(f.schema.Fields)
		if f.described != nil {
			i, n = slices.Index(f.described, then.Name), len(f.described)
		}
		if i < 0 {
			return source.Bounds{}
		}
		return f.values.bounds(i, n, &then.Type, f.rows)
	}
}
