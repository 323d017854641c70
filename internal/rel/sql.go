package rel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SQL writes the query that gives some expressions for each row of s. Equal trees give equal text.
func SQL(d Dialect, s *Select, columns []*Expr) string {
	w := &writer{Dialect: d, asked: map[*Select][]output{}}
	outputs := make([]output, len(columns))
	for i, e := range columns {
		outputs[i].Expr = e
	}
	return w.query(s, outputs)
}

// CountSQL writes the query that counts the rows of s, and gives no row if there are none.
func CountSQL(d Dialect, s *Select) string {
	return SQL(d, &Select{From: s.From, Where: s.Where, Grouped: true}, []*Expr{Apply(CountRows, Int)})
}

// ProbeSQL writes the query that gives one row if s has any.
func ProbeSQL(d Dialect, s *Select) string { return fmt.Sprintf(d.Template(FirstRow), SQL(d, s, nil)) }

// writer works from the outside in, so each subquery gives just what has been asked of it.
type writer struct {
	Dialect
	asked   map[*Select][]output // of the subqueries that are yet to be written
	aliases int
}

type output struct {
	*Expr
	alias string // empty in the outermost query
}

func (w *writer) query(s *Select, outputs []output) string {
	if inner, direct := passedThrough(s, outputs); inner != nil {
		return w.query(inner, direct)
	}
	var ordinals []string
	for _, key := range s.Keys {
		at := slices.IndexFunc(outputs, func(o output) bool { return o.Expr == key })
		if at < 0 {
			at, outputs = len(outputs), append(outputs, output{key, w.alias(s.From)})
		}
		ordinals = append(ordinals, strconv.Itoa(at+1))
	}
	if len(outputs) == 0 {
		outputs = []output{{Expr: Boolean(true)}}
	}
	b := &block{writer: w, from: s.From, uses: map[*Expr]int{}, named: map[*Expr]phrase{}}
	where := All(s.Where...)
	b.count(where)
	for _, o := range outputs {
		b.count(o.Expr)
	}
	list := make([]string, len(outputs))
	for i, o := range outputs {
		if list[i] = b.phrase(o.Expr).text; o.alias != "" {
			list[i] += " AS " + o.alias
		}
	}
	var tail string
	if !where.Is(true) {
		tail = "\nWHERE " + b.phrase(where).text
	}
	if len(ordinals) > 0 {
		tail += "\nGROUP BY " + strings.Join(ordinals, ", ")
	} else if s.Grouped {
		tail += "\nHAVING " + w.Template(CountRows) + " > 0"
	}
	from := w.from(s.From)
	for _, layer := range b.layers {
		from = nested("SELECT *, " + strings.Join(layer, ", ") + "\nFROM " + from)
	}
	return "SELECT " + strings.Join(list, ", ") + "\nFROM " + from + tail
}

// passedThrough returns the subquery of s and what is asked of it, if s adds nothing to that.
func passedThrough(s *Select, outputs []output) (*Select, []output) {
	inner, ok := s.From.(*Select)
	if !ok || s.Grouped || len(s.Where) > 0 {
		return nil, nil
	}
	direct := make([]output, len(outputs))
	for i, o := range outputs {
		if o.Op != Output {
			return nil, nil
		}
		direct[i] = output{o.inner, o.alias}
	}
	for _, key := range inner.Keys {
		if !slices.ContainsFunc(direct, func(o output) bool { return o.Expr == key }) {
			return nil, nil
		}
	}
	return inner, direct
}

func (w *writer) from(f From) string {
	switch f := f.(type) {
	case *Select:
		outputs := w.asked[f]
		delete(w.asked, f)
		return nested(w.query(f, outputs))
	case *Join:
		on := (&block{writer: w, from: f}).phrase(f.On).text
		return w.from(f.Left) + "\n" + string(f.Kind) + " " + w.from(f.Right) + " ON " + on
	}
	return TableSQL(w, f.(*Table))
}

// TableSQL writes a table's name and version.
func TableSQL(d Dialect, t *Table) string {
	parts := make([]string, len(t.Path))
	for i, part := range t.Path {
		parts[i] = d.Name(part)
	}
	name := strings.Join(parts, ".")
	if t.Version == nil {
		return name
	}
	op := AtVersion
	if t.Version.Type == Instant {
		op = AtTime
	}
	return fmt.Sprintf(d.Template(op), name, d.Literal(t.Version.Type, t.Version.value))
}

// nested does not indent, since a line may end inside a name.
func nested(query string) string { return "(" + query + ")" }

// alias returns a name that nothing else in the query has.
func (w *writer) alias(beside From) string {
	for {
		w.aliases++
		name := "_" + strconv.Itoa(w.aliases)
		if t, ok := beside.(*Table); !ok || !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == name }) {
			return name
		}
	}
}

// ask returns the name under which a subquery will give an expression.
func (w *writer) ask(s *Select, e *Expr) string {
	if i := slices.IndexFunc(w.asked[s], func(o output) bool { return o.Expr == e }); i >= 0 {
		return w.asked[s][i].alias
	}
	alias := w.alias(s.From)
	w.asked[s] = append(w.asked[s], output{e, alias})
	return alias
}
