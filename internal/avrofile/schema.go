package avrofile

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/hamba/avro/v2"
)

// node is a schema, reduced to what decoding needs.
type node struct {
	typ      avro.Type
	size     int64    // of a fixed
	names    []string // of a record's fields, or an enum's symbols
	children []*node  // fields, branches, or the one item
}

type schemas struct{ parsed sync.Map }

func (s *schemas) get(text string, names map[int]string) (*node, error) {
	parse, _ := s.parsed.LoadOrStore(text, sync.OnceValues(func() (*node, error) {
		schema, err := avro.ParseWithCache(text, "", &avro.SchemaCache{})
		if err != nil {
			if schema, _ = avro.ParseWithCache(tidied(text), "", &avro.SchemaCache{}); schema == nil {
				return nil, err
			}
		}
		return reduce(schema, names, map[avro.Schema]*node{}), nil
	}))
	return parse.(func() (*node, error))()
}

// tidied mends what writers get away with and a strict parser refuses: names
// with spaces or other letters, a name defined twice, and defaults of the wrong type.
func tidied(text string) string {
	var root any
	if json.Unmarshal([]byte(text), &root) != nil {
		return text
	}
	defined := map[string]int{}
	var walk func(v any)
	walk = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				walk(item)
			}
		case map[string]any:
			delete(v, "default")
			if name, ok := v["name"].(string); ok {
				name = validName(name)
				if typ, _ := v["type"].(string); typ == "record" || typ == "fixed" || typ == "enum" {
					if defined[name]++; defined[name] > 1 {
						name = fmt.Sprint(name, "_", defined[name])
					}
				} else {
					name = strings.ReplaceAll(name, ".", "_x2E")
				}
				v["name"] = name
			}
			for _, key := range [...]string{"type", "fields", "items", "values"} {
				walk(v[key])
			}
		}
	}
	walk(root)
	out, _ := json.Marshal(root) // it was just decoded
	return string(out)
}

func validName(name string) string {
	var b strings.Builder
	for i, r := range name {
		if r == '_' || r|0x20 >= 'a' && r|0x20 <= 'z' || i > 0 && (r == '.' || r >= '0' && r <= '9') {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "_x%X", r)
		}
	}
	return b.String()
}

func reduce(schema avro.Schema, names map[int]string, seen map[avro.Schema]*node) *node {
	if ref, ok := schema.(*avro.RefSchema); ok {
		schema = ref.Schema()
	}
	if n := seen[schema]; n != nil {
		return n
	}
	n := &node{typ: schema.Type()}
	seen[schema] = n
	add := func(child avro.Schema) { n.children = append(n.children, reduce(child, names, seen)) }
	switch s := schema.(type) {
	case *avro.RecordSchema:
		for _, f := range s.Fields() {
			name := f.Name()
			if id, ok := f.Prop("field-id").(float64); ok && names[int(id)] != "" {
				name = names[int(id)]
			}
			n.names = append(n.names, name)
			add(f.Type())
		}
	case *avro.UnionSchema:
		for _, branch := range s.Types() {
			add(branch)
		}
	case *avro.ArraySchema:
		add(s.Items())
	case *avro.MapSchema:
		add(s.Values())
	case *avro.EnumSchema:
		n.names = s.Symbols()
	case *avro.FixedSchema:
		n.size = int64(s.Size())
	}
	return n
}
