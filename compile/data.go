package compile

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// rowsOf returns the rows that a view starts from: its own data, or else what it inherits. With neither, there are none.
func (c *compiler) rowsOf(m *model, inherited flow) flow {
	data := m.spec.Data
	if data == nil || data.Null { // Vega-Lite documents null as a way not to inherit, but inherits all the same
		if inherited.step != nil {
			return inherited
		}
		return c.inlineRows("[]", m.spec.At)
	}
	f := c.load(data)
	if c.params.needsRowIDs() {
		f = f.then(&dag.Window{At: data.At, Measures: []dag.Measure{{Op: "row_number", As: rowID}}})
	}
	return f
}

func (c *compiler) inlineRows(json string, at diag.Pointer) flow {
	return c.source(&dag.Source{At: at, Inline: []byte(json)}, at, nil)
}

// load returns the rows of a "data", parsed as its format says.
func (c *compiler) load(data *lang.Data) flow {
	if isBareName(data) && !c.isSupplied(data.Name) {
		if named := definition(c.top, data.Name); named != nil {
			format := data.Format
			data = new(*named)
			data.Format = lang.First(format, named.Format)
		}
	}
	format := lang.First(data.Format, &lang.DataFormat{})
	f := c.source(c.sourceNode(data, format), data.At, c.parses(format))
	f.allSettled = f.allSettled || format.Parse.IsNull()
	return f
}

func (c *compiler) isSupplied(name string) bool {
	return c.opts.Supplied != nil && c.opts.Supplied(name)
}

// isBareName reports whether data only refers to rows that are given elsewhere.
func isBareName(d *lang.Data) bool {
	return d.Name != "" && d.URL == nil && d.Values == nil && d.Table == "" && d.Sequence == nil && d.Graticule == nil && d.Sphere == nil
}

// definition returns the first data in a view that has the name and says where its rows are, or nil.
func definition(v *lang.View, name string) *lang.Data {
	if v.Data != nil && v.Data.Name == name && !isBareName(v.Data) {
		return v.Data
	}
	for _, children := range [...][]*lang.View{v.Layer, v.Concat, v.HConcat, v.VConcat, {v.Spec}} {
		for _, child := range children {
			if child == nil {
				continue
			}
			if data := definition(child, name); data != nil {
				return data
			}
		}
	}
	return nil
}

func (c *compiler) sourceNode(data *lang.Data, format *lang.DataFormat) dag.Node {
	node := &dag.Source{At: data.At, Settings: c.settings(data, format)}
	if node.Settings.SkipLast > 0 {
		defer c.checkSkipLast(node, format)
	}
	switch dataset, inDatasets := c.top.Datasets.Lookup(data.Name); {
	case data.Name != "" && c.isSupplied(data.Name):
		// The supplied file says what type it is. The rest of the format holds for it only if it describes no other rows, and a table has no format.
		node.Name, node.Settings.Type, node.Settings.At = data.Name, "", source.Revision{}
		if inDatasets || !isBareName(data) && data.Table == "" {
			node.Settings = source.Settings{}
		}
	case data.Values != nil:
		c.inline(node, data.Values, data)
	case data.URL != nil:
		node.At, node.URL = data.URL.Pointer(data.At), fixed(c, data.URL)
		if data.URL.Has() && node.URL == "" || data.URL.IsNull() {
			node.Inline = []byte("[]")
		}
	case data.Table != "":
		node.Ref = &source.TableRef{Name: data.Table, Cluster: data.Cluster, At: node.Settings.At}
		node.At, node.Catalog = data.At.Key("table"), data.Catalog
	case data.Sequence != nil:
		s := data.Sequence
		return c.sequence(data.At.Key("sequence"), s.Start, s.Stop, s.Step, cmp.Or(s.As, "data"))
	case data.Sphere != nil:
		node.Inline = []byte(`[{"type":"Sphere"}]`)
	case data.Graticule != nil:
		node.Inline = c.graticule(data.Graticule)
	case inDatasets:
		node.At = diag.Pointer("/datasets").Key(data.Name)
		c.inline(node, dataset, data)
	default:
		node.At, node.Name = data.At.Key("name"), data.Name
	}
	return node
}

