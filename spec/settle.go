package spec

import (
	"strings"

	"github.com/prism/prism/diag"
)

// The methods here finish a decoded value: they check what tags cannot say, and reduce its spellings to one.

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
		if kid := &n.kids[i]; kid.kind != KindNull && hasWord(names, kid.key) {
			return true
		}
	}
	return false
}

func (p *Padding) settle(*decoder, *node, diag.Pointer) bool {
	if p.Kind == KindNumber {
		p.Top, p.Right, p.Bottom, p.Left = p.All, p.All, p.All, p.All
	}
	return true
}

func (t *DateTime) settle(d *decoder, _ *node, _ diag.Pointer) bool {
	month := d.numberName(t.Month, "january february march april may june july august september october november december", "a month")
	return d.numberName(t.Day, "monday tuesday wednesday thursday friday saturday sunday", "a day of the week") && month
}

// numberName replaces a name, or its first three letters or more, with its place among the names.
func (d *decoder) numberName(p *Prop[NumberOrName], names, what string) bool {
	if !p.Has() || p.V.Kind != KindString {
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
	p.V = NumberOrName{Kind: KindNumber, Number: number}
	return ok
}

func (a *Aggregate) settle(d *decoder, n *node, at diag.Pointer) bool {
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

func (b *Bin) settle(*decoder, *node, diag.Pointer) bool {
	b.Binned, b.Keyword = b.Binned || b.Keyword != "", ""
	return true
}

func (p *ParamExtent) adoptSelection() {
	if p.Param == "" {
		p.Param, p.Selection = p.Selection, ""
	}
}

func (e *BinExtent) settle(d *decoder, n *node, at diag.Pointer) bool {
	e.adoptSelection()
	return n.kind != KindObject || e.Param != "" || d.missing("param", at)
}

func (m *Domain) settle(d *decoder, n *node, at diag.Pointer) bool {
	m.adoptSelection()
	return n.kind != KindObject || m.Param != "" || n.hasValue("unionWith") || d.missingOneOf("where its values come from", "param unionWith expr", at)
}

func (u *TimeUnit) settle(*decoder, *node, diag.Pointer) bool {
	rest, binned := strings.CutPrefix(u.Unit, "binned")
	rest, utc := strings.CutPrefix(rest, "utc")
	u.Unit, u.Binned, u.UTC = rest, u.Binned || binned, u.UTC || utc
	return true
}

func (s *Sort) settle(*decoder, *node, diag.Pointer) bool {
	switch channel, descending := strings.CutPrefix(s.Keyword, "-"); {
	case channel == "ascending" || channel == "descending":
		s.Order = channel
	case descending:
		s.Encoding, s.Order = Channel(channel), "descending"
	case channel != "":
		s.Encoding = Channel(channel)
	}
	s.Keyword = ""
	return true
}

func (c *Condition) settle(d *decoder, n *node, at diag.Pointer) bool {
	switch {
	case c.Param != "":
		c.Test = &Predicate{At: at, Param: c.Param, Empty: c.Empty}
	case c.Selection != nil:
		c.Test = d.selectionTest(*c.Selection, at.Key("selection"))
	case !n.hasValue("test"):
		d.missingOneOf("when it applies", "test param", at)
	}
	c.Param, c.Empty, c.Selection = "", nil, nil
	return c.Test != nil
}

func (p *Predicate) settle(d *decoder, n *node, at diag.Pointer) bool {
	if p.OneOf == nil {
		p.OneOf, p.In = p.In, nil
	}
	const comparisons = "equal lt lte gt gte range oneOf valid"
	switch {
	case p.Selection != nil:
		test := d.selectionTest(*p.Selection, at.Key("selection"))
		if test != nil {
			*p = Predicate{At: at, And: []*Predicate{test}}
		}
		return test != nil
	case n.kind != KindObject:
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
func (d *decoder) selectionTest(v Value, at diag.Pointer) *Predicate {
	p := &Predicate{At: at}
	each := func(key string) []*Predicate {
		tests := []*Predicate{}
		for i, item := range v.Get(key).Items {
			tests = append(tests, d.selectionTest(item, at.Key(key).Index(i)))
		}
		return tests
	}
	switch {
	case v.Str != "":
		p.Param = v.Str
		d.legacyTests = append(d.legacyTests, p)
	case v.Get("not").Kind != KindNull:
		p.Not = d.selectionTest(v.Get("not"), at.Key("not"))
	case v.Get("and").Kind == KindArray:
		p.And = each("and")
	case v.Get("or").Kind == KindArray:
		p.Or = each("or")
	default:
		d.missingOneOf("which selection it tests", "and or not", at)
		return nil
	}
	return p
}

func (s *Selection) settle(*decoder, *node, diag.Pointer) bool {
	if s.Type == "single" || s.Type == "multi" {
		s.Type = "point"
	}
	return true
}

func (c *SelectionConfig) settle(*decoder, *node, diag.Pointer) bool {
	c.Point, c.Single, c.Multi = Merge(Merge(c.Single, c.Multi), c.Point), nil, nil
	return true
}

func (p *Param) settle(d *decoder, n *node, at diag.Pointer) bool {
	if p.Select != nil && p.Select.Type == "" {
		return !n.get("select").hasValue("type") && d.missing("type", at.Key("select"))
	}
	return true
}

func (f *LookupFrom) settle(d *decoder, n *node, at diag.Pointer) bool {
	if f.Param == "" {
		f.Param, f.Selection = f.Selection, ""
	}
	if f.Data != nil && f.Data.Null {
		f.Data = nil
	}
	return f.Param != "" || f.Data != nil || !n.get("data").isObject() && d.missingOneOf("where to look", "data param", at)
}

func (n *node) isObject() bool { return n != nil && n.kind == KindObject }

func (s *Data) settle(d *decoder, n *node, at diag.Pointer) bool {
	if s.Graticule != nil && s.Graticule.Null {
		s.Graticule = nil
	}
	if s.Sphere != nil && s.Sphere.Null {
		s.Sphere = nil
	}
	const sources = "url values name table sequence graticule sphere"
	return n.hasValue(sources) || d.missingOneOf("where the rows come from", sources, at)
}

func (r *Repeat) settle(d *decoder, n *node, at diag.Pointer) bool {
	return n.kind == KindArray || n.hasValue("row column layer") || d.missingOneOf("what to repeat", "row column layer", at)
}

func (f *Facet) settle(d *decoder, n *node, at diag.Pointer) bool {
	if f.Row.IsNull() {
		f.Row = nil
	}
	if f.Column.IsNull() {
		f.Column = nil
	}
	return n.hasValue("field row column") || d.missingOneOf("what to split by", "field row column", at)
}

// checkPlace warns of properties that belong to other channels.
func (d *ChannelDef) checkPlace(dec *decoder, channel Channel) {
	check := func(written bool, key, channels string) {
		if written && !hasWord(channels, string(channel)) {
			dec.misplaced(key, "on the channel "+string(channel), "it applies to "+strings.ReplaceAll(channels, " ", ", "), d.At)
		}
	}
	check(d.Axis != nil && !d.Axis.Null, "axis", "x y")
	check(d.Impute != nil && !d.Impute.Null, "impute", "x y")
	check(d.Stack.Has(), "stack", "x y theta radius")
	check(d.Header != nil && !d.Header.Null, "header", "row column facet")
	check(d.Legend != nil && !d.Legend.Null, "legend", "color fill stroke opacity fillOpacity strokeOpacity strokeWidth strokeDash size shape angle time")
}
