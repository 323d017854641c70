//go:build conformance

package coverage

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// node is the part of JSON Schema that Vega-Lite's uses.
type node struct {
	Ref                  string `json:"$ref"`
	AnyOf                []*node
	Type                 oneOrMore[string]
	Enum                 []any
	Const                any
	Items                oneOrMore[*node]
	MinItems             int
	Required             []string
	Properties           map[string]*node
	AdditionalProperties additional
	Definitions          map[string]*node
}

type oneOrMore[T any] []T

func (l *oneOrMore[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]T)(l))
}

type additional struct {
	forbidden bool
	schema    *node
}

func (a *additional) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		a.forbidden = string(text) == "false"
		return nil
	}
	return json.Unmarshal(text, &a.schema)
}

// property is what is accounted for. The same name counts once for each kind of owner.
type property struct{ owner, name string }

// owners gathers the schema's definitions into the kinds of owner that the docs name, and gives channels
// of one kind one name. Any other definition is an owner by itself. "-" takes the owner from the place of use.
var owners = patterns(
	`(TopLevel|Faceted|Generic)UnitSpec.*|UnitSpecWithFrame`, "unit view",
	`(TopLevel)?LayerSpec`, "layer view",
	`(TopLevel)?FacetSpec`, "facet view",
	`(TopLevel|Layer|NonLayer)RepeatSpec`, "repeat view",
	`(TopLevel)?[HV]?ConcatSpec.*`, "concat view",
	`(Faceted|Shared)?Encoding`, "encoding",
	`encoding\.(x|y)`, "position channel",
	`encoding\.(theta|radius)`, "polar channel",
	`encoding\.[xy]Offset`, "offset channel",
	`encoding\.(x|y|theta|radius)2`, "end channel",
	`encoding\.[xy]Error2?`, "error channel",
	`encoding\.(lat|long)itude2?`, "map channel",
	`encoding\.(color|fill.*|stroke.*|opacity|size|shape|angle)`, "legend channel",
	`encoding\.(text|href|url|description)`, "text channel",
	`encoding\.(detail|key)`, "detail channel",
	`encoding\.tooltip`, "tooltip channel",
	`encoding\.order`, "order channel",
	`encoding\.time`, "time channel",
	`Facet(Encoding)?FieldDef|RowColumnEncodingFieldDef`, "facet channel",
	`(Aggregated|JoinAggregate|Window)FieldDef`, "$0", `.*\.padding`, "padding",
	`.*(Field|Datum|Value|Only)Def.*|Conditional.*|.*(MarkProp|Color|Shape|Text|Offset|Polar|Position2?|LatLong|Time)Def.*`, "-",
	`RowCol.*`, "-", `.* (view|channel)\.(align|center|spacing)`, "grid $2",
	`axis\.(grid|label|tick)\w+|config\.axis\.(grid|label|tick)\w+`, "conditional axis property",
	`MarkDef`, "mark",
	`OverlayMarkDef`, "overlay",
	`(Mark|Area|Bar|Line|Rect|Tick)Config`, "config.mark",
	`BoxPlotDef`, "boxplot", `ErrorBarDef`, "errorbar", `ErrorBandDef`, "errorband",
	`Axis`, "axis", `AxisConfig`, "config.axis",
	`Legend`, "legend", `LegendConfig`, "config.legend",
	`Header`, "header", `HeaderConfig`, "config.header",
	`TitleParams`, "title", `BaseTitleNoValueRefs`, "config.title",
	`ViewBackground`, "view", `ViewConfig`, "config.view",
	`Scale`, "scale", `ScaleConfig`, "config.scale",
	`ScaleInvalidDataConfig`, "config.scale.invalid", `ScaleInvalidDataShowAsValue.*`, "ShowAsValue",
	`Config`, "config", `FormatConfig`, "config.tooltipFormat", `StyleConfigIndex`, "config.style",
	`(Scale|Legend)ResolveMap`, "-", `Resolve`, "resolve",
	`Projection`, "projection", `AutoSizeParams`, "autosize", `(Linear|Radial)Gradient`, "gradient",
	`(Variable|Selection|TopLevelSelection)Parameter`, "parameter",
	`(Point|Interval)SelectionConfig`, "select", `.*SelectionConfigWithoutType`, "config.selection",
	`BrushConfig`, "brush", `Bind(Checkbox|Direct|Input|RadioSelect|Range)|LegendStreamBinding`, "bind",
	`(Derived|Event|Merged)Stream`, "event stream",
	`Feature.*|GeometryCollection|(Multi)?(Point|LineString|Polygon)`, "GeoJSON",
	`(Inline|Named|Url)Data|\w+Generator`, "data", `\w+DataFormat`, "data.format",
	`Range(Config\..*|Scheme)`, "config.range scheme", `RangeConfig`, "config.range", `Padding`, "padding",
	`ErrorBarConfig`, "config.errorbar", `ErrorBandConfig`, "config.errorband",
	`Field\w+Predicate`, "predicate", `Logical.*`, "predicate",
)

