package columnar

import (
	"context"
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// unknown is the type of a column in which only nulls have been seen.
const unknown stored.Type = -1

var errEnough = errors.New("enough rows were seen")

// Infer returns a nullable column for each field of a source. The types of Parquet
// files are kept. Guessed names the columns whose type rests on how their text
// looks, and which should become strings if a value does not fit exactly.
func Infer(ctx context.Context, src source.Source) (columns []stored.Column, guessed map[string]bool, err error) {
	var req source.Request
	var surveyed []int
	whole, file := false, Physical(src)
	members, _ := Members(src)
	if members == nil {
		members = []source.Source{src}
	}
	for i, f := range src.Schema() {
		c, ok := storedAs(members, f.Name)
		if !ok {
			c = stored.Column{Type: unknown, Nullable: true}
			surveyed, req.Columns, whole = append(surveyed, i), append(req.Columns, f.Name), whole || f.Kind == table.KindAny
		}
		c.Name = f.Name
		columns = append(columns, c)
	}
	scan, err := src.Scan(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	survey := func(b *source.Batch) error {
		for k, i := range surveyed {
			for row := range b.Rows {
				widen(&columns[i], b.Columns[k].ValueAt(row), file == nil, 0)
			}
		}
		if !whole {
			return errEnough
		}
		return nil
	}
	for i := 0; i < len(scan.Splits) && err == nil; i++ {
		err = scan.Splits[i](ctx, survey)
	}
	if err != nil && !errors.Is(err, errEnough) {
		return nil, nil, err
	}
	guessed = map[string]bool{}
	for k, i := range surveyed {
		c, kind := &columns[i], scan.Schema[k].Kind
		if c.Type == unknown || kind == table.KindFloat {
			c.Type = typeOfKind(kind)
		}
		settle(c)
		guessed[c.Name] = file == nil && kind != table.KindTimestamp
	}
	return columns, guessed, nil
}

// storedAs returns a column that holds a field of some Parquet files, if they have types for it that agree.
func storedAs(files []source.Source, name string) (c stored.Column, found bool) {
	for _, file := range files {
		at := file.Schema().Index(name)
		if at < 0 {
			continue
		}
		from := nodeAt(file, at)
		if from == nil {
			return c, false
		}
		next, ok := columnOf(from)
		if _, null := from.LogicalType.Value.(*format.NullType); null {
			continue
		} else if !ok {
			return c, false
		} else if found {
			if next, ok = common(c, next); !ok {
				return c, false
			}
		}
		c, found = next, true
	}
	return c, found
}

func typeOfKind(kind table.Kind) stored.Type {
	switch kind {
	case table.KindBool:
		return stored.Bool
	case table.KindInt:
		return stored.Int64
	case table.KindFloat:
		return stored.Float64
	case table.KindDate:
		return stored.Date
	case table.KindTimestamp:
		return stored.Timestamp
	case table.KindList:
		return stored.Array
	case table.KindObject:
		return stored.Row
	default:
		return stored.String
	}
}

// Union returns a column that holds the values of two, or the first if there is none.
func Union(a, b stored.Column) stored.Column {
	a, _ = common(a, b)
	return a
}

func common(a, b stored.Column) (stored.Column, bool) {
	// The digits before the point, of a type that has only so many.
	digits := func(c stored.Column) (int, bool) {
		switch c.Type {
		case stored.Int32:
			return 10, true
		case stored.Int64:
			return 19, true
		default:
			return c.Precision - c.Scale, c.Type == stored.Decimal
		}
	}
	digitsA, fixedA := digits(a)
	digitsB, fixedB := digits(b)
	number := func(t stored.Type) bool { return t >= stored.Int32 && t <= stored.Float64 }
	switch {
	case a.TypeName() == b.TypeName():
	case number(a.Type) && number(b.Type) && (IsFloat(a.Type) || IsFloat(b.Type)):
		a.Type = stored.Float64
	case number(a.Type) && number(b.Type):
		a.Type = stored.Int64
	case fixedA && fixedB:
		const mostDigits = 38
		a.Type, a.Scale = stored.Decimal, max(a.Scale, b.Scale)
		a.Precision = min(max(digitsA, digitsB)+a.Scale, mostDigits)
	default:
		return a, false
	}
	return a, true
}

// widen makes a column hold one more value. What has no common type becomes text, which is JSON if it was nested.
func widen(c *stored.Column, v table.Value, times bool, depth int) {
	const maxFields = 1000
	if v.IsNull() || c.Type == stored.String || v.Kind() == table.KindString && v.Str() == "" && times {
		return
	}
	t, wall := typeOfKind(v.Kind()), v.IsWall()
	if t == stored.String && times {
		if _, kind, f := parseTime(v.Str()); f == exact && kind == calendar.DateOnly {
			t = stored.Date
		} else if f == exact {
			t, wall = stored.Timestamp, kind == calendar.WallClock
		}
	}
	switch {
	case c.Type == unknown && depth < stored.MaxDepth:
		c.Type, c.Wall = t, wall
	case c.Kind().IsNumber() && v.IsNumber():
		c.Type = max(c.Type, t)
	case c.Type != t || c.Wall != wall || len(c.Fields) > maxFields:
		*c = stored.Column{Name: c.Name, Type: stored.String, Nullable: true}
	}
	if c.Type == stored.Array && c.Element == nil {
		*c = stored.ArrayOf(c.Name, stored.Column{Type: unknown, Nullable: true})
	}
	for i := 0; c.IsNested() && i < v.Len(); i++ {
		part := c.Element
		if c.Type == stored.Row {
			at := slices.IndexFunc(c.Fields, func(f stored.Column) bool { return f.Name == v.Keys()[i] })
			if at < 0 {
				at, c.Fields = len(c.Fields), append(c.Fields, stored.Column{Name: v.Keys()[i], Type: unknown, Nullable: true})
			}
			part = &c.Fields[at]
		}
		widen(part, v.Items()[i], false, depth+1)
	}
}

// settle makes text of the parts that no value gave a type.
func settle(c *stored.Column) {
	if c.Type == unknown || c.Type == stored.Row && c.Fields == nil {
		c.Type = stored.String
	}
	if c.Element != nil {
		settle(c.Element)
	}
	for i := range c.Fields {
		settle(&c.Fields[i])
	}
}
