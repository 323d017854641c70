package compile

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// domainPart is what one unit adds to a domain: values, or a field of some rows.
type domainPart struct {
	use    *scaleUse
	values view.Late[[]table.Value]
	listed *lang.Prop[lang.Domain] // where the values are written, if they are

	rows  flow
	field dag.Field
	sort  *domainSort // nil keeps the order of the rows
}

// sortKey names the column by which a domain is sorted.
const sortKey = "sort key"

// domainSort orders a discrete domain: by the values themselves, by a list, or by an aggregate of another field.
type domainSort struct {
	at         diag.Pointer
	list       []table.Value
	op         string
	field      dag.Field
	descending bool
	encoded    bool // the field is one that the channels' aggregates make
}

func (s *domainSort) byValue() bool { return s.op == "" && s.list == nil }

func (s *domainSort) same(t *domainSort) bool {
	return s.op == t.op && s.field.Name == t.field.Name && s.descending == t.descending && (s.list == nil) == (t.list == nil)
}

// domain settles a scale's domain: the union of those that units write or, if none does, of those that they imply.
func (c *compiler) domain(set *scaleSet) {
	var written, implied []domainPart
	for _, use := range set.uses {
		if parts, isWritten := c.domainParts(use); isWritten {
			written = append(written, parts...)
		} else {
			implied = append(implied, parts...)
		}
		c.followSelection(use)
	}
	parts := implied
	if written != nil {
		parts = written
	}
	var sorts []*domainSort
	distinct := parts[:0]
	seen, seed := map[partKey][]domainPart{}, maphash.MakeSeed()
	for _, p := range parts {
		if p.sort != nil && !slices.ContainsFunc(sorts, p.sort.same) {
			sorts = append(sorts, p.sort)
		}
		if key := p.key(seed); !slices.ContainsFunc(seen[key], p.same) {
			distinct = append(distinct, p)
			if p.values == nil || p.listed != nil { // other values equal none
				seen[key] = append(seen[key], p)
			}
		}
	}
	domain := &set.out.Domain
	sort := spelledOut(c.mergeSorts(sorts, distinct), distinct)
	if sort != nil {
		domain.Order, domain.Descending, domain.List, domain.Combine = view.ByKey, sort.descending, sort.list, sort.op
		switch {
		case sort.byValue():
			domain.Order = view.ByValue
		case sort.list != nil:
			domain.Order = view.ByList
		}
	}
	domain.Parts = slices.Grow(domain.Parts, len(distinct))
	for _, p := range distinct {
		domain.Parts = append(domain.Parts, c.domainPart(set, p, sort))
	}
}

// partKey is equal for parts that are the same.
type partKey struct {
	rows   origin
	field  string
	listed uint64
}

func (p domainPart) key(seed maphash.Seed) partKey {
	if p.values != nil {
		return partKey{listed: likeness(seed, p.listed)}
	}
	return partKey{rows: p.origin(), field: p.field.Name}
}

func (p domainPart) same(q domainPart) bool {
	if p.values != nil || q.values != nil {
		return p.listed != nil && q.listed != nil && alike(p.listed, q.listed)
	}
	return p.origin() == q.origin() && p.field.Name == q.field.Name
}

// origin is equal for rows that are one data set in Vega-Lite.
type origin struct {
	step   *step
	binned bool
}

// origin looks past the steps that only add bins. Vega-Lite joins those of sibling
// views, and with the step before them too, unless that is a source or a filter.
func (p domainPart) origin() origin {
	s := p.rows.step
	for s.prev != nil {
		if _, bins := s.node.(*dag.Bin); !bins {
			break
		}
		s = s.prev
	}
	_, filters := s.node.(*dag.Filter)
	return origin{s, s != p.rows.step && (s.prev == nil || filters)}
}

// mergeSorts returns the order of a domain whose parts ask for these.
func (c *compiler) mergeSorts(sorts []*domainSort, parts []domainPart) *domainSort {
	if len(sorts) == 0 {
		return nil
	}
	ascending := &domainSort{}
	if len(parts) == 1 {
		// Any order that was asked for beats the default one.
		asked := slices.DeleteFunc(slices.Clone(sorts), func(s *domainSort) bool { return s.op == "" || s.op == "min" })
		switch {
		case len(sorts) == 1:
			return sorts[0]
		case len(asked) == 1 && !slices.ContainsFunc(sorts, func(s *domainSort) bool { return s.same(ascending) || s.list != nil }):
			return asked[0]
		}
	} else if len(sorts) == 1 && oneOf(sorts[0].op, "", "min", "max", "count") {
		return sorts[0]
	}
	if i := slices.IndexFunc(sorts, func(s *domainSort) bool { return !s.same(ascending) }); i >= 0 {
		c.report(diag.Warnf(diag.CompileSortDropped, sorts[i].at, "this sort is not used, because the scale also shows other rows or has another sort").
			WithHint("give every layer the same sort and data, sort by min, max or count, or list the values"))
	}
	return ascending
}