type pattern struct {
	match *regexp.Regexp
	owner string
}

func patterns(pairs ...string) (list []pattern) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, pattern{regexp.MustCompile("^(?:" + pair[0] + ")$"), pair[1]})
	}
	return list
}

// form is one shape that a value may take: a schema with no reference or alternatives, and the owner of its properties.
type form struct {
	*node
	owner string
}

type schema struct {
	root  *node
	names map[string]string
}

func (s *schema) owner(name string) string {
	if _, ok := s.names[name]; !ok {
		s.names[name] = name
		if i := slices.IndexFunc(owners, func(p pattern) bool { return p.match.MatchString(name) }); i >= 0 {
			s.names[name] = owners[i].match.ReplaceAllString(name, owners[i].owner)
		}
	}
	return s.names[name]
}

func (s *schema) forms(n *node, owner string) (forms []form) {
	switch {
	case n == nil:
	case n.Ref != "":
		name, _ := url.PathUnescape(strings.TrimPrefix(n.Ref, "#/definitions/"))
		target := s.root.Definitions[name]
		if own := s.owner(name); own != "-" && (own != name || target.Properties != nil) {
			owner = own
		}
		return s.forms(target, owner)
	case n.AnyOf != nil:
		for _, branch := range n.AnyOf {
			forms = append(forms, s.forms(branch, owner)...)
		}
	default:
		forms = []form{{n, owner}}
	}
	return forms
}

// member returns the forms of an object's member. A condition belongs to the same owner as what it is a condition of.
func (s *schema) member(f form, key string) []form {
	switch n := f.Properties[key]; {
	case n == nil:
		return s.forms(f.AdditionalProperties.schema, f.owner+".*")
	case key == "condition":
		return s.forms(n, f.owner)
	default:
		return s.forms(n, s.owner(f.owner+"."+key))
	}
}

func (s *schema) items(f form) (forms []form) {
	for _, n := range f.Items {
		forms = append(forms, s.forms(n, f.owner)...)
	}
	return forms
}

// properties returns all that can be reached from the top of a spec.
func (s *schema) properties() map[property]bool {
	all, seen := map[property]bool{}, map[form]bool{}
	for queue := s.forms(s.root, ""); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if seen[f] {
			continue
		}
		seen[f] = true
		queue = append(append(queue, s.items(f)...), s.member(f, "*")...)
		for key := range f.Properties {
			all[property{f.owner, key}] = true
			queue = append(queue, s.member(f, key)...)
		}
	}
	return all
}

// fits reports whether an object has the form's required properties and keywords, and no others than it allows.
func (f form) fits(object map[string]any) bool {
	for key, v := range object {
		n := f.Properties[key]
		if n == nil && f.AdditionalProperties.forbidden || n != nil && n.Const != nil && n.Const != v {
			return false
		}
	}
	return slices.Contains(f.Type, "object") && !slices.ContainsFunc(f.Required, func(key string) bool { _, ok := object[key]; return !ok })
}

// samples returns a few values of each form that is a scalar, or a list of scalars.
func (s *schema) samples(forms []form) (values []any) {
	for _, f := range forms {
		switch {
		case f.Const != nil:
			values = append(values, f.Const)
		case f.Enum != nil:
			values = append(values, f.Enum[:min(len(f.Enum), 5)]...)
		default:
			for _, kind := range f.Type {
				values = append(values, s.samplesOf(kind, f)...)
			}
		}
	}
	return values
}

func (s *schema) samplesOf(kind string, f form) []any {
	switch kind {
	case "boolean":
		return []any{true, false}
	case "number":
		return []any{7, 0.3, 45}
	case "string":
		return []any{"red", "b"}
	case "array":
		scalars := slices.DeleteFunc(s.items(f), func(item form) bool { return slices.Contains(item.Type, "array") })
		if items := s.samples(scalars); len(items) > 1 {
			return []any{items[1:2], items[:2], slices.Repeat(items[:1], max(f.MinItems, 1))}
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
