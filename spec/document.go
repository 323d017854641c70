package spec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// configRoot is the pointer to the whole of a config file.
const configRoot diag.Pointer = "#"

// Document is a parsed spec or config file. It is not changed after parsing, and is safe for concurrent use.
type Document struct {
	// Name is the file's name in diagnostics.
	Name string
	// View is the chart, and nil for a config file.
	View *lang.View
	// Config is the chart's config, which may be nil, or the content of a config file.
	Config *lang.Config
	// Theme is the theme named in usermeta.embedOptions, and Embed holds the config
	// and locales from there. Embed lies between the theme and Config. Either may be nil.
	Theme *lang.Prop[string]
	Embed *lang.Config

	base  diag.Pointer      // "" or configRoot
	text  []byte            // nil for YAML, whose nodes know their lines
	yaml  [sha256.Size]byte // the digest of YAML
	words *lang.Vocabulary
	root  *node
	exprs bool
}

// Parse reads a spec in JSON or YAML. A name that ends in .json, .yaml or .yml says
// which; otherwise the text does. JSON may have comments and trailing commas.
//
// The diagnostics have their file, line and column. If any is an error, the
// document is nil. The document keeps no reference to text.
func Parse(name string, text []byte, words *lang.Vocabulary, lim limits.Limits) (*Document, diag.List) {
	return parse(&Document{Name: name, words: words}, text, lim)
}

// ParseConfig reads a config file as [Parse] reads a spec. The config may be the whole
// file, or its one property "config". Pointers into it begin with "#", so that they
// are told from those into the spec until [Document.Locate] has placed them.
func ParseConfig(name string, text []byte, words *lang.Vocabulary, lim limits.Limits) (*Document, diag.List) {
	return parse(&Document{Name: name, words: words, base: configRoot}, text, lim)
}

func parse(doc *Document, text []byte, lim limits.Limits) (*Document, diag.List) {
	if err := lim.Check(limits.Spec, float64(len(text)), "", "the spec's size"); err != nil {
		found := diag.From(err, diag.LimitExceeded, "")
		found[0].File = doc.Name
		return nil, found
	}
	var syntax []placed
	if text = asUTF8(text); isJSON(doc.Name, text) {
		doc.text = append(make([]byte, 0, len(text)), text...)
		doc.root, syntax = parseJSON(doc.text, lim)
	} else {
		doc.yaml = sha256.Sum256(text)
		doc.root, syntax = parseYAML(text, lim)
	}
	var found diag.List
	if len(syntax) > maxDiagnostics { // an error, if there is one, is last
		syntax = syntax[len(syntax)-maxDiagnostics:]
	}
	for _, p := range syntax {
		found = append(found, doc.place(p.Diagnostic, p.pos))
	}
	if doc.root != nil {
		found = append(found, doc.decode(nil)...)
	}
	if found = found.Sorted(); found.HasErrors() {
		return nil, found
	}
	return doc, found
}

// Digest returns the SHA-256 of the document's text, as UTF-8.
func (d *Document) Digest() [sha256.Size]byte {
	if d.text == nil {
		return d.yaml
	}
	return sha256.Sum256(d.text)
}

// asUTF8 removes a byte order mark, and converts the UTF-16 that some Windows tools write.
func asUTF8(text []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(text, []byte("\ufeff"))
	}
	units := make([]uint16, len(text)/2-1)
	for i := range units {
		units[i] = order.Uint16(text[2+2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

func isJSON(name string, text []byte) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return true
	case ".yaml", ".yml":
		return false
	}
	const space = " \t\r\n"
	text = bytes.TrimLeft(text, space)
	if rest, ok := bytes.CutPrefix(text, []byte("{")); ok {
		// A first name with no quotes is YAML's flow style.
		rest = bytes.TrimLeft(rest, space)
		return len(rest) == 0 || rest[0] != '$' && (rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z')
	}
	return len(text) == 0 || text[0] == '[' || text[0] == '/'
}

// decode fills in the document from its nodes.
func (d *Document) decode(eval Evaluator) diag.List {
	dec := decoder{text: d.text, words: d.words, eval: eval}
	switch root := d.root; {
	case root.kind != lang.KindObject:
		dec.report(diag.Errorf(diag.SpecWrongType, d.base, "the document must be an object, not %s", root.phrase()).
			WithHint(`a spec looks like {"data": …, "mark": "bar", "encoding": …}, and a config like {"font": …}`))
	case d.base == configRoot:
		at := d.base
		if inner := root.get("config"); inner != nil && len(root.kids) == 1 {
			root, at = inner, at.Key("config")
		}
		d.Config = new(lang.Config)
		into(&dec, root, d.Config, at)
	case isPlainVega(root):
		dec.report(diag.Errorf(diag.SpecPlainVega, "", "this is a Vega spec, and Prism draws Vega-Lite").
			WithHint("give Prism the Vega-Lite spec that it was compiled from, or draw it with Vega"))
	default:
		d.View = new(lang.View)
		into(&dec, root, d.View, "")
		dec.finishSelections()
		d.Config = d.View.Config
		d.Theme, d.Embed = dec.embedOptions(root)
	}
	d.exprs = dec.exprs
	return d.Locate(dec.found)
}

// Outline returns the document as it was written, but with its inline data emptied.
func (d *Document) Outline() lang.Value { return d.outline(d.root, "") }

func (d *Document) outline(n *node, parent string) lang.Value {
	if parent == "datasets" || parent == "data" && n.key == "values" {
		return lang.Value{Kind: n.kind}
	}
	n = n.opened(d.text, false)
	out := lang.Value{Kind: n.kind}
	for i := range n.kids {
		if kid := d.outline(&n.kids[i], n.key); n.kind == lang.KindArray {
			out.Items = append(out.Items, kid)
		} else {
			out.Members = append(out.Members, lang.Member[lang.Value]{Key: n.kids[i].key, Value: kid})
		}
	}
	if n.kind < lang.KindArray {
		return n.value(d.text)
	}
	return out
}

// Evaluator gives the value of an expression, or reports false to leave it as it is.
type Evaluator func(expr string, at diag.Pointer) (lang.Value, bool)

// Bind returns a document in which each property that is an expression has the value that eval gives it.
// The values are checked as if they had been written; if that finds an error, the result is nil.
// A document with no expression is returned as it is. Binding always starts from the spec as written.
func (d *Document) Bind(eval Evaluator) (*Document, diag.List) {
	if !d.exprs {
		return d, nil
	}
	bound := *d
	found := bound.decode(eval)
	if found.HasErrors() {
		return nil, found
	}
	bound.exprs = true
	return &bound, found
}