// spelledOut returns a descending sort as one by the least of its field, if an unsorted part shows another field or a datum.
// Vega-Lite has no other way to say descending, and applies it to the rows of every part.
func spelledOut(sort *domainSort, parts []domainPart) *domainSort {
	i := slices.IndexFunc(parts, func(p domainPart) bool { return p.sort != nil && p.sort == sort })
	if i < 0 || !sort.byValue() || !sort.descending {
		return sort
	}
	field := parts[i].field
	if slices.ContainsFunc(parts, func(p domainPart) bool { return p.sort == nil && p.field.Name != field.Name }) {
		return &domainSort{at: sort.at, op: "min", field: field, descending: true}
	}
	return sort
}

// domainPart plans the rows of one part. What the marks draw is read from the encoded rows; anything else gets a small node.
func (c *compiler) domainPart(set *scaleSet, p domainPart, sort *domainSort) view.DomainPart {
	if p.values != nil {
		return view.DomainPart{Values: p.values}
	}
	u, d := p.use.unit, p.use.def
	rows := p.rows.within(set.out.Depth)
	keyed := sort != nil && sort.op != ""
	if rows.step == u.rows.main.step && !keyed {
		return view.DomainPart{Data: u.rows.data, Field: u.column(p.field)}
	}
	part := view.DomainPart{Field: p.field.Column()}
	if !set.typ.Discrete() {
		encode := &dag.Encode{At: d.At}
		for _, f := range rows.grouped([]dag.Field{p.field}) {
			encode.Columns = append(encode.Columns, dag.Output{As: f.Column(), Field: f})
		}
		part.Data = c.data(rows.then(encode))
		return part
	}
	node := &dag.Aggregate{At: d.At, GroupBy: []dag.Field{p.field}}
	unlabelled := d.labelledBins() && p.field == d.suffixed("range")
	if unlabelled {
		node.GroupBy = []dag.Field{d.field(), d.suffixed("end")}
	}
	node.GroupBy = rows.grouped(node.GroupBy)
	if keyed {
		field := sort.field
		field.Optional = p.sort == nil || !p.sort.same(sort)
		part.Key = sortKey
		node.Measures = []dag.Measure{{Op: sort.op, Field: field, As: part.Key}}
	}
	rows = rows.then(node)
	if unlabelled {
		rows = c.binLabels(rows, d)
	}
	part.Data = c.data(rows)
	return part
}

// domainParts returns what a unit puts in a domain, and whether the spec says so itself.
func (c *compiler) domainParts(use *scaleUse) (parts []domainPart, written bool) {
	domain := use.written.Domain
	switch {
	case use.def.isField() && c.readsOwnDomain(use):
		return []domainPart{{use: use, rows: use.unit.rows.domains, field: use.def.field()}}, false
	case domain.IsExpr():
		program := c.program(domain.Expr, domain.At)
		if use.set.typ == mapping.Ordinal && use.def.isField() && c.readsScale(program, use.set.out.Name, 0) {
			// Vega finds such a scale without a domain, and adds each value as it meets it.
			return []domainPart{{use: use, rows: use.unit.rows.main, field: use.def.field()}}, true
		}
		return []domainPart{{listed: domain, values: func(env view.Env) []table.Value { return env.Eval(program).Items() }}}, true
	case domain.Has() && domain.V.Kind == lang.KindArray:
		return []domainPart{{listed: domain, values: c.lateValues(domain.V.Values, use.def)}}, true
	case domain.Has() && domain.V.UnionWith != nil:
		parts, written = []domainPart{{listed: domain, values: c.lateValues(domain.V.UnionWith, use.def)}}, true
	}
	for _, d := range [...]*def{use.def, use.unit.def(secondary(use.channel)).data()} {
		if d.isData() {
			parts = append(parts, c.impliedParts(use, d)...)
		}
	}
	return parts, written
}

