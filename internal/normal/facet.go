package normal

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

func isFacetChannel(c lang.Channel) bool {
	return c == lang.Row || c == lang.Column || c == lang.FacetChannel
}

func hasFacetChannel(e *lang.Encoding) bool {
	for _, entry := range e.All() {
		if isFacetChannel(entry.Channel) && entry.Defs[0].IsField() {
			return true
		}
	}
	return false
}

// withoutFacetChannels drops the facet channels that are left: those in a layer, and those with no field.
func (n *normalizer) withoutFacetChannels(e *lang.Encoding) *lang.Encoding {
	out := e
	for _, entry := range e.All() {
		if !isFacetChannel(entry.Channel) {
			continue
		}
		out = out.Without(entry.Channel)
		if def := entry.Defs[0]; def.IsField() {
			n.report(diag.Warnf(diag.SpecMisplacedProperty, def.At, "the channel %s has no effect in a layer", entry.Channel).
				WithHint(`put the layer in the "spec" of a view that has "facet"`))
		} else if !def.Null {
			n.report(diag.Warnf(diag.SpecMissingProperty, def.At, "the channel %s has no effect without a field", entry.Channel).WithHint(`add "field" to it`))
		}
	}
	return out
}

// asFacet turns a unit with facet channels into the facet operator. What concerns one panel moves inside.
func (n *normalizer) asFacet(v *lang.View) *lang.View {
	panel := &lang.View{
		At: v.At, Mark: v.Mark, Encoding: v.Encoding, Projection: v.Projection, Width: v.Width, Height: v.Height, View: v.View,
	}
	take := func(c lang.Channel) (*lang.ChannelDef, lang.Layout) {
		def := v.Encoding.Get(c)
		if !def.IsField() {
			return nil, lang.Layout{}
		}
		panel.Encoding = panel.Encoding.Without(c)
		plain := *def
		plain.Layout = lang.Layout{}
		return &plain, def.Layout
	}
	row, rows := take(lang.Row)
	column, columns := take(lang.Column)
	wrap, layout := take(lang.FacetChannel)
	if row != nil || column != nil {
		if wrap != nil {
			n.report(diag.Warnf(diag.SpecMisplacedProperty, wrap.At, "the channel facet has no effect beside row or column").WithHint("remove one of them"))
		}
		wrap, layout = nil, lang.Layout{
			Align: byDirection(rows.Align, columns.Align), Center: byDirection(rows.Center, columns.Center),
			Spacing: byDirection(rows.Spacing, columns.Spacing),
		}
	}
	v.Facet, v.Layout = &lang.Facet{At: v.Encoding.At, Row: row, Column: column, Wrap: wrap}, *lang.Merge(&v.Layout, &layout)
	v.Params, panel.Params = splitParams(v.Params)
	v.Spec, v.Mark, v.Encoding, v.Projection, v.Width, v.Height, v.View = panel, nil, nil, nil, nil, nil, nil
	return v
}

func byDirection[T any](row, column *lang.RowCol[T]) *lang.RowCol[T] {
	if row == nil && column == nil {
		return nil
	}
	return &lang.RowCol[T]{Row: row.ForRow(), Column: column.ForColumn()}
}

func (n *normalizer) facet(v *lang.View, in scope) *lang.View {
	facet := *v.Facet
	for _, def := range []**lang.ChannelDef{&facet.Row, &facet.Column, &facet.Wrap} {
		if *def == nil {
			continue
		}
		if !(*def).IsField() {
			n.report(diag.Errorf(diag.SpecMissingProperty, (*def).At, "a facet needs a field").WithHint(`add "field" to it`))
		}
		*def = n.fillRepeat(*def, in.repeated)
	}
	if facet.Wrap == nil {
		n.dropColumns(v)
	}
	v.Facet, v.Spec = &facet, n.view(v.Spec, in.outsideLayers())
	return v
}

// dropColumns removes the number of columns from a grid whose fields decide it.
func (n *normalizer) dropColumns(v *lang.View) {
	if v.Columns.Has() {
		n.report(diag.Warnf(diag.SpecMisplacedProperty, v.Columns.At, `"columns" has no effect beside row or column`).
			WithHint("it wraps a facet of one field, or a repeat of one list"))
	}
	v.Columns = nil
}
