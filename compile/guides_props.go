package compile

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// settler turns the properties of one guide into their values.
//
// Any property may be an expression that waits for a size, a scale or the data.
// So a guide that has one is settled twice. The first time, while compiling, its
// expressions are parsed and defaults stand in for them. The second time is for a
// panel, perhaps on several goroutines, and only reads what the first has kept.
type settler struct {
	c   *compiler
	env view.Env // nil the first time
	// kept holds what was compiled, by the property or predicate that it came from.
	kept map[any]*expr.Expr
	// waits says that some expression needs the second time.
	waits bool
}

// resettle returns the second time of settling, or nil if it is not needed.
func resettle[T any](s *settler, settle func(*settler) T) view.Late[T] {
	if !s.waits {
		return nil
	}
	return func(env view.Env) T { return settle(&settler{c: s.c, env: env, kept: s.kept}) }
}

func (s *settler) keep(source any, compile func() *expr.Expr) *expr.Expr {
	if e, ok := s.kept[source]; ok || s.env != nil {
		return e
	}
	if s.kept == nil {
		s.kept = map[any]*expr.Expr{}
	}
	s.kept[source] = compile()
	return s.kept[source]
}

func (s *settler) program(source any, text string, at diag.Pointer) *expr.Expr {
	return s.keep(source, func() *expr.Expr { return s.c.program(text, at) })
}

// settled returns a property's value, which is the zero one for null. read converts the result of an expression.
func settled[T any](s *settler, p *lang.Prop[T], fallback T, read func(table.Value) T) T {
	if p == nil {
		return fallback
	}
	if !p.IsExpr() {
		return p.V
	}
	e := s.program(p, p.Expr, p.At)
	if s.env == nil {
		s.waits = true
	} else if v := s.env.Eval(e); !v.IsNull() {
		return read(v)
	}
	return fallback
}

func (s *settler) number(p *lang.Prop[float64], fallback float64) float64 {
	if p.IsNull() {
		return fallback
	}
	return settled(s, p, fallback, func(v table.Value) float64 { return expr.ToNumber(v, nil) })
}

// whole returns a count, which is never negative, and the same on every machine however great it is written.
func (s *settler) whole(p *lang.Prop[float64], fallback float64) int {
	if n := s.number(p, fallback); n > 0 {
		return int(min(n, math.MaxInt32))
	}
	return 0
}

// maybe returns nil for a number that is not given.
func (s *settler) maybe(p *lang.Prop[float64]) *float64 {
	if p == nil || p.Null {
		return nil
	}
	return new(s.number(p, 0))
}

func (s *settler) word(p *lang.Prop[string], fallback string) string {
	return settled(s, p, fallback, table.Value.String)
}

func (s *settler) flag(p *lang.Prop[bool], fallback bool) bool {
	// An expression is true at first, so that the part which it may switch on is compiled.
	return settled(s, p, fallback || p.IsExpr() && s.env == nil, expr.Truthy)
}

// lines returns a title, or nil if there is none to draw.
func (s *settler) lines(p *lang.Prop[lang.Text]) []string {
	lines := settled(s, p, nil, func(v table.Value) (lines lang.Text) {
		if v.Kind() != table.KindList {
			return lang.Text{v.String()}
		}
		for _, line := range v.Items() {
			lines = append(lines, line.String())
		}
		return lines
	})
	switch {
	case p.IsExpr() && s.env == nil:
		return []string{""} // as for a flag
	case isBlank(lines):
		return nil
	}
	return lines
}

// distance returns the pixels of a switch such as labelFlush, which are 1 for true, and whether it is on.
func (s *settler) distance(p *lang.Prop[lang.NumberOrBool]) (pixels float64, on bool) {
	v := settled(s, p, lang.NumberOrBool{}, func(v table.Value) lang.NumberOrBool {
		if v.IsNumber() {
			return lang.NumberOrBool{Kind: lang.KindNumber, Number: v.Float()}
		}
		return lang.NumberOrBool{Kind: lang.KindBool, Bool: expr.Truthy(v)}
	})
	if v.Kind == lang.KindNumber {
		return v.Number, true
	}
	return 1, v.Bool
}

func (s *settler) overlap(p *lang.Prop[lang.NameOrBool], fallback bool) view.Overlap {
	v := settled(s, p, lang.NameOrBool{Bool: fallback}, func(v table.Value) lang.NameOrBool {
		return lang.NameOrBool{Name: v.Str(), Bool: expr.Truthy(v)}
	})
	switch {
	case v.Name == "greedy":
		return view.Greedy
	case v.Name != "" || v.Bool:
		return view.Parity
	}
	return view.KeepAll
}

// varying settles a property whose conditions and expressions may read the tick.
func varying[T any](s *settler, p *lang.Prop[T], fallback T) view.Varying[T] {
	if p == nil {
		return view.Varying[T]{Value: fallback}
	}
	outcome := func(p *lang.Prop[T]) view.TickCase[T] {
		if p.IsExpr() {
			return view.TickCase[T]{Expr: s.program(p, p.Expr, p.At)}
		}
		var none T
		return view.TickCase[T]{Value: p.Or(none)}
	}
	v := view.Varying[T]{Value: p.V}
	for _, branch := range p.If {
		then := outcome(branch.Then)
		then.Test = s.keep(branch.Test, func() *expr.Expr { return s.c.test(branch.Test, nil) })
		v.Cases = append(v.Cases, then)
	}
	if p.IsExpr() {
		v.Cases = append(v.Cases, outcome(p))
	}
	return v
}

// amount is varying for a number, for which null can only mean the default.
func (s *settler) amount(p *lang.Prop[float64], fallback float64) view.Varying[float64] {
	v := varying(s, p, fallback)
	if p.IsNull() {
		v.Value = fallback
	}
	return v
}