func (c *compiler) impliedParts(use *scaleUse, d *def) []domainPart {
	u, t := use.unit, use.set.typ
	of := func(fields ...dag.Field) []domainPart {
		parts := make([]domainPart, len(fields))
		for i, f := range fields {
			parts[i] = domainPart{use: use, rows: u.rows.domains, field: f}
		}
		return parts
	}
	switch {
	case d.isDatum():
		return []domainPart{{values: c.lateValues([]*lang.Prop[lang.Value]{d.Datum}, use.def)}}
	case u.stack != nil && u.stack.measure == d && u.stack.offset == dag.OffsetNormalize:
		return []domainPart{{values: view.Now(mapping.Numbers(0, 1))}}
	case u.stack != nil && u.stack.measure == d:
		return of(d.suffixed("start"), d.suffixed("end"))
	case use.unaggregated && d == use.def:
		name := d.source().Column()
		return of(dag.Literal("min_"+name, d.At), dag.Literal("max_"+name, d.At))
	case d.binning() && t == mapping.BinOrdinal:
		return nil
	case d.binning() && !t.Discrete():
		node := d.binNode()
		return []domainPart{{values: func(env view.Env) []table.Value {
			b := env.Bins(node)
			return mapping.Numbers(b.Start, b.Stop)
		}}}
	case t.Temporal() && u.isShifted(d):
		return of(d.suffixed("offsetted_rect_start"), d.suffixed("offsetted_rect_end"))
	case t.Temporal() && u.hasBandEnd(d) && (u.typ.isBanded() || !d.unit.Binned || d.BandPosition.Or(0) != 0):
		return of(d.field(), d.suffixed("end"))
	case !t.Discrete():
		return of(d.field())
	}
	part := domainPart{use: use, rows: u.rows.domains, field: d.field(), sort: c.domainSort(u, d, use.def.Sort)}
	if part.sort != nil && (!part.sort.byValue() || part.sort.descending) && !d.aggregated() && !part.sort.encoded {
		part.rows = u.rows.raw
	}
	if d.labelledBins() {
		part.field = d.suffixed("range")
		if part.sort == nil || part.sort.byValue() {
			part.sort = &domainSort{op: "min", field: d.field(), descending: part.sort != nil && part.sort.descending}
		}
	}
	return []domainPart{part}
}

// domainSort settles a channel's sort, and returns nil if there is to be none.
func (c *compiler) domainSort(u *unit, d *def, written *lang.Sort) *domainSort {
	if written == nil {
		return &domainSort{}
	}
	s := &domainSort{at: written.At, descending: written.Order == "descending", op: written.Op, field: fieldOf(written.Field, written.At)}
	switch {
	case written.Null:
		return nil
	case written.Values != nil:
		s.list = c.sortList(written, d)
		return s
	case written.Encoding != "":
		by := u.def(written.Encoding).data()
		if !by.isField() {
			c.report(diag.Warnf(diag.CompileSortDropped, written.At, "this sort is not used, because the channel %s has no field", written.Encoding))
			return &domainSort{}
		}
		s.field = by.source()
		if a := by.Aggregate; a != nil && lang.First(a.Argmax, a.Argmin) != nil {
			s.op, s.field, s.encoded = "min", by.field(), true
		} else if a != nil {
			s.op = a.Op
		}
	case written.Field == nil && written.Op == "":
		return s
	}
	if st := u.stack; st != nil && !readsField(st.groups, s.field) && !readsField(st.layers, s.field) {
		s.op = cmp.Or(s.op, "sum")
	}
	s.op = cmp.Or(s.op, "min")
	// A field that only the channels' aggregates make is not in the rows that a sort reads.
	s.field.Optional = u.aggregates() && written.Encoding == "" && slices.ContainsFunc(u.defs, func(e *def) bool {
		return e.aggregated() && e.field().Name == s.field.Name
	})
	if s.op == "min" && s.field.Name == d.field().Name {
		s.op, s.field = "", dag.Field{}
	}
	return s
}

// sortList returns the values that a sort lists. One that cannot be a value of the field only fails to match, so it is a warning.
func (c *compiler) sortList(sort *lang.Sort, d *def) []table.Value {
	reported := len(c.diags)
	values := c.values(sort.Values, d, sort.At)
	for i := reported; i < len(c.diags); i++ {
		c.diags[i].Severity = diag.Warning
	}
	return values
}

// readsScale reports whether an expression reads a scale, itself or through parameters.
func (c *compiler) readsScale(e *expr.Expr, name string, depth int) bool {
	reads := e.Reads()
	return slices.Contains(reads.Scales, name) || depth < len(c.params.list) && slices.ContainsFunc(reads.Names, func(read string) bool {
		p := c.params.find(read)
		return p != nil && p.value != nil && c.readsScale(p.value, name, depth+1)
	})
}
