package catalog

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Delete marks the rows for which an expression is true as deleted, for every reader.
//
// The expression is in the language of specs, and may name a column with or
// without "datum.". Null is unknown, as in SQL: neither x < 5 nor !(x < 5) holds
// for it, and !isValid(x) finds it. Times with no zone are in UTC. The field
// _append is the number of the append that added a row, which a warning of a repeat gives.
func (c *Catalog) Delete(ctx context.Context, name, where string) (Change, error) {
	return c.delete(ctx, name, where, false)
}

// Count returns what [Catalog.Delete] would, and changes nothing.
func (c *Catalog) Count(ctx context.Context, name, where string) (Change, error) {
	return c.delete(ctx, name, where, true)
}

func (c *Catalog) delete(ctx context.Context, name, where string, dryRun bool) (change Change, err error) {
	parsed, err := expr.ParseWith(where, "", c.cfg.Limits, func(name string) ([]string, string, error) { return c.Function(ctx, name) })
	if err != nil {
		return change, err
	}
	w, now := c.begin(name), time.Now()
	defer w.end(ctx)
	var search *search
	// Each attempt reads the files that the last had not seen, so the markers are right for the manifest that they go into.
	err = w.change(ctx, func(s *snapshot, m *stored.Manifest) (err error) {
		if search == nil || !search.def.SameShape(s.def) {
			if search, err = c.newSearch(ctx, s, parsed, now); err != nil {
				return err
			}
		}
		change = Change{Warnings: search.warnings}
		for p, f := range s.Files() {
			if s.liveRows(f) == 0 {
				continue
			}
			rows, err := search.rows(ctx, s, p, f)
			if hasCode(err, diag.SourceChanged) {
				return kv.ErrConflict
			} else if err != nil {
				return err
			}
			if rows = without(rows, s.deleted[f.Path]); len(rows) > 0 {
				m.Mark(f.Path, rows)
				change.Rows, change.Files = change.Rows+int64(len(rows)), change.Files+1
			}
		}
		if dryRun || change.Rows == 0 {
			return errUnchanged
		}
		return nil
	})
	if err != nil {
		return Change{}, err
	}
	return change, nil
}

// without returns those of some positions that are not among others, which are sorted.
func without(positions, others []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(positions), func(at int64) bool {
		_, found := slices.BinarySearch(others, at)
		return found
	})
}

// search finds the rows of files that meet a condition.
type search struct {
	c         *Catalog
	def       *stored.Table
	request   source.Request
	schema    table.Schema // of the request, and then perhaps appendField
	evaluator *expr.Evaluator
	found     map[[2]string][]int64 // by a file's path and time
	texts     []textUse
	checked   map[[2]string]bool // for the dates in texts
	warnings  diag.List
	faults    diag.List // met while evaluating, any of which stops the deletion
	batch     *source.Batch
	runs      []stored.Run // of the batch's file
}

func (c *Catalog) newSearch(ctx context.Context, s *snapshot, e *expr.Expr, now time.Time) (*search, error) {
	numbers := appendField(s.def)
	schema := append(schemaOf(s.def), table.Field{Name: numbers, Kind: table.KindInt})
	e = e.Substitute(expr.Field)
	// A spec may ask whether a field is defined, but here a misspelt one would match every row.
	var problems diag.List
	e.Walk(func(x *expr.Expr) bool {
		if x.Op() == expr.OpField {
			problems = append(problems, x.Check(schema)...)
		}
		return true
	})
	for i := range problems {
		problems[i].Severity = diag.Error
	}
	if e.Volatile() {
		problems = append(problems, diag.Errorf(diag.ExprArgument, "", "rows cannot be deleted at random"))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	e, err := s.exactly(e)
	if err != nil {
		return nil, err
	}
	r := &search{c: c, def: s.def, found: map[[2]string][]int64{}, texts: s.textUses(e), checked: map[[2]string]bool{}}
	e.Walk(func(x *expr.Expr) bool {
		if x.Op().Compares() && slices.ContainsFunc(x.Args(), isNullLiteral) {
			r.warnings = append(r.warnings, diag.Warnf(diag.ExprType, "", "%s is never true here, as in SQL", x).WithHint("test for null with isValid(x) or !isValid(x)"))
		}
		return true
	})
	env := &expr.Env{Now: float64(now.UnixMilli()), Limits: c.cfg.Limits, Done: ctx.Done(), Warn: func(d diag.Diagnostic) {
		d.Severity = diag.Error
		r.faults = append(r.faults, d)
	}}
	e = is(true, e)
	reads := e.Reads()
	r.schema = slices.DeleteFunc(slices.Clone(schema), func(f table.Field) bool { return !reads.Datum && !slices.Contains(reads.Fields, f.Name) })
	columns := slices.DeleteFunc(r.schema.Names(), func(name string) bool { return name == numbers })
	r.request, r.evaluator = source.Request{Columns: columns, Where: expr.Pushdown(e, env, schema)}, e.Evaluator(env)
	return r, nil
}

func (r *search) Len() int             { return r.batch.Rows }
func (r *search) Schema() table.Schema { return r.schema }

func (r *search) Column(name string) table.Column {
	if at := r.schema.Index(name); at == len(r.request.Columns) {
		return appendNumbers(r.runs, r.batch.Offset, r.batch.Rows)
	} else if at >= 0 {
		return r.batch.Columns[at]
	}
	return nil
}

// rows returns the positions in a file of the rows that meet the condition, marked or not.
func (r *search) rows(ctx context.Context, s *snapshot, p *stored.Partition, f *stored.File) ([]int64, error) {
	if err := r.checkDates(ctx, s, f); err != nil || !s.mayMatch(r.request.Where, p, f) {
		return nil, err
	}
	key := [2]string{f.Path, f.CreatedAt}
	rows, done := r.found[key]
	if done {
		return rows, nil
	}
	r.runs = runsOf(f, s.forgotten())
	err := r.c.readData(ctx, s, f, r.request, nil, &source.Stats{}, func(b *source.Batch) error {
		r.batch = b
		selected, err := r.evaluator.Select(r, 0)
		for _, row := range selected {
			rows = append(rows, b.Offset+int64(row))
		}
		return errors.Join(err, r.faults.Err())
	})
	if err == nil {
		r.found[key] = rows
	}
	return rows, err
}
