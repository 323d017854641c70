// Package schema checks a spec against Prism's JSON Schema.
//
// A spec's text goes in and diagnostics come out. Compiling the schema takes
// longer than drawing a small chart, so it is apart from package spec and off the path of a render.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

// maxViolations bounds the report on a spec that is wrong throughout.
const maxViolations = 200

// JSON returns the schema as indented text.
func JSON() []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, compact(), "", "  ") // the text is valid
	return append(out.Bytes(), '\n')
}

func compact() []byte { return spec.Marshal(new(spec.JSONSchema(compile.Vocabulary()))) }

var compiled = sync.OnceValues(func() (*jsonschema.Schema, error) {
	const address = "prism:///schema.json"
	c := jsonschema.NewCompiler()
	if err := c.AddResource(address, bytes.NewReader(compact())); err != nil {
		return nil, err
	}
	return c.Compile(address)
})

// Validate checks a spec in JSON or YAML, without its inline rows. The name is for diagnostics. It returns what
// reading the spec noticed together with an error for each violation, all located and in the order of the text.
// A warning about a violation, such as an unknown property, becomes the error, since it says more.
func Validate(name string, text []byte, lim limits.Limits) diag.List {
	doc, warnings := spec.Parse(name, text, compile.Vocabulary(), lim)
	if doc == nil {
		return warnings
	}
	found := slices.Clone(warnings)
	for _, violation := range violations(doc) {
		explained := false
		for i, w := range warnings {
			if w.Pointer == violation.Pointer && w.File == violation.File && w.Code != diag.SpecMisplacedProperty {
				found[i].Severity, explained = diag.Error, true
			}
		}
		if !explained {
			found = append(found, violation)
		}
	}
	return found.Sorted()
}

func violations(doc *spec.Document) diag.List {
	schema, err := compiled()
	if err != nil {
		return diag.From(err, diag.InternalError, "")
	}
	var failure *jsonschema.ValidationError
	if err := schema.Validate(plain(doc.Outline())); !errors.As(err, &failure) {
		return diag.From(err, diag.InternalError, "")
	}
	// The library visits properties in no fixed order.
	found := describe(failure, nil).Sorted()
	return doc.Locate(found[:min(len(found), maxViolations)])
}

// describe adds a diagnostic for each leaf of the library's tree of causes.
func describe(e *jsonschema.ValidationError, found diag.List) diag.List {
	keyword := e.KeywordLocation[strings.LastIndexByte(e.KeywordLocation, '/')+1:]
	if len(e.Causes) > 0 {
		for _, cause := range e.Causes {
			found = describe(cause, found)
		}
		return found
	}
	location, err := url.PathUnescape(e.InstanceLocation)
	if err != nil {
		location = e.InstanceLocation
	}
	at := diag.Pointer(location)
	if keyword != "additionalProperties" {
		return append(found, diag.Errorf(diag.SpecSchema, at, "%s", e.Message).WithHint(`"prism schema" prints what may be written here`))
	}
	for _, name := range quotedNames(e.Message) {
		found = append(found, diag.Errorf(diag.SpecUnknownProperty, at.Key(name), "unknown property %q", name).WithHint("remove it"))
	}
	return found
}

// quotedNames finds a and b in "additionalProperties 'a', 'b' not allowed", the only place where the library gives them.
func quotedNames(message string) []string {
	list := strings.TrimSuffix(strings.TrimPrefix(message, "additionalProperties '"), "' not allowed")
	names := strings.Split(list, "', '")
	for i, name := range names {
		if unescaped, err := strconv.Unquote(`"` + strings.NewReplacer(`\'`, `'`, `"`, `\"`).Replace(name) + `"`); err == nil {
			names[i] = unescaped
		}
	}
	return names
}

// plain converts a value to what encoding/json would decode.
func plain(v lang.Value) any {
	switch v.Kind {
	case lang.KindBool:
		return v.Bool
	case lang.KindNumber:
		if math.IsNaN(v.Num) || math.IsInf(v.Num, 0) { // YAML has them, and the library cannot compare them
			return 0.0
		}
		return v.Num
	case lang.KindString:
		return v.Str
	case lang.KindArray:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(item)
		}
		return items
	case lang.KindObject:
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = plain(m.Value)
		}
		return members
	default:
		return nil
	}
}
