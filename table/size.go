package table

// ByteSize estimates the memory that c holds.
func ByteSize(c Column) int64 {
	var size int64
	if nulls, missing := masks(c); nulls != nil {
		size = 8 * int64(len(*nulls)+len(*missing))
	}
	switch c := c.(type) {
	case *IntColumn:
		return size + 8*int64(len(c.Values)) + c.Spellings.byteSize()
	case *FloatColumn:
		return size + 8*int64(len(c.Values)) + c.Spellings.byteSize()
	case *StringColumn:
		return size + 4*int64(len(c.Codes)) + stringsSize(c.Values)
	case *BoolColumn:
		return size + int64(len(c.Values))
	case *DateColumn:
		return size + 4*int64(len(c.Values))
	case *AnyColumn:
		return valuesSize(c.Values)
	}
	return size + 8*int64(c.Len())
}

func stringsSize(values []string) int64 {
	size := 16 * int64(len(values))
	for _, s := range values {
		size += int64(len(s))
	}
	return size
}

func valuesSize(values []Value) int64 {
	const valueSize, shapeSize, long = 32, 64, 64
	// Rows may share a long list, or ever more of one. Each counts in full, but is measured once.
	type measured struct {
		items int
		size  int64
	}
	var lists map[*Value]measured
	size := valueSize * int64(len(values))
	for _, v := range values {
		size += int64(len(v.text))
		if v.Kind() <= KindAny {
			continue
		}
		if kept := v.shape.size.Load(); kept > 0 { // the outlines of a map pass through many steps, each of which asks
			size += kept
			continue
		}
		items, known := v.Items(), measured{}
		if len(items) >= long && lists[&items[0]].items <= len(items) {
			known = lists[&items[0]]
		}
		known = measured{len(items), known.size + valuesSize(items[known.items:])}
		v.shape.size.Store(shapeSize + known.size)
		if size += shapeSize + known.size; len(items) >= long {
			if lists == nil {
				lists = map[*Value]measured{}
			}
			lists[&items[0]] = known
		}
	}
	return size
}
