package compile

import (
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// rowID is the field by which a point selection with no fields knows a row: its place in its source, from 1.
const rowID = "_vgsid_"

// selection is a selection parameter before anyone has touched the chart: empty, or at its initial value.
type selection struct {
	interval bool
	unit     *unit // the first that defines it; nil until the views are known
	keys     []selectionKey
	// entries holds what is selected, one value a key. A row is in the selection if it matches any entry.
	entries [][]table.Value
}

// selectionKey is a field that a selection selects by.
type selectionKey struct {
	field   dag.Field
	channel lang.Channel // empty if the field is named directly
	def     *def         // of the channel
	match   match
}

// match says how a row's value is compared with an entry's.
type match uint8

const (
	matchEqual match = iota // the value, or one of a list
	matchRange              // between two ends
	matchBin                // likewise, less the upper end
)

func entriesOf(initial table.Value) []table.Value {
	switch {
	case initial.IsNull():
		return nil
	case initial.Kind() == table.KindList:
		return initial.Items()
	}
	return []table.Value{initial}
}

// needsChannels reports whether a selection's value depends on how its view encodes the data.
func needsChannels(p *param) bool {
	s := p.written.Select
	return len(entriesOf(p.initial)) > 0 && (s.Encodings != nil || s.Fields == nil)
}

// newSelection works out a selection's keys and entries. The unit may be nil unless it needsChannels.
func (c *compiler) newSelection(p *param, u *unit) *selection {
	s := &selection{interval: p.written.Select.Type == "interval", unit: u}
	initial := entriesOf(p.initial)
	channels, fields := s.projection(p.written.Select, c.selectionConfig(p.written.Select), initial)
	for _, ch := range channels {
		if u != nil {
			s.addChannel(ch, u.def(ch).data())
		}
	}
	for _, f := range fields {
		s.addKey(selectionKey{field: f})
	}
	if !s.interval && len(channels)+len(fields) == 0 {
		s.addKey(selectionKey{field: dag.Field{Name: rowID, At: p.at}})
	}
	for _, v := range initial {
		s.entries = append(s.entries, mapped(s.keys, func(k selectionKey) table.Value { return c.pick(k, v) }))
	}
	return s
}

// projection returns what the selection selects by: what it says, or else what its value names, or else what the config says.
func (s *selection) projection(written, config *lang.Selection, initial []table.Value) (channels []lang.Channel, fields []dag.Field) {
	if written.Fields == nil && written.Encodings == nil {
		for _, entry := range initial {
			for _, key := range entry.Keys() {
				if slices.Contains(unitChannels[:], lang.Channel(key)) {
					channels = append(channels, lang.Channel(key))
				} else if !s.interval {
					fields = append(fields, dag.Field{Name: key, At: written.At})
				}
			}
		}
		if channels != nil || fields != nil || config == nil {
			return channels, fields
		}
		written = config
	}
	return written.Encodings, namedFields(written.Fields, written.At)
}

// addChannel adds the field of a channel. An aggregate has no value in the rows that a selection tests, and is passed over.
func (s *selection) addChannel(ch lang.Channel, d *def) {
	if !d.isField() || d.aggregated() {
		return
	}
	k := selectionKey{field: d.source(), channel: ch, def: d}
	if d.hasUnit() && !d.unit.Binned {
		k.field = d.field()
	}
	switch {
	case s.interval && (isXY(ch) && !d.isDiscrete() || isGeo(ch)):
		k.match = matchRange
	case d.binning() || d.binned():
		k.match = matchBin
	}
	s.addKey(k)
}

func (s *selection) addKey(k selectionKey) {
	k.field.Optional = true // a selection may be tested against other data than its own
	if !slices.ContainsFunc(s.keys, func(old selectionKey) bool { return old.field.Column() == k.field.Column() }) {
		s.keys = append(s.keys, k)
	}
}

// pick returns a key's value in one item of the selection's "value", with dates as times.
func (c *compiler) pick(k selectionKey, item table.Value) table.Value {
	v := item
	if item.Kind() == table.KindObject {
		if v = item.Get(string(k.channel)); v.IsUndefined() {
			v = item.Get(k.field.Column())
		}
		if v.IsUndefined() && k.def != nil {
			v = item.Get(k.def.source().Column())
		}
	}
	var convert func(v table.Value) table.Value
	convert = func(v table.Value) table.Value {
		switch v.Kind() {
		case table.KindList:
			return table.List(mapped(v.Items(), convert)...)
		case table.KindObject:
			if date, ok := dateIn(specValue(v, c.zone)); ok {
				return table.Float(expr.ToNumber(c.dateTime(date, k.def.hasUnit() && k.def.unit.UTC), c.zone))
			}
		case table.KindString:
			if ms := expr.ToMillis(v, c.zone); k.def.isTime() && !math.IsNaN(ms) {
				return table.Float(ms)
			}
		case table.KindUndefined:
			return table.Null()
		default:
		}
		return v
	}
	return convert(v)
}

// value returns the selection as expressions see it: for each field, the values or the extent that are selected.
func (s *selection) value() table.Value {
	if len(s.entries) == 0 {
		return table.Object(nil, nil)
	}
	names := mapped(s.keys, func(k selectionKey) string { return k.field.Column() })
	values := make([]table.Value, len(s.keys))
	for i := range s.keys {
		values[i] = s.extent(i)
	}
	if !s.interval {
		points := mapped(s.entries, func(entry []table.Value) table.Value { return table.Object(names, entry) })
		values = append(values, table.Object([]string{"or"}, []table.Value{table.List(points...)}))
		names = append(slices.Clip(names), "vlPoint")
	}
	return table.Object(names, values)
}

// extent returns the distinct values of a key, or the least and greatest if it is a range. It is undefined if there are none.
func (s *selection) extent(key int) table.Value {
	var all []table.Value
	seen := map[table.Key]bool{}
	for _, entry := range s.entries {
		items := entriesOf(entry[key])
		if items == nil && !s.interval {
			items = entry[key : key+1]
		}
		for _, v := range items {
			if !seen[v.Key()] {
				all, seen[v.Key()] = append(all, v), true
			}
		}
	}
	switch {
	case all == nil:
		return table.Undefined()
	case s.keys[key].match == matchEqual:
		return table.List(all...)
	}
	ascending := func(a, b table.Value) int { return expr.Ascending(a, b, nil) }
	return table.List(slices.MinFunc(all, ascending), slices.MaxFunc(all, ascending))
}

// holds returns the test of whether a row is in the selection, given the way to read a key. None is in an empty one.
func (s *selection) holds(read func(selectionKey) *expr.Expr) *expr.Expr {
	if s.interval && slices.ContainsFunc(s.keys, func(k selectionKey) bool { return isGeo(k.channel) }) {
		// A brush on a map selects the marks under it once they have been drawn, which is too late for a still picture.
		return expr.Bool(false)
	}
	return expr.Or(mapped(s.entries, func(entry []table.Value) *expr.Expr {
		var tests []*expr.Expr
		for i, k := range s.keys {
			switch v := entry[i]; {
			case v.IsNull() && s.interval: // open along this key
			case v.Kind() != table.KindList:
				tests = append(tests, expr.Binary(expr.OpStrictEq, read(k), expr.Literal(v)))
			case k.match == matchEqual:
				tests = append(tests, isOneOf(read(k), expr.Literal(v)))
			case k.match == matchRange:
				tests = append(tests, expr.Call("inrange", read(k), expr.Literal(v)))
			default:
				tests = append(tests, expr.Call("inrange", read(k), expr.Literal(v), expr.Bool(true), expr.Bool(false)))
			}
		}
		return expr.And(tests...)
	})...)
}

// declareSelections ties each selection to the first unit that defines it. That is the one whose initial value Vega-Lite keeps.
func (c *compiler) declareSelections() {
	ps := &c.params
	for _, u := range c.units {
		for _, written := range u.spec.Params {
			if p := ps.find(written.Name); p.isSelection() && written.Select != nil && (p.selection == nil || p.selection.unit == nil) {
				p.selection = c.newSelection(p, u)
			}
		}
	}
	for _, p := range ps.list {
		if p.isSelection() && p.selection == nil {
			p.selection = c.newSelection(p, nil)
		}
		if p.value != nil && p.value.Op() != expr.OpLiteral {
			p.value = nil // it may have been waiting for a selection
		}
	}
}

func (c *compiler) selectionConfig(s *lang.Selection) *lang.Selection {
	switch config := c.config.Selection; {
	case config == nil:
		return nil
	case s.Type == "interval":
		return config.Interval
	default:
		return config.Point
	}
}

// needsRowIDs reports whether some selection starts with rows that it knows only by their place.
func (ps *params) needsRowIDs() bool {
	return slices.ContainsFunc(ps.list, func(p *param) bool {
		s := p.selection
		return s != nil && len(s.entries) > 0 && len(s.keys) == 1 && s.keys[0].field.Name == rowID
	})
}

// selectionCall replaces a call that reads a selection's store, as in length(data('brush_store')). It returns nil for any other.
func (ps *params) selectionCall(call *expr.Expr) *expr.Expr {
	if len(call.Args()) == 0 {
		return nil
	}
	name, ok := strings.CutSuffix(call.Args()[0].Value().Str(), "_store")
	if !ok || ps.find(name) == nil || ps.find(name).selection == nil {
		return nil
	}
	s := ps.find(name).selection
	switch call.Name() {
	case "data":
		fields := mapped(s.keys, func(k selectionKey) table.Value {
			return table.Object([]string{"field"}, []table.Value{table.String(k.field.Column())})
		})
		return expr.Literal(table.List(mapped(s.entries, func(entry []table.Value) table.Value {
			return table.Object([]string{"unit", "fields", "values"}, []table.Value{table.String(""), table.List(fields...), table.List(entry...)})
		})...))
	case "vlSelectionResolve":
		return expr.Literal(s.value())
	case "vlSelectionTest", "vlSelectionIdTest":
		row := expr.Datum()
		if len(call.Args()) > 1 {
			row = call.Args()[1]
		}
		return s.holds(func(k selectionKey) *expr.Expr { return expr.Member(row, expr.Text(k.field.Column())) })
	}
	return nil
}

// selectionPart returns a value that Vega-Lite names after a selection: pick_year for a field, or brush_x
// for a brush's pixels. It returns nil for any other name.
func (ps *params) selectionPart(name string) *expr.Expr {
	for _, p := range ps.list {
		part, ok := strings.CutPrefix(name, identifier(p.name)+"_")
		if !ok || p.selection == nil {
			continue
		}
		s := p.selection
		for i, k := range s.keys {
			v := table.Null()
			if len(s.entries) > 0 {
				v = s.entries[0][i]
			}
			switch {
			case part == identifier(k.field.Column()):
				return expr.Literal(v)
			case part == string(k.channel) && s.interval && s.unit.scale(k.channel) != nil:
				return expr.List(mapped(v.Items(), func(end table.Value) *expr.Expr {
					return expr.Call("scale", expr.Text(s.unit.scale(k.channel).Name), expr.Literal(end))
				})...)
			}
		}
	}
	return nil
}
