package plot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
)

// Name is what to compile a chart's own spec as, so that [InFlagTerms] knows its diagnostics.
const Name = "<plot>"

// SuppliedName is the data set of a saved spec whose location is left out.
const SuppliedName = "rows"

// Spec returns the chart in YAML. The location is a path, a glob, a URL, "-" or "table:NAME[@REF]".
func (c *Chart) Spec(location string) ([]byte, error) { return c.document(dataAt(location)).yaml() }

// Saved returns the spec to keep in a file, in JSON if that is its extension. A path is made relative to
// the file's folder. A URL that may hold a secret is left out, with a warning.
func (c *Chart) Saved(file, location string) (spec []byte, warnings diag.List, err error) {
	data := dataAt(location)
	switch {
	case HoldsSecret(location):
		data = object().setText("name", SuppliedName)
		warnings = diag.List{diag.Warnf(diag.PlotDataNotSaved, "", "--save: the spec leaves out the URL, whose password or query may be secret").
			WithHint("draw it with: prism render %s --data %s=URL", Quote(file), SuppliedName)}
	case location != "-" && data.get("url") != nil && !strings.Contains(location, "://") && !strings.HasPrefix(location, "data:"):
		data.setText("url", relative(file, location))
	}
	if strings.EqualFold(filepath.Ext(file), ".json") {
		spec, err = c.document(data).json()
	} else {
		spec, err = c.document(data).yaml()
	}
	return spec, warnings, err
}

// HoldsSecret reports whether a location is a URL with a password, or a query that does more than name a catalog's warehouse.
func HoldsSecret(location string) bool {
	rest, ok := strings.CutPrefix(location, redact.URL(location))
	return !ok || rest != "" && (!strings.HasPrefix(rest, "?warehouse=") || strings.ContainsAny(rest, "&#"))
}

func relative(file, location string) string {
	from, err := filepath.Abs(filepath.Dir(file))
	to, otherErr := filepath.Abs(location)
	if cmp.Or(err, otherErr) != nil {
		return location
	}
	if rel, err := filepath.Rel(from, to); err == nil {
		to = rel
	}
	if to == "-" || strings.HasPrefix(to, "data:") {
		to = "./" + to
	}
	return filepath.ToSlash(to)
}

func dataAt(location string) *node {
	if name, ok := strings.CutPrefix(location, "table:"); ok {
		name, ref, _ := strings.Cut(name, "@")
		return object().setText("table", name).setText("ref", ref)
	}
	return object().setText("url", location)
}

func (c *Chart) document(data *node) *node {
	doc, r := object().lines(), c.request
	switch {
	case len(c.notes) == 0:
		doc.setText("title", r.Title)
	case r.Title == "":
		doc.set("title", object().set("text", oneOrMore(c.notes)).setText("fontWeight", "normal").set("fontSize", whole(11)))
	default:
		doc.set("title", object().setText("text", r.Title).set("subtitle", oneOrMore(c.notes)))
	}
	if format := c.format(); len(format.Content) > 0 {
		data.set("format", format)
	}
	if doc.set("data", data); len(c.steps) > 0 {
		doc.set("transform", list(c.steps...).lines())
	}
	if doc.setText("mark", c.mark); len(c.look.Content) > 0 {
		doc.set("mark", object().setText("type", c.mark).merge(c.look))
	}
	width, height := c.extent()
	if width > 0 {
		doc.set("width", whole(width))
	}
	if height > 0 {
		doc.set("height", whole(height))
	}
	encoding := doc.in("encoding").lines()
	for _, ch := range c.channels() {
		encoding.set(ch.name, ch.definition())
	}
	encoding.merge(c.extra)
	if r.Timezone != "" || r.Locale != "" {
		doc.in("config").setText("timezone", r.Timezone).setText("locale", r.Locale)
	}
	if r.Theme != "" {
		doc.in("usermeta").in("embedOptions").setText("theme", r.Theme)
	}
	return doc
}

// format returns the spec's data.format.
func (c *Chart) format() *node {
	s := c.settings
	format := object().setText("type", s.Type).setText("sheet", s.Sheet).setText("property", s.Property).setText("feature", s.Feature).
		setText("encoding", s.Encoding).setText("delimiter", s.Delimiter).setText("decimal", s.Decimal)
	if s.Quote != nil {
		format.set("quote", text(*s.Quote))
	}
	if s.Thousands != nil {
		format.set("thousands", text(*s.Thousands))
	}
	if s.Skip != nil {
		format.set("skip", whole(*s.Skip))
	}
	if s.SkipLast > 0 {
		format.set("skipLast", whole(s.SkipLast))
	}
	if s.Header != nil {
		format.set("header", texts(s.Header))
	}
	if s.Missing != nil {
		format.set("missing", texts(s.Missing))
	}
	if len(c.parse.Content) > 0 {
		format.set("parse", c.parse)
	}
	return format
}

func oneOrMore(lines []string) *node {
	if len(lines) == 1 {
		return text(lines[0])
	}
	return texts(lines)
}

type channel struct {
	name string
	*field
}

func (c *Chart) channels() (set []channel) {
	all := []channel{{"x", c.x}, {"y", c.y}, {"color", c.color}, {"size", c.size}, {"facet", c.facet}}
	if c.mark == "arc" {
		all = append([]channel{{"theta", c.value}}, all[2:]...)
	}
	for _, ch := range all {
		if ch.field != nil {
			set = append(set, ch)
		}
	}
	return set
}

// InFlagTerms rewrites diagnostics about the chart's own spec, which nobody has seen, to name the flags behind it.
func (c *Chart) InFlagTerms(problems diag.List) diag.List {
	flags := map[string]string{"/mark": "--mark", "/title": "--title", "/config/timezone": "--timezone", "/config/locale": "--locale", "/usermeta": "--theme"}
	for i := range c.request.Filters {
		flags[string(diag.Pointer("/transform").Index(i))] = filterFlag
	}
	for _, ch := range c.channels() {
		flags["/encoding/"+ch.name] = ch.flag
	}
	for i, d := range problems {
		if d.File != Name && d.File != "" {
			continue
		}
		for prefix, flag := range flags {
			if flag != "" && strings.HasPrefix(string(d.Pointer)+"/", prefix+"/") {
				d.Message = flag + ": " + d.Message
			}
		}
		if strings.Contains(d.Message, eitherOrder) {
			d.Hint = orderHint
		} else if strings.Contains(d.Hint, "format.parse") {
			d.Hint = "in a spec, which --save writes, " + d.Hint
		}
		d.File, d.Line, d.Column, d.Pointer = "", 0, 0, ""
		problems[i] = d
	}
	return problems
}
