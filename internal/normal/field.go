package normal

import (
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/spec"
)

// identifier replaces what is not a letter or digit, as Vega-Lite does in the names that it makes.
func identifier(s string) string {
	var b strings.Builder
	if s != "" && s[0]-'0' <= 9 {
		b.WriteByte('_')
	}
	for _, r := range s {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9':
			b.WriteRune(r)
		case r > 0xffff: // two units of UTF-16
			b.WriteString("__")
		default:
			b.WriteByte('_')
		}
	}
	return b.String()
}

// flatten returns a field's name without escapes, and whether it might be a path into nested values.
func flatten(field string) (name string, nested bool) {
	var b strings.Builder
	for i := 0; i < len(field); i++ {
		switch c := field[i]; {
		case c == '\\' && i+1 < len(field):
			i++
			b.WriteByte(field[i])
		default:
			nested = nested || c == '.' || c == '['
			b.WriteByte(c)
		}
	}
	return b.String(), nested
}

// column refers to a column that a transform made, by its exact name.
func column(name string, at diag.Pointer) *lang.Field {
	var b strings.Builder
	for i := range len(name) {
		if strings.IndexByte(`\.[]'"`, name[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(name[i])
	}
	return &lang.Field{At: at, Name: b.String()}
}

// datum returns an expression for a column.
func datum(name string) string {
	return "datum['" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`).Replace(name) + "']"
}

func number(n float64) string { return strconv.FormatFloat(n, 'g', -1, 64) }

// outputName names the column that holds a definition's values once its aggregate, bin or time unit is applied.
func outputName(def *lang.ChannelDef) string {
	name, _ := flatten(def.Field.String())
	switch a := def.Aggregate; {
	case a != nil && a.Op == "count":
		return "__count"
	case a != nil && lang.First(a.Argmin, a.Argmax) != nil:
		by, _ := flatten(lang.First(a.Argmin, a.Argmax).Name)
		return a.Op + "_" + by
	case a != nil:
		return a.Op + "_" + name
	case def.Bin.Active():
		return "bin" + settings(spec.Marshal(def.Bin)) + "_" + name
	case def.TimeUnit != nil && !def.TimeUnit.Binned:
		unit := *def.TimeUnit
		prefix := unit.Unit
		if unit.UTC {
			prefix = "utc" + prefix
		}
		unit.Unit, unit.UTC = "", false
		return prefix + settings(spec.Marshal(&unit)) + "_" + name
	}
	return name
}

// settings turns {"maxbins":10} into _maxbins_10.
func settings(json []byte) string {
	return strings.TrimSuffix(identifier(strings.NewReplacer(`"`, "", "}", "", "[", "", "]", "").Replace(string(json))), "_")
}

// defaultTitle is the title of a field that has an aggregate, a bin or a time unit.
func defaultTitle(def *lang.ChannelDef, config *lang.Config) string {
	field, style := def.Field.String(), config.FieldTitle.Or("verbal")
	a, unit := def.Aggregate, def.TimeUnit
	switch {
	case style == "plain":
		return field
	case style == "functional" && a != nil && lang.First(a.Argmin, a.Argmax) != nil:
		return field + " for " + a.Op + "(" + lang.First(a.Argmin, a.Argmax).Name + ")"
	case style == "functional" && a != nil:
		return strings.ToUpper(a.Op) + "(" + field + ")"
	case style == "functional" && def.Bin.Active():
		return "BIN(" + field + ")"
	case style == "functional" && unit != nil && !unit.Binned:
		return strings.ToUpper(unit.Unit) + "(" + field + ")"
	case a != nil && a.Op == "count":
		return config.CountTitle.Or("")
	case def.Bin.Active():
		return field + " (binned)"
	case unit != nil && !unit.Binned && unit.Unit != "":
		return field + " (" + strings.Join(unitParts(unit.Unit), "-") + ")"
	case a != nil && lang.First(a.Argmin, a.Argmax) != nil:
		return field + " for " + a.Op[len("arg"):] + " " + lang.First(a.Argmin, a.Argmax).Name
	case a != nil:
		return capitalized(a.Op) + " of " + field
	}
	return field
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// unitParts splits yearmonth into year and month.
func unitParts(unit string) (parts []string) {
	for unit != "" {
		part := unit
		for name := range strings.FieldsSeq("isoyearweek isoweek year quarter month week dayofyear day date hours minutes seconds milliseconds") {
			if strings.HasPrefix(unit, name) {
				part = name
				break
			}
		}
		parts, unit = append(parts, part), unit[len(part):]
	}
	return parts
}

// typed returns a field's definition with the type and number of bins that it has by default.
func typed(c lang.Channel, def *lang.ChannelDef) *lang.ChannelDef {
	if !def.IsField() || isSecondary(c) {
		return def
	}
	out := *def
	if out.Type == "" {
		out.Type = defaultType(c, def)
	}
	if def.Bin.Active() && def.Bin.MaxBins == nil && def.Bin.Step == nil {
		bin := *def.Bin
		bin.MaxBins = lang.Of(DefaultMaxBins(c))
		out.Bin = &bin
	}
	return &out
}

func isSecondary(c lang.Channel) bool { return strings.HasSuffix(string(c), "2") }

func defaultType(c lang.Channel, def *lang.ChannelDef) string {
	switch {
	case c == lang.Latitude || c == lang.Longitude:
		return lang.Quantitative
	case c == lang.Shape || c == lang.StrokeDash:
		return lang.Nominal
	case c == lang.Order || def.Sort != nil && def.Sort.Values != nil:
		return lang.Ordinal
	case def.TimeUnit != nil:
		return lang.Temporal
	case def.Bin != nil && !def.Bin.Null || def.Aggregate != nil && def.Aggregate.Argmin == nil && def.Aggregate.Argmax == nil:
		return lang.Quantitative
	case def.Scale == nil:
		return lang.Nominal
	}
	switch def.Scale.Type.Or("point") {
	case "time", "utc":
		return lang.Temporal
	case "ordinal", "point", "band":
		return lang.Nominal
	}
	return lang.Quantitative
}

// DefaultMaxBins is fewer for the channels whose values are harder to tell apart.
func DefaultMaxBins(c lang.Channel) float64 {
	switch c {
	case lang.StrokeDash:
		return 4
	case lang.SizeChannel, lang.Color, lang.Fill, lang.Stroke, lang.StrokeWidth, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity, lang.Shape,
		lang.Row, lang.Column:
		return 6
	default:
		return 10
	}
}
