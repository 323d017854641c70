package spec

import (
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

const (
	aggregateOps = "count valid missing distinct sum product mean average variance variancep stdev stdevp stderr " +
		"median q1 q3 ci0 ci1 min max argmin argmax values exponential exponentialb"
	windowOps    = "row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value prev_value next_value"
	channelNames = "x y color size opacity tooltip text x2 y2 xOffset yOffset xError xError2 yError yError2 theta theta2 radius radius2 " +
		"longitude latitude longitude2 latitude2 fill stroke fillOpacity strokeOpacity strokeWidth strokeDash angle shape " +
		"time detail key order href url description row column facet"
	// timeUnitParts has each name before any that it starts with, so that the first match is the right one.
	timeUnitParts = "isoyearweek isoweek year quarter month week dayofyear day date hours minutes seconds milliseconds"
)

// keywords returns the words of a set, separated by spaces. A set that is cosmetic
// changes only looks: Vega-Lite draws the chart whatever is written, and so does Prism, with a warning.
func keywords(set string, given *lang.Vocabulary) (words string, cosmetic bool) {
	if words := cosmeticKeywords(set); words != "" {
		return words, true
	}
	switch set {
	case "aggregate":
		return aggregateOps, false
	case "autosize":
		return "pad none fit fit-x fit-y", false
	case "center":
		return "mean median", false
	case "channel":
		return channelNames, false
	case "colorSpace":
		return "rgb lab hcl hsl hsl-long hcl-long cubehelix cubehelix-long", false
	case "column":
		return "int float string bool date timestamp", false
	case "content":
		return "encoding data", false
	case "empty":
		return "all none", false
	case "extent":
		return "min-max ci iqr stderr stdev", false
	case "gradient":
		return "linear radial", false
	case "impute":
		return "value mean median max min", false
	case "interval":
		return "millisecond second minute hour day week month quarter year milliseconds seconds minutes hours date dayofyear", false
	case "invalid":
		return "filter break-paths-filter-domains break-paths-show-domains break-paths-show-path-domains show", false
	case "joinType":
		return "inner left full semi anti", false
	case "mark":
		return given.Marks, false
	case "mesh":
		return "interior exterior", false
	case "order":
		return "ascending descending", false
	case "part":
		return given.Parts, false
	case "regression":
		return "linear log exp pow quad poly constant", false
	case "repeat":
		return "row column repeat layer", false
	case "resolve":
		return "shared independent", false
	case "scale":
		return "linear log pow sqrt symlog identity sequential time utc quantile quantize threshold bin-ordinal ordinal point band", false
	case "selection":
		return "point interval single multi", false
	case "selectionResolve":
		return "global union intersect", false
	case "showAs":
		return "zero-or-min", false
	case "side":
		return "width height", false
	case "sort":
		return "ascending descending x y color fill stroke strokeWidth size shape fillOpacity strokeOpacity opacity text " +
			"-x -y -color -fill -stroke -strokeWidth -size -shape -fillOpacity -strokeOpacity -opacity -text", false
	case "stack":
		return "zero center normalize", false
	case "stepFor":
		return "position offset", false
	case "timeUnit":
		return "year quarter month week day dayofyear date hours minutes seconds milliseconds isoweek isoyearweek " +
			"yearquarter yearmonth yearmonthdate yearweek monthdate hoursminutes", false
	case "type":
		return "quantitative ordinal nominal temporal geojson", false
	case "window":
		return windowOps + " " + aggregateOps, false
	}
	return set, false // a set of one word is named by it
}

func cosmeticKeywords(set string) string {
	switch set {
	case "align":
		return "left center right"
	case "anchor":
		return "start middle end"
	case "baseline":
		return "alphabetic top middle bottom line-top line-bottom"
	case "blend":
		return "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity"
	case "bounds":
		return "full flush"
	case "cap":
		return "butt round square"
	case "contains":
		return "content padding"
	case "cursor":
		return "auto default none context-menu help pointer progress wait cell crosshair text vertical-text alias copy move no-drop not-allowed " +
			"e-resize n-resize ne-resize nw-resize s-resize se-resize sw-resize w-resize ew-resize ns-resize nesw-resize nwse-resize " +
			"col-resize row-resize all-scroll zoom-in zoom-out grab grabbing"
	case "dir":
		return "ltr rtl"
	case "fieldTitle":
		return "verbal functional plain"
	case "fontWeight":
		return "normal bold lighter bolder"
	case "frame":
		return "bounds group"
	case "interpolate":
		return "linear linear-closed monotone natural step step-before step-after basis basis-open basis-closed bundle " +
			"cardinal cardinal-open cardinal-closed catmull-rom catmull-rom-open catmull-rom-closed"
	case "join":
		return "miter round bevel"
	case "layoutAlign":
		return "all each none"
	case "legend":
		return "symbol gradient"
	case "legendOrient":
		return "none left right top bottom top-left top-right bottom-left bottom-right"
	case "orient":
		return "left right top bottom"
	case "orientation":
		return "horizontal vertical"
	case "overlap":
		return "parity greedy"
	case "tickBand":
		return "center extent"
	case "titleOrient":
		return "none left right top bottom"
	}
	return ""
}

func hasWord(words, word string) bool {
	for words != "" {
		var w string
		if w, words, _ = strings.Cut(words, " "); w == word {
			return true
		}
	}
	return false
}

// keyword returns the word that stands for text in a set, and whether there is one.
func (d *decoder) keyword(text, set string, at diag.Pointer) (string, bool) {
	words, cosmetic := keywords(set, d.words)
	if hasWord(words, text) {
		return text, true
	}
	if word, ok := otherSpelling(text, set, words); ok {
		return word, true
	}
	problem := diag.Errorf(diag.SpecBadValue, at, "%s cannot be %q", subject(at), clipped(text))
	problem.Hint = suggestion(text, strings.Fields(words), "use one of ")
	if _, near := diag.Nearest(text, []string{words}); set == "container" && !near {
		problem.Hint = `write a number of pixels with no unit, {"step": 20} or "container"`
	}
	if cosmetic {
		problem.Severity = diag.Warning
	}
	d.report(problem)
	// Text with an unknown alignment is drawn as if it had none, whatever the mark's default.
	switch set {
	case "align":
		return "left", true
	case "baseline":
		return "alphabetic", true
	}
	return "", false
}

// otherSpelling accepts what a set allows besides its words.
func otherSpelling(text, set, words string) (string, bool) {
	switch set {
	case "type":
		for word := range strings.FieldsSeq(words) {
			if strings.EqualFold(text, word) || strings.EqualFold(text, word[:1]) {
				return word, true
			}
		}
	case "fontWeight":
		if weight, ok := numberIn(text); ok {
			return text, 1 <= weight && weight <= 1000
		}
		return strings.ToLower(text), hasWord(words, strings.ToLower(text))
	case "interpolate", "scale":
		return strings.ToLower(text), hasWord(words, strings.ToLower(text))
	case "timeUnit":
		return text, isTimeUnit(text)
	}
	return "", false
}

// isTimeUnit reports whether text is a run of the parts of a date, after any prefixes.
func isTimeUnit(text string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "binned"), "utc")
	for {
		before := len(rest)
		for part := range strings.FieldsSeq(timeUnitParts) {
			if rest = strings.TrimPrefix(rest, part); len(rest) < before {
				break
			}
		}
		if rest == "" || len(rest) == before {
			return rest == "" && before > 0
		}
	}
}

// suggestion names the nearest of the choices, or else lists them after the lead-in.
func suggestion(typed string, choices []string, leadIn string) string {
	if near, ok := diag.Nearest(typed, choices); ok {
		return `did you mean "` + near + `"?`
	}
	if len(choices) > 40 {
		return `remove it, or see "prism schema" for what may be written here`
	}
	return leadIn + strings.Join(choices, ", ")
}