// checkSkipLast refuses the setting for rows that no format reads, since they would all be drawn.
func (c *compiler) checkSkipLast(node *dag.Source, format *lang.DataFormat) {
	if node.URL == "" && node.Name == "" && node.Text == nil {
		c.report(diag.Errorf(diag.SpecBadValue, format.At.Key("skipLast"), "skipLast is for delimited text and workbooks, and this data is neither").
			WithHint("leave the rows out with a filter transform"))
	}
}

// inline gives a source rows that are in the spec: as JSON, or as text in the source's format.
func (c *compiler) inline(node *dag.Source, values lang.Raw, data *lang.Data) {
	s := &node.Settings
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(values), []byte(`"`)):
		text, err := table.ParseJSON(values)
		if err != nil {
			c.fail(err, diag.SourceMalformed, node.At)
		}
		node.Text = append([]byte{}, text.Str()...)
	case s.Property != "" || s.Type == "topojson" || s.Type == "geojson" || s.Feature != "" || s.Mesh != "":
		node.Text = values
		if s.Type == "" && s.Feature == "" && s.Mesh == "" {
			s.Type = "json"
		}
	default:
		node.Inline, node.Settings = values, source.Settings{}
		node.Fields = mapped(data.Fields, func(f *lang.FieldDecl) table.Field {
			kind, _ := table.ParseKind(f.Type)
			return table.Field{Name: f.Name, Kind: kind}
		})
	}
}

func (c *compiler) settings(data *lang.Data, f *lang.DataFormat) source.Settings {
	s := source.Settings{
		Type: f.Type, Delimiter: f.Delimiter, Encoding: f.Encoding, Header: f.Header, Decimal: fixed(c, f.Decimal), Missing: f.Missing,
		Property: f.Property, Feature: f.Feature, Mesh: f.Mesh, Filter: f.Filter, Sheet: f.Sheet,
		At: source.Revision{Ref: data.Ref, Snapshot: data.Snapshot},
	}
	if f.Skip != nil {
		s.Skip = new(whole(c, f.Skip))
	}
	if f.SkipLast != nil {
		if s.SkipLast = whole(c, f.SkipLast); float64(s.SkipLast) != fixed(c, f.SkipLast) {
			c.report(diag.Errorf(diag.SpecBadValue, f.At.Key("skipLast"), "skipLast needs a whole number of rows, 0 or more"))
		}
	}
	if f.Quote != nil {
		s.Quote = new(fixed(c, f.Quote))
	}
	if f.Thousands != nil {
		s.Thousands = new(fixed(c, f.Thousands))
	}
	if data.AsOf != "" {
		ms := c.zone.Parse(data.AsOf)
		if math.IsNaN(ms) {
			c.report(diag.Errorf(diag.SpecBadValue, data.At.Key("asOf"), "%q is not a time", data.AsOf).WithHint("write it as 2026-03-31T00:00:00Z"))
			return s
		}
		s.At.AsOf = time.UnixMilli(int64(ms)).UTC()
	}
	return s
}

// parses reads format.parse. A field set to null is listed too, which keeps anything else from parsing it.
func (c *compiler) parses(format *lang.DataFormat) []dag.Parse {
	return mapped(fixed(c, format.Parse), func(m lang.Member[*lang.Prop[string]]) dag.Parse {
		at := format.At.Key("parse").Key(m.Key)
		p := dag.Parse{Field: dag.Field{Name: m.Key, At: at}}
		kind, pattern, _ := strings.Cut(fixed(c, m.Value), ":")
		if n := len(pattern); n >= 2 && pattern[0] == pattern[n-1] && (pattern[0] == '\'' || pattern[0] == '"') {
			pattern = pattern[1 : n-1]
		}
		switch kind {
		case "", "number", "boolean", "string":
			p.Type = dag.Type(kind)
		case "integer":
			p.Type = dag.TypeNumber
		case "date", "utc":
			p.Type, p.Format, p.UTC = dag.TypeDate, pattern, kind == "utc"
		default:
			c.report(diag.Errorf(diag.SpecBadValue, at, "%q is not a way to parse a field", kind).
				WithHint(`use "number", "boolean", "string", "date", or a pattern such as "date:'%%d/%%m/%%Y'"`))
		}
		return p
	})
}

