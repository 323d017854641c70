package golden

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// value is a node of a file of cases, with the way to it.
type value struct {
	*yaml.Node
	at diag.Pointer
}

type member struct{ key, value value }

func valueAt(node *yaml.Node, at diag.Pointer) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return value{node, at}
}

func (v value) isNull() bool { return v.ShortTag() == "!!null" }

// number reads a number as a spec would: 007 and 1_000 are text.
func (v value) number() (x float64, ok bool) {
	digits := strings.TrimLeft(v.Value, "+-")
	code := strings.Contains(digits, "_") || len(digits) > 1 && digits[0] == '0' && digits[1]-'0' <= 9
	ok = !code && !v.isNull() && v.Decode(&x) == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
	return x, ok
}

// members returns the entries of a mapping, with those that "<<" brings in.
func (r *caseReader) members(v value) (members []member) {
	if v.Kind != yaml.MappingNode && !v.isNull() {
		r.refuse(v, diag.SpecWrongType, "write it as key: value", "this must be a mapping")
		return nil
	}
	var merged []member
	for pair := range slices.Chunk(v.Content, 2) {
		key := valueAt(pair[0], "")
		key.at = v.at.Key(key.Value)
		switch item := valueAt(pair[1], key.at); {
		case key.ShortTag() != "!!merge":
			members = append(members, member{key, item})
		case item.Kind == yaml.SequenceNode:
			for _, node := range item.Content {
				merged = append(merged, r.members(valueAt(node, v.at))...)
			}
		default:
			merged = append(merged, r.members(value{item.Node, v.at})...)
		}
	}
	for _, m := range merged {
		if !slices.ContainsFunc(members, func(own member) bool { return own.key.Value == m.key.Value }) {
			members = append(members, m)
		}
	}
	return members
}

// appendJSON keeps the order of keys, which is that of a table's columns, and leaves dates as text.
func (r *caseReader) appendJSON(b []byte, v value) []byte {
	comma := func(i int) {
		if i > 0 {
			b = append(b, ',')
		}
	}
	switch {
	case v.Kind == yaml.SequenceNode:
		b = append(b, '[')
		for i, node := range v.Content {
			comma(i)
			b = r.appendJSON(b, valueAt(node, v.at.Index(i)))
		}
		return append(b, ']')
	case v.Kind == yaml.MappingNode:
		b = append(b, '{')
		for i, m := range r.members(v) {
			comma(i)
			b = r.appendJSON(append(table.String(m.key.Value).AppendJSON(b), ':'), m.value)
		}
		return append(b, '}')
	case v.isNull():
		return append(b, "null"...)
	case v.ShortTag() == "!!bool":
		return append(b, strings.ToLower(v.Value)...)
	}
	x, ok := v.number()
	if whole, err := strconv.ParseInt(v.Value, 10, 64); ok && err == nil {
		return strconv.AppendInt(b, whole, 10)
	} else if ok {
		return strconv.AppendFloat(b, x, 'g', -1, 64)
	}
	return table.String(v.Value).AppendJSON(b)
}