// typeface holds the properties that the labels and titles of all guides have.
type typeface struct {
	color, font, weight, slant, align, baseline *lang.Prop[string]
	size, opacity, lineHeight, limit            *lang.Prop[float64]
}

// lettering settles text, which takes what it does not set from the style guide-label or guide-title.
func (s *settler) lettering(t typeface, isTitle bool) view.Lettering {
	name, size, weight := "guide-label", 10.0, ""
	if isTitle {
		name, size, weight = "guide-title", 11, "bold"
	}
	style := lang.First(s.c.config.MarkStyle(name), &noProps)
	color := "#000"
	if style.Fill != nil {
		color = style.Fill.V.Color
	}
	if t.color.IsNull() && t.color.If == nil {
		t.color = nil
	}
	return view.Lettering{
		Color:        varying(s, t.color, color),
		Font:         varying(s, lang.First(t.font, style.Font), "sans-serif"),
		FontWeight:   varying(s, lang.First(t.weight, style.FontWeight), weight),
		FontStyle:    varying(s, lang.First(t.slant, style.FontStyle), ""),
		FontSize:     s.amount(lang.First(t.size, style.FontSize), size),
		Opacity:      s.amount(lang.First(t.opacity, style.FillOpacity), 1),
		Align:        varying(s, t.align, ""),
		Baseline:     varying(s, t.baseline, ""),
		LineHeight:   s.number(lang.First(t.lineHeight, style.LineHeight), 0),
		LineBreak:    s.word(lang.First(style.LineBreak, s.c.config.LineBreak), ""),
		Limit:        s.number(lang.First(t.limit, style.Limit), 0),
		Dx:           s.number(style.Dx, 0),
		Dy:           s.number(style.Dy, 0),
		Outline:      paintOf(style.Stroke),
		OutlineWidth: s.number(style.StrokeWidth, 1),
	}
}

func (s *settler) titleLettering(p *lang.GuideText, opacity, limit *lang.Prop[float64]) view.Lettering {
	return s.lettering(typeface{
		color: p.TitleColor, font: p.TitleFont, weight: p.TitleFontWeight, slant: p.TitleFontStyle, size: p.TitleFontSize,
		align: p.TitleAlign, baseline: p.TitleBaseline, opacity: opacity, lineHeight: p.TitleLineHeight, limit: limit,
	}, true)
}

func (s *settler) pen(color *lang.Prop[string], usual string, width, opacity, dashOffset *lang.Prop[float64], dash *lang.Prop[[]float64], ends *lang.Prop[string]) view.Pen {
	return view.Pen{
		Color: varying(s, color, usual), Width: s.amount(width, 1), Opacity: s.amount(opacity, 1),
		Dash: varying(s, dash, nil), DashOffset: s.amount(dashOffset, 0), Cap: scene.ParseCap(s.word(ends, "")),
	}
}

// tickProps holds the properties that choose and write the values of an axis or a legend.
type tickProps struct {
	at                    diag.Pointer
	values                view.Late[[]table.Value]
	count                 *lang.Prop[lang.TickCount]
	minStep               *lang.Prop[float64]
	format                *lang.Prop[lang.Value]
	formatType, labelExpr *lang.Prop[string]
	custom                *expr.Expr // writes the label, in place of the format
}

func (s *settler) ticks(p tickProps) view.Ticks {
	t := view.Ticks{Values: p.values, MinStep: s.maybe(p.minStep), FormatType: s.word(p.formatType, ""), FormatAt: p.format.Pointer(p.at)}
	count := settled(s, p.count, lang.TickCount{}, readTickCount)
	if count.Kind == lang.KindNumber {
		t.Count = view.Now(count.Count)
	} else if interval, ok := calendar.ParseInterval(count.Interval); ok {
		t.Interval = new(interval.Every(portable.Int(count.Step)))
	}

	pattern := settled(s, p.format, lang.Value{}, func(v table.Value) lang.Value { return lang.String(v.String()) })
	if pattern.Kind == lang.KindString {
		t.Format = new(pattern.Str)
	}
	if pattern.Kind == lang.KindObject {
		t.TimeFormats = make(map[string]string, len(pattern.Members))
		for _, m := range pattern.Members {
			t.TimeFormats[m.Key] = m.Value.Str
		}
	}
	t.LabelExpr = p.custom
	if text := p.labelExpr.Or(""); text != "" {
		t.LabelExpr = s.program(p.labelExpr, text, p.labelExpr.At).Rewrite(func(e *expr.Expr) *expr.Expr {
			if e.Op() == expr.OpField && e.Name() == "label" {
				return p.custom
			}
			return nil
		})
	}
	return t
}

func readTickCount(v table.Value) lang.TickCount {
	switch v.Kind() {
	case table.KindString:
		return lang.TickCount{Kind: lang.KindString, Interval: v.Str()}
	case table.KindObject:
		return lang.TickCount{Kind: lang.KindObject, Interval: v.Get("interval").Str(), Step: float64(v.Get("step").Int())}
	default:
		return lang.TickCount{Kind: lang.KindNumber, Count: expr.ToNumber(v, nil)}
	}
}

// tickValues returns the values that the author lists for a guide to d, or nil.
func (c *compiler) tickValues(p *lang.Prop[[]lang.Value], d *def) view.Late[[]table.Value] {
	switch {
	case p.Has():
		return view.Now(c.values(p.V, d, p.At))
	case p.IsExpr():
		e := c.program(p.Expr, p.At)
		return func(env view.Env) []table.Value { return env.Eval(e).Items() }
	}
	return nil
}