func (c *compiler) sequence(at diag.Pointer, start, stop, step *lang.Prop[float64], as string) *dag.Sequence {
	s := &dag.Sequence{At: at, Start: fixed(c, start), Stop: fixed(c, stop), Step: fixed(c, step), As: as}
	if step.Has() && s.Step == 0 {
		s.Stop = s.Start // a sequence that never advances is empty
	}
	return s
}

// graticule returns the one row of a graticule, as JSON. A major or minor setting wins over the one for both.
func (c *compiler) graticule(g *lang.Graticule) []byte {
	grid := geo.DefaultGraticule()
	extent := func(r *geo.Rect, p *lang.Prop[[][]float64]) {
		if e := fixed(c, lang.First(p, g.Extent)); len(e) == 2 && len(e[0]) >= 2 && len(e[1]) >= 2 {
			*r = geo.Rect{X0: e[0][0], Y0: e[0][1], X1: e[1][0], Y1: e[1][1]}
		}
	}
	step := func(s *geo.Point, p *lang.Prop[[]float64]) {
		if e := fixed(c, lang.First(p, g.Step)); len(e) == 2 {
			*s = geo.Point{X: e[0], Y: e[1]}
		}
	}
	extent(&grid.ExtentMajor, g.ExtentMajor)
	extent(&grid.ExtentMinor, g.ExtentMinor)
	step(&grid.StepMajor, g.StepMajor)
	step(&grid.StepMinor, g.StepMinor)
	grid.Precision = cmp.Or(fixed(c, g.Precision), grid.Precision)
	lines, err := grid.Coordinates(c.limits, g.At)
	c.fail(err, diag.SpecBadValue, g.At)
	return table.Object([]string{"type", "coordinates"}, []table.Value{table.String("MultiLineString"), lines}).AppendJSON(nil)
}

// nameData lets expressions read a data set. Besides the spec's own names it knows those that Vega-Lite
// gives the rows behind the marks of a chart with one source: "source_0", and "data_0" onwards.
func (c *compiler) nameData(name string) {
	names := &c.chart.Names
	if names.Data[name] != nil {
		return
	}
	var s *step
	_, inDatasets := c.top.Datasets.Lookup(name)
	prefix, digits, _ := strings.Cut(name, "_")
	switch n, err := strconv.Atoi(digits); {
	case inDatasets || c.isSupplied(name) || definition(c.top, name) != nil:
		s = c.load(&lang.Data{Name: name}).step
	case err != nil || n < 0 || len(c.units) == 0:
		return
	case prefix == "source" && n == 0:
		// Vega-Lite runs the transforms of a file in its source, up to where the views part ways.
		s = c.units[0].rows.main.step
		for s.prev != nil {
			s = s.prev
		}
		if origin, ok := s.node.(*dag.Source); ok && origin.URL != "" {
			for len(s.next) == 1 && len(s.next[0].next) > 0 {
				s = s.next[0]
			}
		}
	case prefix == "data":
		s = c.units[min(n, len(c.units)-1)].rows.main.step
	default:
		return
	}
	if names.Data == nil {
		names.Data = map[string]dag.Node{}
	}
	names.Data[name] = c.rowsRoot(s)
}

// rowsRoot lets the executor be asked for a step's rows. A bin that is itself a root would give only its boundaries.
func (c *compiler) rowsRoot(s *step) dag.Node {
	if _, ok := s.out().(*dag.Bin); ok {
		s = flow{step: s}.then(&dag.Resolve{}).step
	}
	return c.root(s.out())
}

// finishData settles what had to wait for every view's rows and names. It comes just before the steps are linked.
func (c *compiler) finishData() {
	c.finishLookups()
	c.finishParams()
}

// fixed returns a property that the plan needs before it runs, or zero if it is not set.
func fixed[T any](c *compiler, p *lang.Prop[T]) T {
	if p.IsExpr() && c.program(p.Expr, p.At).Op() != expr.OpLiteral {
		c.report(diag.Errorf(diag.CompileUnsupported, p.At, "this expression must be known before the data is read").
			WithHint("it may use parameters, but not fields, sizes, scales or extents"))
	}
	v, _ := p.Get()
	return v
}

// whole is fixed for a count.
func whole(c *compiler, p *lang.Prop[float64]) int {
	if n := fixed(c, p); n > 0 {
		return int(min(n, math.MaxInt32))
	}
	return 0
}
