package arrow

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/prism/prism/table"
)

// valueSize is the bytes of a [table.Value].
const valueSize = 32

// nested returns a function that gives a row of a list, map, struct or union.
func (c *converter) nested(a arrow.Array) func(row int) table.Value {
	fields := a.DataType().(arrow.NestedType).Fields()
	switch a := a.(type) {
	case *array.Map:
		return c.pairs(a)
	case array.ListLike:
		column := c.column(a.ListValues(), fields[0])
		c.take(column.Len(), valueSize)
		items := each(a.ListValues(), nil, column.ValueAt)
		return func(row int) table.Value {
			from, to := a.ValueOffsets(row)
			return table.List(items[from:to:to]...)
		}
	case *array.Struct:
		keys, columns := distinctNames(fields), c.children(fields, a.Field)
		c.take(a.Len(), valueSize*len(keys))
		return func(row int) table.Value {
			values := make([]table.Value, len(columns))
			for i, column := range columns {
				values[i] = column.ValueAt(row)
			}
			return table.Object(keys, values)
		}
	case *array.SparseUnion:
		columns := c.children(fields, a.Field)
		return func(row int) table.Value { return columns[a.ChildID(row)].ValueAt(row) }
	case *array.DenseUnion:
		columns := c.children(fields, a.Field)
		return func(row int) table.Value { return columns[a.ChildID(row)].ValueAt(int(a.ValueOffset(row))) }
	}
	panic(fmt.Errorf("the type %s is not supported", a.DataType()))
}

func (c *converter) children(fields []arrow.Field, child func(int) arrow.Array) []table.Column {
	columns := make([]table.Column, len(fields))
	for i, f := range fields {
		columns[i] = c.column(child(i), f)
	}
	return columns
}

// pairs reads a map as an object, in which the last of a repeated key wins.
func (c *converter) pairs(a *array.Map) func(int) table.Value {
	t := a.DataType().(*arrow.MapType)
	keyColumn, itemColumn := c.column(a.Keys(), t.KeyField()), c.column(a.Items(), t.ItemField())
	return func(row int) table.Value {
		from, to := a.ValueOffsets(row)
		c.take(int(max(0, to-from)), 2*valueSize)
		var keys []string
		var values []table.Value
		index := map[string]int{}
		for i := int(from); i < int(to); i++ {
			key := keyColumn.ValueAt(i).String()
			if at, repeated := index[key]; repeated {
				values[at] = itemColumn.ValueAt(i)
				continue
			}
			index[key], keys, values = len(keys), append(keys, key), append(values, itemColumn.ValueAt(i))
		}
		return table.Object(keys, values)
	}
}
