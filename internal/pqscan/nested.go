package pqscan

import (
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// cursor steps through the entries of one leaf: a value or a null, with its levels.
type cursor struct {
	values
	run         *pqfile.Run // nil at the end of the chunk
	column      table.Column
	entry, used int // in the run, and among its present values
}

func (c *cursor) load() error {
	n, err := c.reader.Available()
	if c.run, c.entry, c.used = nil, 0, 0; err != nil || n == 0 {
		return err
	}
	if c.run, err = c.reader.Read(min(n, source.DefaultBatchRows)); err == nil {
		c.column = c.of(c.run)
	}
	return err
}

// next returns the current entry's value, or null, and moves on.
func (c *cursor) next() (v table.Value, err error) {
	if c.run == nil {
		return v, errFewValues
	}
	if c.run.Defs[c.entry] == c.leaf.Def {
		at := c.used
		if c.used++; c.run.Dictionary != nil {
			at = int(c.run.Indices[at])
		}
		v = c.column.ValueAt(at)
	}
	if c.entry++; c.entry == len(c.run.Defs) {
		err = c.load()
	}
	return v, err
}

// nestedColumn puts lists, maps and structs together from their leaves.
type nestedColumn struct {
	node    *pqfile.Node
	lim     limits.Limits
	cursors []cursor // of the leaves from node.First on
	keys    map[*pqfile.Node][]string
	out     table.AnyColumn
	entries int // in the current batch
	err     error
}

func newNestedColumn(f *File, n *pqfile.Node, exact bool) *nestedColumn {
	c := &nestedColumn{node: n, lim: f.lim, keys: map[*pqfile.Node][]string{}}
	for _, leaf := range f.physical.Leaves[n.First:n.End] {
		c.cursors = append(c.cursors, cursor{values: newValues(f.physical, leaf, exact)})
	}
	return c
}

func (c *nestedColumn) start(group *pqfile.RowGroup, row int64) error {
	c.err = nil
	for i := range c.cursors {
		cur := &c.cursors[i]
		if err := cur.reader.Start(group); err != nil {
			return err
		}
		if err := errors.Join(cur.reader.Skip(row), cur.load()); err != nil {
			return err
		}
	}
	return nil
}

// available keeps batches short, since one row may hold any number of values.
func (c *nestedColumn) available(limit int) (int, error) { return min(limit, 1024), nil }

func (c *nestedColumn) takeBytesRead() (n int64) {
	for i := range c.cursors {
		n += c.cursors[i].takeBytesRead()
	}
	return n
}

func (c *nestedColumn) read(rows int) (table.Column, error) {
	c.out.Values, c.entries = resize(c.out.Values, rows), 0
	for i := 0; i < rows && c.err == nil; i++ {
		c.out.Values[i] = c.field(c.node)
	}
	return &c.out, c.err
}

func (c *nestedColumn) cursor(leaf int) *cursor { return &c.cursors[leaf-c.node.First] }

// take reads an entry of a leaf. After an error, c.err ends every loop.
func (c *nestedColumn) take(leaf int) (v table.Value) {
	const valueSize, checkEvery = 64, 1 << 16
	if c.entries++; c.err == nil && c.entries%checkEvery == 0 {
		c.err = c.lim.Check(limits.Memory, float64(c.entries)*valueSize, "", "the nested values of "+c.node.Name)
	}
	if c.err == nil {
		v, c.err = c.cursor(leaf).next()
	}
	return v
}

// absent reports whether a node is null or empty here, and if so moves past
// the one entry that says so in each of its leaves.
func (c *nestedColumn) absent(n *pqfile.Node) bool {
	if cur := c.cursor(n.First); c.err == nil && cur.run != nil && cur.run.Defs[cur.entry] >= n.Def {
		return false
	}
	for leaf := n.First; leaf < n.End; leaf++ {
		c.take(leaf)
	}
	return true
}

// repeat calls item once for each occurrence of a repeated node.
func (c *nestedColumn) repeat(n *pqfile.Node, item func()) {
	for cur, more := c.cursor(n.First), !c.absent(n); more; {
		item()
		more = c.err == nil && cur.run != nil && cur.run.Reps[cur.entry] >= n.Rep
	}
}

// field reads a node whose parent is present.
func (c *nestedColumn) field(n *pqfile.Node) table.Value {
	switch {
	case n.Is(format.Repeated):
		var items []table.Value
		c.repeat(n, func() { items = append(items, c.content(n)) })
		return table.List(items...)
	case n.Is(format.Optional) && c.absent(n):
		return table.Null()
	}
	return c.content(n)
}

// content reads one occurrence of a node that is present.
func (c *nestedColumn) content(n *pqfile.Node) table.Value {
	if n.IsLeaf() {
		return c.take(n.First)
	}
	if inner := n.Children[0]; len(n.Children) == 1 && inner.Is(format.Repeated) {
		switch {
		case isMap(n) && len(inner.Children) == 2:
			return c.mapContent(inner)
		case isMap(n) && len(inner.Children) == 1, isList(n) && wrapsElement(n, inner):
			var items []table.Value
			c.repeat(inner, func() { items = append(items, c.field(inner.Children[0])) })
			return table.List(items...)
		case isList(n):
			return c.field(inner)
		}
	}
	if c.keys[n] == nil {
		for _, child := range n.Children {
			c.keys[n] = append(c.keys[n], child.Name)
		}
	}
	fields := make([]table.Value, len(n.Children))
	for i, child := range n.Children {
		fields[i] = c.field(child)
	}
	return table.Object(c.keys[n], fields)
}

// mapContent reads pairs as an object, in which the last of a repeated key wins.
func (c *nestedColumn) mapContent(pair *pqfile.Node) table.Value {
	const linearSearchUpTo = 16
	var keys []string
	var items []table.Value
	var index map[string]int // one more than the position of each later key
	c.repeat(pair, func() {
		key, item := c.field(pair.Children[0]).String(), c.field(pair.Children[1])
		at := slices.Index(keys[:min(len(keys), linearSearchUpTo)], key)
		if at = max(at, index[key]-1); at >= 0 {
			items[at] = item
			return
		}
		if keys, items = append(keys, key), append(items, item); len(keys) > linearSearchUpTo {
			if index == nil {
				index = map[string]int{}
			}
			index[key] = len(keys)
		}
	})
	return table.Object(keys, items)
}

// Items returns the node whose values are the items of a node that is read as a list,
// or the keys and values of one that is read as a map. Both are nil for a struct or a leaf.
func Items(n *pqfile.Node) (key, item *pqfile.Node) {
	if len(n.Children) != 1 || !n.Children[0].Is(format.Repeated) {
		return nil, nil
	}
	switch inner := n.Children[0]; {
	case isMap(n) && len(inner.Children) == 2:
		return inner.Children[0], inner.Children[1]
	case isMap(n) && len(inner.Children) == 1, isList(n) && wrapsElement(n, inner):
		return nil, inner.Children[0]
	case isList(n):
		return nil, inner
	}
	return nil, nil
}

func isList(n *pqfile.Node) bool {
	_, ok := n.LogicalType.Value.(*format.ListType)
	return ok || (n.ConvertedType.Valid && n.ConvertedType.V == deprecated.List)
}

func isMap(n *pqfile.Node) bool {
	_, ok := n.LogicalType.Value.(*format.MapType)
	return ok || (n.ConvertedType.Valid && (n.ConvertedType.V == deprecated.Map || n.ConvertedType.V == deprecated.MapKeyValue))
}

// wrapsElement reports whether the repeated node of a list only wraps its
// element. In older files it is the element, which the format tells by these rules.
func wrapsElement(list, repeated *pqfile.Node) bool {
	return len(repeated.Children) == 1 && !repeated.Children[0].Is(format.Repeated) &&
		repeated.Name != "array" && repeated.Name != list.Name+"_tuple"
}
