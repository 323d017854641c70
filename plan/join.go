package plan

import (
	"errors"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/match"
	"github.com/prism/prism/table"
)

type joinOp struct{ *dag.Join }

func (n joinOp) start(c *call) (func() kernel, error) {
	if !slices.Contains([]dag.JoinKind{dag.JoinInner, dag.JoinLeft, dag.JoinFull, dag.JoinSemi, dag.JoinAnti, dag.JoinLookup}, n.Kind) {
		return nil, c.Errorf("there is no %q join", n.Kind).WithHint("use inner, left, full, semi or anti")
	}
	right, err := c.rightOf(n.Join)
	if err != nil {
		return nil, err
	}
	defer c.x.since(c.v, c.x.now())
	j := &joiner{joinOp: n, c: c, unmatched: -1}
	var errs []error
	for _, k := range n.On {
		col, err := c.columnOf(c.v.in[1], right, k.Right)
		j.leftKeys, j.rightKeys, errs = append(j.leftKeys, k.Left), append(j.rightKeys, col), append(errs, err)
	}
	if err := errors.Join(append(errs, j.chooseColumns(right))...); err != nil {
		return nil, err
	}
	if err := c.Reserve(float64(right.Len()), match.WordsPerRow); err != nil {
		return nil, err
	}
	j.matcher = match.Build(j.rightKeys, right.Len(), n.Kind == dag.JoinLookup)
	c.atEnd = j.reportMiss
	return func() kernel {
		prober := j.matcher.Prober()
		prober.NearMiss = j.noteMiss
		return (&probe{joiner: j, prober: prober}).run
	}, nil
}

// implicitNames lists the columns of from that the join adds without being told to.
func (n joinOp) implicitNames(c *call, from *vertex) []string {
	if len(n.Columns) > 0 || n.RowAs != "" || n.Kind == dag.JoinSemi || n.Kind == dag.JoinAnti {
		return nil
	}
	return slices.DeleteFunc(c.fieldNames(from), func(name string) bool {
		return slices.ContainsFunc(n.On, func(k dag.JoinKey) bool { return k.Right.Column() == name }) ||
			slices.ContainsFunc(n.Renames, func(o dag.Output) bool { return o.Field.Column() == name })
	})
}

// joiner is the right side of a join, made ready for any number of goroutines to probe.
type joiner struct {
	joinOp
	c         *call
	leftKeys  []dag.Field
	leftNames []string // every field of the left side, read or not
	rightKeys []table.Column
	matcher   *match.Table
	added     draft.Table // the columns to add, by right row
	unmatched int32       // the row of added for a left row with no match
}

func (j *joiner) chooseColumns(right *table.Table) error {
	if j.Kind == dag.JoinSemi || j.Kind == dag.JoinAnti {
		return nil
	}
	c, from := j.c, j.c.v.in[1]
	j.leftNames = c.fieldNames(c.v.parent())
	var errs []error
	for _, name := range j.implicitNames(c, from) {
		if col := right.Column(name); col != nil {
			errs = append(errs, j.add(name, col, dag.Literal(name, "")))
		}
	}
	for _, out := range slices.Concat(j.Columns, j.Renames) {
		col, err := c.columnOf(from, right, out.Field)
		if err == nil {
			err = j.add(out.As, col, out.Field)
		}
		errs = append(errs, err)
	}
	if j.RowAs != "" {
		rows := make([]table.Value, right.Len())
		for i := range rows {
			rows[i] = right.Row(i)
		}
		errs = append(errs, j.add(j.RowAs, &table.AnyColumn{Values: rows}, dag.Field{}))
	}
	if j.Kind == dag.JoinLookup && j.Default.Kind() != table.KindNull {
		j.unmatched = int32(right.Len())
	}
	return errors.Join(errs...)
}

// add makes a column of the right side one of those that the join adds.
func (j *joiner) add(name string, col table.Column, from dag.Field) error {
	if j.Kind != dag.JoinLookup && slices.Contains(j.leftNames, name) {
		if slices.ContainsFunc(j.On, func(k dag.JoinKey) bool { return k.Left.Column() == name && k.Right.Column() == from.Column() }) {
			return nil
		}
		return diag.Errorf(diag.PlanJoinConflict, j.c.place(from), "both sides of the join have a field %q", name).
			WithHint(`rename it with "as", or list only the fields you need in from.fields`)
	}
	if j.Kind != dag.JoinLookup && slices.Contains(j.added.Names, name) {
		return diag.Errorf(diag.PlanJoinConflict, j.c.place(from), "the join adds two fields named %q", name).WithHint(`choose another name in "as"`)
	}
	if j.Kind == dag.JoinLookup && j.Default.Kind() != table.KindNull {
		col = table.Concat(col, table.ColumnOf(j.Default))
	}
	if j.c.batched {
		col = withDictionary(col)
	}
	j.added.Set(name, col)
	return nil
}

