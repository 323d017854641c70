package spec

import (
	"math"
	"strings"

	"github.com/prism/prism/internal/lang"
)

// node is a JSON value as it was written, whether in JSON or in YAML.
type node struct {
	kind lang.Kind
	// lazy marks JSON that was checked but not parsed, so that inline data costs no tree.
	// Only its kind, pos and end are set.
	lazy  bool
	truth bool
	// pos and keyPos are byte offsets in JSON, and line<<32 | column in YAML.
	pos, keyPos int64
	end         int
	key         string // the name of this value in its parent object
	text        string // a string's content, or a number's spelling
	num         float64
	kids        []node
}

// get returns a property of an object, or nil.
func (n *node) get(key string) *node {
	if n.kind != lang.KindObject {
		return nil
	}
	for i := range n.kids {
		if n.kids[i].key == key {
			return &n.kids[i]
		}
	}
	return nil
}

// expr returns the text of {"expr": …} or {"signal": …}.
func (n *node) expr() (string, bool) {
	e := lang.First(n.get("expr"), n.get("signal"))
	if e == nil || e.kind != lang.KindString && e.kind != lang.KindNumber {
		return "", false
	}
	return e.text, true
}

// value converts n. Text is the JSON that lazy nodes lie in.
func (n *node) value(text []byte) lang.Value {
	n = n.opened(text, false)
	v := lang.Value{Kind: n.kind, Bool: n.truth, Num: n.num}
	switch n.kind {
	case lang.KindString:
		v.Str = n.text
	case lang.KindNumber:
		if math.Abs(n.num) >= 1<<53 && strings.Trim(n.text, "-0123456789") == "" {
			v.Str = n.text
		}
	case lang.KindArray:
		v.Items = make([]lang.Value, len(n.kids))
		for i := range n.kids {
			v.Items[i] = n.kids[i].value(text)
		}
	case lang.KindObject:
		v.Members = make(lang.Dict[lang.Value], len(n.kids))
		for i := range n.kids {
			v.Members[i] = lang.Member[lang.Value]{Key: n.kids[i].key, Value: n.kids[i].value(text)}
		}
	default:
	}
	return v
}

// nodeOf is the inverse of value.
func nodeOf(v lang.Value) node {
	n := node{kind: v.Kind, truth: v.Bool, num: v.Num, text: v.Str}
	if v.Kind == lang.KindNumber && v.Str == "" {
		n.text = string(v.AppendJSON(nil))
	}
	for _, item := range v.Items {
		n.kids = append(n.kids, nodeOf(item))
	}
	for _, m := range v.Members {
		kid := nodeOf(m.Value)
		kid.key = m.Key
		n.kids = append(n.kids, kid)
	}
	return n
}

// opened returns n, parsed if it was lazy. If shallow, its children stay lazy.
func (n *node) opened(text []byte, shallow bool) *node {
	if !n.lazy {
		return n
	}
	// The text was checked against the limits and made strict when it was skipped.
	p := jsonParser{text: text[:n.end], pos: int(n.pos), maxDepth: math.MaxInt}
	out := &node{key: n.key, keyPos: n.keyPos}
	p.value(out, 0, shallow)
	return out
}

// withoutRepeats keeps one of each key, as JavaScript does: in the first one's
// place, with the last one's value. It calls repeated for each that replaces another.
func withoutRepeats(members []node, repeated func(*node)) []node {
	const few = 24
	var index map[string]int
	if len(members) > few {
		index = make(map[string]int, len(members))
	}
	kept := 0
	for i := range members {
		key, place := members[i].key, kept
		if index == nil {
			for j := range kept {
				if members[j].key == key {
					place = j
					break
				}
			}
		} else if j, ok := index[key]; ok {
			place = j
		} else {
			index[key] = kept
		}
		if place == kept {
			kept++
		} else {
			repeated(&members[i])
		}
		if place != i {
			members[place] = members[i]
		}
	}
	return members[:kept]
}
