package encoding

import (
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// textValues is [scope.Panel.Labels], except that an unformatted list stays one, to be drawn as several lines.
func (e encoder) textValues(text view.Text) scene.Attr[table.Value] {
	values := scene.Map(scene.Each(e.Labels(text, e.rows)), table.String)
	if column := e.rows.Column(text.Column); column.Kind() == table.KindAny && text.Number == nil && text.Time == nil && text.Expr == nil {
		for i := range values.Each {
			if v := column.ValueAt(i); v.Kind() == table.KindList {
				values.Each[i] = v
			}
		}
	}
	return values
}

// prose evaluates the rule of a tooltip or description. The text is written only if a renderer asks for it.
func (e encoder) prose(rule view.Rule) scene.TextFunc {
	writers := resolve(e, rule, nil, func(r view.Ref) scene.Attr[scene.TextFunc] {
		switch {
		case r.Entries != nil:
			return scene.One(e.listing(r.Entries))
		case r.Text != nil:
			return scene.One(e.TextOf(*r.Text, e.rows, "\n"))
		}
		values := e.value(r)
		return scene.One[scene.TextFunc](func(dst []byte, i int) []byte { return e.appendProse(dst, values.At(i)) })
	})
	if !writers.Varies() {
		return writers.One
	}
	return func(dst []byte, i int) []byte {
		if write := writers.Each[i]; write != nil {
			return write(dst, i)
		}
		return dst
	}
}

// appendProse writes a value as a tooltip shows it: an object has a line for each property.
func (e encoder) appendProse(dst []byte, v table.Value) []byte {
	switch {
	case v.IsNull():
		return dst
	case v.Kind() != table.KindObject:
		return scope.AppendValue(dst, v, "\n", e.Zone())
	}
	for i, key := range v.Keys() {
		if i > 0 {
			dst = append(dst, '\n')
		}
		dst = scope.AppendValue(append(append(dst, key...), ": "...), v.Items()[i], ", ", e.Zone())
	}
	return dst
}

func (e encoder) listing(entries *view.Entries) scene.TextFunc {
	if entries.Whole {
		return func(dst []byte, i int) []byte { return e.appendProse(dst, e.rows.Row(i)) }
	}
	type line struct {
		title string
		write scene.TextFunc
		shown scene.Attr[bool]
	}
	lines := make([]line, len(entries.List))
	for i, entry := range entries.List {
		lines[i] = line{entry.Title + ": ", e.TextOf(entry.Text, e.rows, entries.Within), e.passes(view.Case{Test: entry.If})}
	}
	return func(dst []byte, i int) []byte {
		between := ""
		for k := range lines {
			if l := &lines[k]; l.shown.At(i) {
				dst, between = l.write(append(append(dst, between...), l.title...), i), entries.Between
			}
		}
		return dst
	}
}
