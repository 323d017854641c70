// Package schema checks a spec against Prism's JSON Schema.
//
// A parsed document goes in and diagnostics come out. Compiling the schema takes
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

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/vocabulary"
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

func compact() []byte { return spec.Marshal(new(spec.JSONSchema(vocabulary.All()))) }

var compiled struct {
	once         sync.Once
	view, config *jsonschema.Schema
	err          error
}

func compile() {
	const address = "prism:///schema.json"
	c := jsonschema.NewCompiler()
	if compiled.err = c.AddResource(address, bytes.NewReader(compact())); compiled.err != nil {
		return
	}
	if compiled.view, compiled.err = c.Compile(address); compiled.err == nil {
		compiled.config, compiled.err = c.Compile(address + "#/definitions/Config")
	}
}

// Validate checks a spec or a config file, without its inline rows. It returns the warnings
// from parsing together with an error for each violation, all located and in the order of the text.
// A warning about a violation, such as an unknown property, becomes the error, since it says more.
func Validate(doc *spec.Document, warnings diag.List) diag.List {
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
	if compiled.once.Do(compile); compiled.err != nil {
		return diag.From(compiled.err, diag.InternalError, "")
	}
	schema, value, root := compiled.view, doc.Outline(), diag.Pointer("")
	if doc.View == nil {
		if schema, root = compiled.config, doc.Config.At; root != "#" {
			value = value.Get("config")
		}
	}
	var failure *jsonschema.ValidationError
	if err := schema.Validate(plain(value)); !errors.As(err, &failure) {
		return diag.From(err, diag.InternalError, "")
	}
	// The library visits properties in no fixed order.
	found := describe(failure, root, nil).Sorted()
	return doc.Locate(found[:min(len(found), maxViolations)])
}

// describe adds a diagnostic for each leaf of the library's tree of causes.
func describe(e *jsonschema.ValidationError, root diag.Pointer, found diag.List) diag.List {
	keyword := e.KeywordLocation[strings.LastIndexByte(e.KeywordLocation, '/')+1:]
	if len(e.Causes) > 0 {
		for _, cause := range e.Causes {
			found = describe(cause, root, found)
		}
		return found
	}
	location, err := url.PathUnescape(e.InstanceLocation)
	if err != nil {
		location = e.InstanceLocation
	}
	at := root + diag.Pointer(location)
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
