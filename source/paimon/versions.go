package paimon

import (
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// versions combines those of one key, oldest first, in the columns requested.
// A key with a single version is that version, whatever the engine, as it is in a file that needs no merge.
type versions struct {
	*merger
	folds []*fold // nil under deduplicate

	count     int
	last      []table.Value
	retracted bool // the last version

	held  []table.Value // the folds' results, once there are two versions
	added []bool        // whether each fold has had a version other than a retraction
}

func (m *merger) newVersions() *versions {
	n := len(m.columns)
	v := &versions{merger: m, last: make([]table.Value, n), held: make([]table.Value, n), added: make([]bool, n)}
	if m.rules.engine != deduplicate {
		for _, c := range m.columns {
			v.folds = append(v.folds, m.rules.folds[c.ID])
		}
	}
	return v
}

func (v *versions) folded() bool { return v.count > 1 && v.rules.engine != deduplicate }

func (v *versions) add(c *cursor) error {
	if v.count++; v.count == 2 && v.folded() {
		clear(v.held)
		clear(v.added)
		if err := v.foldLast(); err != nil {
			return err
		}
	}
	for i, at := range v.valueAt {
		v.last[i] = c.batch.Columns[at].ValueAt(c.row)
	}
	if v.retracted = retracts(c.batch.Columns[v.kindAt].ValueAt(c.row).Int()); v.folded() {
		return v.foldLast()
	}
	return nil
}

func (v *versions) foldLast() error {
	if v.retracted && v.rules.engine != aggregation {
		return v.refuse("it holds a delete, which the merge engine %s does not accept", v.rules.engine).WithHint("set ignore-delete = true on the table")
	}
	for i, f := range v.folds {
		switch {
		case v.retracted && f.retract == nil:
			name := v.columns[i].Name
			return v.refuse("it holds a delete, which the aggregate function %s of the column %q cannot undo", f.name, name).
				WithHint("set fields.%s.ignore-retract = true on the table", name)
		case v.retracted:
			v.held[i] = f.retract(v.held[i], v.last[i])
		case !f.once || !v.added[i]:
			v.held[i], v.added[i] = f.add(v.held[i], v.last[i]), true
		}
	}
	return nil
}

// result returns the key's row, unless it is deleted.
func (v *versions) result() ([]table.Value, bool) {
	if v.folded() {
		return v.held, true
	}
	return v.last, !v.retracted
}

// output gathers merged rows into batches.
type output struct {
	*merger
	emit     func(*source.Batch) error
	builders []*table.Builder
	shown    []*lake.Type // of the columns that were merged in exact form
	batch    source.Batch
}

func (m *merger) newOutput(emit func(*source.Batch) error) *output {
	n := len(m.columns)
	o := &output{merger: m, emit: emit, builders: make([]*table.Builder, n), shown: make([]*lake.Type, n)}
	o.batch = source.Batch{Columns: make([]table.Column, n), Offset: -1}
	for i, at := range m.valueAt {
		if c := m.inputs[at]; c.exact {
			o.shown[i] = new(c.Type.lake())
		}
	}
	return o
}

func (o *output) add(row []table.Value) error {
	for i, v := range row {
		if o.batch.Rows == 0 {
			o.builders[i] = table.NewBuilder(o.out.Schema[i].Kind, int(min(int64(o.batchRows), max(o.rows, 0))))
		}
		if o.shown[i] != nil {
			v = o.shown[i].Chart(v)
		}
		o.builders[i].Append(v)
	}
	if o.batch.Rows++; o.batch.Rows == o.batchRows {
		return o.flush()
	}
	return nil
}

func (o *output) flush() error {
	if o.batch.Rows == 0 {
		return nil
	}
	for i, b := range o.builders {
		o.batch.Columns[i] = o.columns[i].Type.finish(b)
	}
	err := o.emit(&o.batch)
	o.batch.Rows = 0
	return err
}
