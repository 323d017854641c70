package compile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// The ways to treat a null or NaN on a continuous scale.
const (
	filterInvalid     = "filter"
	showInvalid       = "show"
	breakKeepDomains  = "break-paths-show-domains"
	breakTrimDomains  = "break-paths-filter-domains"
	breakPathsDefault = "break-paths-show-path-domains"
)

func invalidProp(m *lang.MarkDef) *lang.Prop[string] { return m.Invalid }

func (u *unit) invalidMode(p *lang.Prop[string]) string {
	switch mode := p.Or(breakPathsDefault); {
	case p.IsNull():
		return showInvalid
	case mode == breakPathsDefault && u.typ.isSeries():
		return breakKeepDomains
	case mode == breakPathsDefault:
		return filterInvalid
	default:
		return mode
	}
}

// mayBeInvalid reports whether the channel's scale has no place for a null.
func (use *scaleUse) mayBeInvalid() bool {
	t := use.set.typ
	return use.def.isField() && !t.Discrete() && t != mapping.BinOrdinal && t != mapping.Identity && !use.def.counts()
}

// showsInvalid reports whether a null is drawn on the channel, as some stand-in value.
func (c *compiler) showsInvalid(use *scaleUse) bool {
	u := use.unit
	return use.mayBeInvalid() &&
		(c.config.Scale.Invalid.Get(string(use.channel)) != nil || u.invalidMode(setting(u, invalidProp)) == showInvalid)
}

// required returns the scales on which a row needs a valid value to be drawn.
func (c *compiler) required(u *unit) (uses []*scaleUse) {
	for _, use := range u.uses {
		if use.mayBeInvalid() && !c.showsInvalid(use) {
			uses = append(uses, use)
		}
	}
	return uses
}

// withoutInvalid returns the rows that the marks draw, and those that the scales cover.
func (c *compiler) withoutInvalid(u *unit, all flow) (marks, domains flow) {
	var fields []dag.Field
	var names []string
	var tests []*expr.Expr
	uses := c.required(u)
	for i, use := range uses {
		// Of several channels that summarise one field, Vega-Lite tests only the last.
		if slices.ContainsFunc(uses[i+1:], func(later *scaleUse) bool { return later.def.source().Name == use.def.source().Name }) {
			continue
		}
		f := use.def.field()
		fields = withField(fields, f)
		names = append(names, strconv.Quote(f.Column()))
		tests = append(tests, isFinite(valueOf(f)))
	}
	mode := u.invalidMode(setting(u, invalidProp))
	marksFiltered := mode == filterInvalid || !u.typ.isSeries()
	domainsFiltered := mode != breakKeepDomains
	if mode != u.invalidMode(configured(u, invalidProp)) {
		// Vega-Lite parts the two only when the mode comes from the config.
		domainsFiltered = marksFiltered
	}
	if fields == nil || !marksFiltered && !domainsFiltered {
		return all, all
	}
	at := u.spec.At.Key("encoding")
	valid := all.then(&dag.Filter{
		At: at, Pred: expr.And(tests...).WithAt(at), Fields: fields, KeepsFinite: true,
		Why: "no row has a number or date in " + strings.Join(names, " and "),
	})
	marks, domains = all, all
	if marksFiltered {
		marks = valid
	}
	if domainsFiltered {
		domains = valid
	}
	return marks, domains
}

// gaps returns the columns in which an invalid value breaks a series.
func (c *compiler) gaps(u *unit) (columns []string) {
	if u.invalidMode(setting(u, invalidProp)) == filterInvalid {
		return nil
	}
	for _, use := range c.required(u) {
		f := use.def.field()
		if u.stack != nil && u.stack.impute && use.def.binning() && !u.stack.on(use.channel) && isPosition(use.channel) {
			f = use.def.suffixed("mid")
		}
		columns = append(columns, u.column(f))
	}
	return columns
}

// orInvalid returns the rule of ref, after the case that stands in for invalid values if the channel shows them.
func (c *compiler) orInvalid(u *unit, ch lang.Channel, ref view.Ref) view.Rule {
	use := u.use(primary(ch))
	if use == nil || !c.showsInvalid(use) {
		return view.Always(ref)
	}
	d := use.def
	if ch != use.channel {
		if d = u.def(ch); !d.isField() {
			return view.Always(ref)
		}
	}
	standIn := zeroOrEnd(use.set, false)
	if as := c.config.Scale.Invalid.Get(string(use.channel)); as != nil && as.Value != nil {
		standIn = c.valueRef(u, ch, as.Value)
	}
	return view.Rule{{Invalid: u.column(d.field()), Ref: standIn}, {Ref: ref}}
}

// zeroOrEnd returns where a scale has its zero or, if it has none, the start of its domain or else the end.
func zeroOrEnd(set *scaleSet, last bool) view.Ref {
	s, t := set.out, set.typ
	never := t == mapping.Log || t.Temporal()
	if zeroed := s.Def.Zero; !never && (zeroed != nil && *zeroed || zeroed == nil && oneOf(t, mapping.Linear, mapping.Sqrt, mapping.Pow)) {
		return view.Ref{Scale: s, Value: zero}
	}
	// A listed domain decides this before domainMin and domainMax have their say.
	if listed := set.uses[0].written.Domain.Or(lang.Domain{}).Values; len(listed) > 0 && listed[0].Has() && listed[len(listed)-1].Has() {
		never = never || listed[0].V.Num > 0 && listed[len(listed)-1].V.Num > 0 || listed[0].V.Num < 0 && listed[len(listed)-1].V.Num < 0
	}
	return view.Ref{Scale: s, Late: func(env view.Env) table.Value {
		domain := env.Scale(s).Domain()
		if len(domain) == 0 {
			return table.Null()
		}
		first, end := domain[0], domain[len(domain)-1]
		switch {
		case !never && min(first.Float(), end.Float()) <= 0 && max(first.Float(), end.Float()) >= 0:
			return zero
		case last:
			return end
		}
		return first
	}}
}

// positives lists the fields of the unit that a log scale shows.
func positives(u *unit) (list []view.Positive) {
	for _, use := range u.uses {
		domain := use.written.Domain.Or(lang.Domain{}).Values
		if negative := len(domain) > 0 && domain[0].Or(lang.Value{}).Num < 0; negative || use.set.typ != mapping.Log {
			continue
		}
		for _, d := range [...]*def{use.def, u.def(secondary(use.channel))} {
			if d.isField() {
				list = append(list, view.Positive{Column: u.column(d.field()), Field: d.source().Column(), At: d.At})
			}
		}
	}
	return list
}
