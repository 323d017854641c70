package expr

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Reads lists what an expression's result may depend on, each in order of first use.
// The time zone is not listed: any expression that meets a date depends on it.
type Reads struct {
	// Fields are the columns to keep if the data has them. A nested field lists both its first
	// step and its literal name, so ask [Expr.Check], not this, whether one is missing.
	Fields []string
	// Times are those of Fields that are handed straight to a function which parses text as a time.
	Times []string
	// Ordered are those of Fields that stand on one side of <, <=, > or >=.
	Ordered []string
	// Datum says that any column may be read.
	Datum bool
	// Names are the named values.
	Names []string
	// Scales are scales, or projections used as scales.
	Scales      []string
	Projections []string
	Data        []string
	// Computed says that the name of some scale, projection or data set is known only once evaluated.
	Computed bool

	Random, Now, Locale bool
}

// Reads returns what e depends on.
func (e *Expr) Reads() Reads {
	var r Reads
	add := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	e.Walk(func(x *Expr) bool {
		switch x.op {
		case OpDatum:
			r.Datum = true
		case OpName:
			add(&r.Names, x.name)
		case OpField:
			if x.keys != nil {
				add(&r.Fields, x.keys[0])
			}
			add(&r.Fields, x.name)
		case OpLt, OpLe, OpGt, OpGe:
			for _, side := range x.args {
				if side.op == OpField {
					add(&r.Ordered, side.name)
				}
			}
		default:
		}
		if x.has(traitZone) && x.has(traitText) && len(x.args) > 0 && x.args[0].op == OpField {
			add(&r.Times, x.args[0].name)
		}
		r.Random = r.Random || x.has(traitRandom)
		r.Now = r.Now || x.readsClock()
		r.Locale = r.Locale || x.has(traitLocale)
		if !x.has(traitScope) || len(x.args) == 0 {
			return true
		}
		switch name := x.args[0]; {
		case name.op != OpLiteral:
			r.Computed = true
		case name.value.Kind() != table.KindString:
		case x.has(traitScale):
			add(&r.Scales, name.value.Str())
		case x.has(traitData):
			add(&r.Data, name.value.Str())
		default:
			add(&r.Projections, name.value.Str())
		}
		return true
	})
	return r
}

func (e *Expr) has(t trait) bool { return e.fn != nil && e.fn.traits&t != 0 }

func (e *Expr) readsClock() bool {
	return e.op == OpCall && (e.name == "now" || e.name == "datetime" && len(e.args) == 0)
}

// Volatile reports whether e draws random numbers, and so depends on a row's position.
func (e *Expr) Volatile() bool {
	return e.has(traitRandom) || slices.ContainsFunc(e.args, (*Expr).Volatile)
}

// PerRow reports whether e may differ from row to row: it reads the datum, or is volatile.
func (e *Expr) PerRow() bool {
	return e.op == OpDatum || e.op == OpField || e.has(traitRandom) || slices.ContainsFunc(e.args, (*Expr).PerRow)
}

// Walk visits e and then, if visit returns true, its operands.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.args {
			arg.Walk(visit)
		}
	}
}

// Check returns a warning for each field of e that rows of the schema lack. Such a field
// evaluates to undefined. One that e tests with isDefined may be absent on purpose, and gets none.
func (e *Expr) Check(schema table.Schema) diag.List {
	var list diag.List
	var settled []string
	var check func(x *Expr, at diag.Pointer)
	check = func(x *Expr, at diag.Pointer) {
		if x.at != "" {
			at = x.at
		}
		if x.op == OpCall && x.name == "isDefined" && len(x.args) > 0 && x.args[0].op == OpField {
			settled = append(settled, x.args[0].root())
		}
		for _, arg := range x.args {
			check(arg, at)
		}
		if x.op != OpField || schema.Index(x.name) >= 0 || schema.Index(x.root()) >= 0 || slices.Contains(settled, x.root()) {
			return
		}
		settled = append(settled, x.root())
		d := diag.Warnf(diag.ResolveUnknownField, at, "the data has no field %q, so it is null in this expression", x.name)
		near, ok := diag.Nearest(x.name, schema.Names())
		if !ok {
			near, ok = diag.Nearest(x.root(), schema.Names())
		}
		if ok {
			d = d.WithHint("did you mean %q?", near)
		}
		list = append(list, d)
	}
	check(e, "")
	return list
}

// root returns the column that a field starts from.
func (e *Expr) root() string {
	if e.keys != nil {
		return e.keys[0]
	}
	return e.name
}