// withDictionary codes plain text, so that batches gather codes and later steps group on them.
func withDictionary(col table.Column) table.Column {
	s, ok := col.(*table.StringColumn)
	if !ok || s.Codes != nil || len(s.Values) == 0 {
		return col
	}
	groups := group.Rows([]table.Column{s}, s.Len())
	dictionary := make([]string, groups.Len())
	for id, row := range groups.First {
		dictionary[id] = s.Values[row]
	}
	return &table.StringColumn{Values: dictionary, Codes: groups.IDs, Nulls: s.Nulls, Missing: s.Missing}
}

// probe is one goroutine's kernel of a join.
type probe struct {
	*joiner
	prober              *match.Prober
	leftRows, rightRows []int32
	left, right         gatherer
	taken               int64 // bytes of its buffers that are counted against the budget
}

func (p *probe) run(in *table.Table) (*table.Table, error) {
	keys, err := p.c.Columns(in, p.leftKeys)
	if err != nil {
		return nil, err
	}
	if p.Kind == dag.JoinLookup || p.Kind == dag.JoinLeft && p.matcher.IsUnique() {
		p.rightRows = p.prober.Last(p.rightRows, keys, in.Len(), p.unmatched)
		return p.withAdded(draft.Of(in), p.rightRows), nil
	}
	if err := p.pair(p.prober.All(keys, in.Len()), rowWords(in.Columns()...)); err != nil {
		return nil, err
	}
	if p.Kind != dag.JoinFull {
		return p.withAdded(p.left.rows(in, p.c.need, p.leftRows), p.rightRows), nil
	}
	keyRows := p.appendUnmatched(in.Len())
	f := p.left.rows(in, p.c.need, p.leftRows)
	for i, key := range keys {
		f.Set(p.leftKeys[i].Column(), table.Take(table.Concat(key, p.rightKeys[i]), keyRows))
	}
	return p.withAdded(f, p.rightRows), nil
}

// pair lists the left and right row behind each row of the result.
func (p *probe) pair(matches [][]int32, leftWords int) error {
	filters := p.Kind == dag.JoinSemi || p.Kind == dag.JoinAnti
	total := 0
	for _, rows := range matches {
		total += len(rows)
	}
	if total > len(matches) && !filters {
		words := 1 + leftWords + rowWords(p.added.Cols...)
		if err := p.c.Reserve(float64(total), words); err != nil {
			return err
		}
		// A swollen batch stays in this worker's buffers, and about as much again in those of the steps after it.
		if more := 2*8*int64(total)*int64(words) - p.taken; more > 0 {
			if err := p.c.take(more, "the rows of this join"); err != nil {
				return err
			}
			p.taken += more
		}
	}
	left, right := p.leftRows[:0], p.rightRows[:0]
	if !filters {
		left, right = slices.Grow(left, total), slices.Grow(right, total)
	}
	for i, rows := range matches {
		switch {
		case len(rows) == 0 && (p.Kind == dag.JoinInner || p.Kind == dag.JoinSemi), len(rows) > 0 && p.Kind == dag.JoinAnti:
		case len(rows) == 0 || filters:
			left, right = append(left, int32(i)), append(right, -1)
		default:
			for _, row := range rows {
				left, right = append(left, int32(i)), append(right, row)
			}
		}
	}
	p.leftRows, p.rightRows = left, right
	return nil
}

// appendUnmatched adds the right rows that nothing matched. They bring their own
// keys, so it returns each row's place in the left keys followed by the right ones.
func (p *probe) appendUnmatched(leftRows int) []int32 {
	matched, keyRows := make([]bool, p.matcher.Len()), slices.Clone(p.leftRows)
	for _, row := range p.rightRows {
		if row >= 0 {
			matched[row] = true
		}
	}
	for row, ok := range matched {
		if !ok {
			p.leftRows, p.rightRows = append(p.leftRows, -1), append(p.rightRows, int32(row))
			keyRows = append(keyRows, int32(leftRows+row))
		}
	}
	return keyRows
}

func (p *probe) withAdded(f draft.Table, rows []int32) *table.Table {
	for i, col := range p.added.Cols {
		f.Set(p.added.Names[i], p.right.take(i, col, rows))
	}
	return f.Finish(len(rows))
}
