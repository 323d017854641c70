package spec

import (
	"reflect"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// settle finishes the struct that dst points at, once its fields are decoded: it checks what tags cannot say,
// and reduces its spellings to one. It reports false if the result is of no use.
func (d *decoder) settle(dst reflect.Value, n *node, at diag.Pointer) bool {
	switch v := dst.Interface().(type) {
	case *lang.Padding:
		settlePadding(v)
	case *lang.DateTime:
		return d.settleDateTime(v)
	case *lang.Aggregate:
		return d.settleAggregate(v, n, at)
	case *lang.Bin:
		settleBin(v)
	case *lang.BinExtent:
		return d.settleBinExtent(v, n, at)
	case *lang.Domain:
		return d.settleDomain(v, n, at)
	case *lang.TimeUnit:
		settleTimeUnit(v)
	case *lang.Sort:
		settleSort(v)
	case *lang.Condition:
		return d.settleCondition(v, n, at)
	case *lang.Predicate:
		return d.settlePredicate(v, n, at)
	case *lang.Selection:
		settleSelection(v)
	case *lang.SelectionConfig:
		settleSelectionConfig(v)
	case *lang.Param:
		return d.settleParam(v, n, at)
	case *lang.LookupFrom:
		return d.settleLookupFrom(v, n, at)
	case *lang.Data:
		return d.settleData(v, n, at)
	case *lang.Repeat:
		return d.settleRepeat(n, at)
	case *lang.Facet:
		return d.settleFacet(v, n, at)
	case *lang.View:
		return d.settleView(v, n, at)
	}
	return true
}

// hasAny reports whether an object has any of the properties, which are separated by spaces.
// Checks ask the text and not the result, so that a property with a bad value is not also reported as missing.
func (n *node) hasAny(names string) bool {
	for i := range n.kids {
		if kid := &n.kids[i]; hasWord(names, kid.key) {
			return true
		}
	}
	return false
}

// hasValue is like hasAny, but does not count a property that is null.
func (n *node) hasValue(names string) bool {
	for i := range n.kids {
		if kid := &n.kids[i]; kid.kind != lang.KindNull && hasWord(names, kid.key) {
			return true
		}
	}
	return false
}

func settlePadding(p *lang.Padding) {
	if p.Kind == lang.KindNumber {
		p.Top, p.Right, p.Bottom, p.Left = p.All, p.All, p.All, p.All
	}
}

func (d *decoder) settleDateTime(t *lang.DateTime) bool {
	month := d.numberName(t.Month, "january february march april may june july august september october november december", "a month")
	return d.numberName(t.Day, "monday tuesday wednesday thursday friday saturday sunday", "a day of the week") && month
}

// numberName replaces a name, or its first three letters or more, with its place among the names.
func (d *decoder) numberName(p *lang.Prop[lang.NumberOrName], names, what string) bool {
	if !p.Has() || p.V.Kind != lang.KindString {
		return true
	}
	number, ok := numberIn(p.V.Name)
	for i, name := range strings.Fields(names) {
		if len(p.V.Name) >= 3 && strings.HasPrefix(name, strings.ToLower(p.V.Name)) {
			number, ok = float64(i+1), true
		}
	}
	if !ok {
		problem := diag.Errorf(diag.SpecBadValue, p.At, "%q is not %s", clipped(p.V.Name), what)
		problem.Hint = suggestion(p.V.Name, strings.Fields(names), "use a number, or one of ")
		d.report(problem)
	}
	p.V = lang.NumberOrName{Kind: lang.KindNumber, Number: number}
	return ok
}

func (d *decoder) settleAggregate(a *lang.Aggregate, n *node, at diag.Pointer) bool {
	switch {
	case a.Argmin != nil:
		a.Op = "argmin"
	case a.Argmax != nil:
		a.Op = "argmax"
	case a.Exponential != nil:
		a.Op = "exponential"
	case a.ExponentialB != nil:
		a.Op = "exponentialb"
	case a.Op == "":
		const forms = "argmin argmax exponential exponentialb"
		return !n.hasValue(forms) && d.missingOneOf("which operation it is", forms, at)
	}
	return true
}

func settleBin(b *lang.Bin) {
	b.Binned, b.Keyword = b.Binned || b.Keyword != "", ""
}

func adoptSelection(p *lang.ParamExtent) {
	if p.Param == "" {
		p.Param, p.Selection = p.Selection, ""
	}
}

func (d *decoder) settleBinExtent(e *lang.BinExtent, n *node, at diag.Pointer) bool {
	adoptSelection(&e.ParamExtent)
	return n.kind != lang.KindObject || e.Param != "" || d.missing("param", at)
}

func (d *decoder) settleDomain(m *lang.Domain, n *node, at diag.Pointer) bool {
	adoptSelection(&m.ParamExtent)
	return n.kind != lang.KindObject || m.Param != "" || n.hasValue("unionWith") || d.missingOneOf("where its values come from", "param unionWith expr", at)
}

func settleTimeUnit(u *lang.TimeUnit) {
	rest, binned := strings.CutPrefix(u.Unit, "binned")
	rest, utc := strings.CutPrefix(rest, "utc")
	u.Unit, u.Binned, u.UTC = rest, u.Binned || binned, u.UTC || utc
}

func settleSort(s *lang.Sort) {
	switch channel, descending := strings.CutPrefix(s.Keyword, "-"); {
	case channel == "ascending" || channel == "descending":
		s.Order = channel
	case descending:
		s.Encoding, s.Order = lang.Channel(channel), "descending"
	case channel != "":
		s.Encoding = lang.Channel(channel)
	}
	s.Keyword = ""
}

func (d *decoder) settleCondition(c *lang.Condition, n *node, at diag.Pointer) bool {
	switch {
	case c.Param != "":
		c.Test = &lang.Predicate{At: at, Param: c.Param, Empty: c.Empty}
	case c.Selection != nil:
		c.Test = d.selectionTest(*c.Selection, at.Key("selection"))
	case !n.hasValue("test"):
		d.missingOneOf("when it applies", "test param", at)
	}
	c.Param, c.Empty, c.Selection = "", nil, nil
	return c.Test != nil
}

func (d *decoder) settlePredicate(p *lang.Predicate, n *node, at diag.Pointer) bool {
	if p.OneOf == nil {
		p.OneOf, p.In = p.In, nil
	}
	const comparisons = "equal lt lte gt gte range oneOf valid"
	switch {
	case p.Selection != nil:
		test := d.selectionTest(*p.Selection, at.Key("selection"))
		if test != nil {
			*p = lang.Predicate{At: at, And: []*lang.Predicate{test}}
		}
		return test != nil
	case n.kind != lang.KindObject:
		if strings.TrimSpace(p.Expr) == "" {
			d.report(diag.Errorf(diag.SpecBadValue, at, "the expression is empty").WithHint(`write a test, such as "datum.price > 10"`))
			return false
		}
	case p.Param != "" || n.hasValue("and or not"):
	case !n.hasAny(comparisons + " in"):
		return d.missingOneOf("what to test", comparisons+" param and or not", at)
	case !n.hasValue("field") && !inTooltipFilter(at):
		return d.missing("field", at)
	}
	return true
}

// inTooltipFilter reports whether a test is in a channel, and so is about that channel's field.
func inTooltipFilter(at diag.Pointer) bool {
	_, rest, _ := strings.Cut(string(at), "/encoding/")
	return strings.Contains(rest, "/filter")
}

// selectionTest reads Vega-Lite 4's test of selections: a name, or and, or and not of them.
func (d *decoder) selectionTest(v lang.Value, at diag.Pointer) *lang.Predicate {
	p := &lang.Predicate{At: at}
	each := func(key string) []*lang.Predicate {
		tests := []*lang.Predicate{}
		for i, item := range v.Get(key).Items {
			tests = append(tests, d.selectionTest(item, at.Key(key).Index(i)))
		}
		return tests
	}
	switch {
	case v.Str != "":
		p.Param = v.Str
		d.legacyTests = append(d.legacyTests, p)
	case v.Get("not").Kind != lang.KindNull:
		p.Not = d.selectionTest(v.Get("not"), at.Key("not"))
	case v.Get("and").Kind == lang.KindArray:
		p.And = each("and")
	case v.Get("or").Kind == lang.KindArray:
		p.Or = each("or")
	default:
		d.missingOneOf("which selection it tests", "and or not", at)
		return nil
	}
	return p
}

func settleSelection(s *lang.Selection) {
	if s.Type == "single" || s.Type == "multi" {
		s.Type = "point"
	}
}

func settleSelectionConfig(c *lang.SelectionConfig) {
	c.Point, c.Single, c.Multi = lang.Merge(lang.Merge(c.Single, c.Multi), c.Point), nil, nil
}

func (d *decoder) settleParam(p *lang.Param, n *node, at diag.Pointer) bool {
	if p.Select != nil && p.Select.Type == "" {
		return !n.get("select").hasValue("type") && d.missing("type", at.Key("select"))
	}
	return true
}

func (d *decoder) settleLookupFrom(f *lang.LookupFrom, n *node, at diag.Pointer) bool {
	if f.Param == "" {
		f.Param, f.Selection = f.Selection, ""
	}
	if f.Data != nil && f.Data.Null {
		f.Data = nil
	}
	return f.Param != "" || f.Data != nil || !n.get("data").isObject() && d.missingOneOf("where to look", "data param", at)
}

func (n *node) isObject() bool { return n != nil && n.kind == lang.KindObject }

func (d *decoder) settleData(s *lang.Data, n *node, at diag.Pointer) bool {
	if s.Graticule != nil && s.Graticule.Null {
		s.Graticule = nil
	}
	if s.Sphere != nil && s.Sphere.Null {
		s.Sphere = nil
	}
	const sources = "url values name table sequence graticule sphere"
	return n.hasValue(sources) || d.missingOneOf("where the rows come from", sources, at)
}

func (d *decoder) settleRepeat(n *node, at diag.Pointer) bool {
	return n.kind == lang.KindArray || n.hasValue("row column layer") || d.missingOneOf("what to repeat", "row column layer", at)
}

func (d *decoder) settleFacet(f *lang.Facet, n *node, at diag.Pointer) bool {
	if f.Row.IsNull() {
		f.Row = nil
	}
	if f.Column.IsNull() {
		f.Column = nil
	}
	return n.hasValue("field row column") || d.missingOneOf("what to split by", "field row column", at)
}

// checkPlace warns of properties that belong to other channels.
func (d *decoder) checkPlace(def *lang.ChannelDef, channel lang.Channel) {
	check := func(written bool, key, channels string) {
		if written && !hasWord(channels, string(channel)) {
			d.misplaced(key, "on the channel "+string(channel), "it applies to "+strings.ReplaceAll(channels, " ", ", "), def.At)
		}
	}
	check(def.Axis != nil && !def.Axis.Null, "axis", "x y")
	check(def.Impute != nil && !def.Impute.Null, "impute", "x y")
	check(def.Stack.Has(), "stack", "x y theta radius")
	check(def.Header != nil && !def.Header.Null, "header", "row column facet")
	check(def.Legend != nil && !def.Legend.Null, "legend", "color fill stroke opacity fillOpacity strokeOpacity strokeWidth strokeDash size shape angle time")
}
