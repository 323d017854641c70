package spec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// aliasCost is how many bytes each value reached through an alias counts as, besides its text.
// It is more than the value's spelling, because a decoded value takes more.
const aliasCost = 32

// yamlReader turns YAML's nodes into ours. An alias shares the nodes of its anchor,
// and is charged for them, since decoding will copy them.
type yamlReader struct {
	lim      limits.Limits
	written  float64 // bytes of the text
	expanded float64 // the same, with aliases expanded
	anchors  map[*yaml.Node]*anchor
	found    []placed
	failed   bool
}

// anchor is a converted node with the measures that its aliases are charged.
type anchor struct {
	node
	size   float64
	height int
}

func parseYAML(text []byte, lim limits.Limits) (*node, []placed) {
	var first yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &node{pos: yamlPos(1, 1)}, nil
	} else if err != nil {
		return nil, []placed{yamlError(err, text, lim)}
	}
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, []placed{yamlError(err, text, lim)}
		}
		if next.Content[0].ShortTag() != "!!null" {
			d := diag.Errorf(diag.SpecSyntax, "", "a second YAML document starts here").WithHint("keep one chart in a file")
			return nil, []placed{{d, yamlPos(next.Line, next.Column)}}
		}
	}
	r := yamlReader{lim: lim, written: float64(len(text)), expanded: float64(len(text))}
	root := r.read(first.Content[0], 0)
	if r.failed {
		return nil, r.found
	}
	return &root.node, r.found
}

func yamlPos(line, column int) int64 { return int64(line)<<32 | int64(column) }

// yamlError places a syntax error, for which the library gives at most a line, at that line's first word.
func yamlError(err error, text []byte, lim limits.Limits) placed {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		if n, err := strconv.Atoi(number); err == nil {
			message, line = rest, n
		}
	}
	column, n := 1, 0
	for row := range bytes.Lines(text) {
		if n++; n == line {
			column += len(row) - len(bytes.TrimLeft(row, " "))
			break
		}
	}
	// The library gives up by itself, far past the default limit.
	if most, ok := strings.CutPrefix(message, "exceeded max depth of "); ok {
		depth, _ := strconv.ParseFloat(most, 64)
		if err := lim.Check(limits.Depth, depth, "", "the first part of the spec's nesting"); err != nil {
			return placed{diag.From(err, diag.SpecSyntax, "")[0], yamlPos(line, column)}
		}
	}
	d := diag.Errorf(diag.SpecSyntax, "", "this is not YAML: %s", message).
		WithHint(`indent with spaces, close every bracket, and put quotes round text that has ": " or starts with a symbol`)
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte(fence)):
		d = d.WithHint("%s", fenceHint)
	case bytes.Contains(text, []byte(":\u00a0")) || bytes.Contains(text, []byte("\n\u00a0")):
		d = d.WithHint("%s", noBreakHint)
	case bytes.Contains(text, []byte("\n\t")) && strings.Contains(message, "cannot start any token"):
		d = d.WithHint("indent with spaces, not tabs")
	}
	return placed{d, yamlPos(line, column)}
}

func (r *yamlReader) check(y *yaml.Node, err error) {
	if err != nil && !r.failed {
		r.found = append(r.found, placed{diag.From(err, diag.SpecSyntax, "")[0], yamlPos(y.Line, y.Column)})
		r.failed = true
	}
}

func (r *yamlReader) read(y *yaml.Node, depth int) anchor {
	if r.failed {
		return anchor{}
	}
	if y.Kind == yaml.AliasNode {
		return r.alias(y, depth)
	}
	out := anchor{node: node{pos: yamlPos(y.Line, y.Column)}, size: aliasCost + float64(len(y.Value))}
	if y.Kind == yaml.ScalarNode {
		yamlScalar(y, &out.node)
	} else {
		r.check(y, r.lim.Check(limits.Depth, float64(depth+1), "", "the spec's nesting"))
		r.children(y, &out, depth+1)
	}
	if y.Anchor != "" {
		if r.anchors == nil {
			r.anchors = map[*yaml.Node]*anchor{}
		}
		r.anchors[y] = new(out)
	}
	return out
}

func (r *yamlReader) alias(y *yaml.Node, depth int) anchor {
	target := r.anchors[y.Alias]
	if target == nil {
		r.check(y, diag.Errorf(diag.SpecSyntax, "", "the alias *%s is inside its own anchor", y.Value).WithHint("a value cannot hold itself"))
		return anchor{}
	}
	r.expanded += target.size
	r.check(y, r.lim.Check(limits.Depth, float64(depth+target.height), "", "the spec's nesting"))
	r.check(y, r.lim.Check(limits.Spec, r.expanded, "", "the spec with its aliases expanded"))
	if r.expanded > limits.ExpansionFloor {
		r.check(y, r.lim.Check(limits.Expansion, math.Ceil(r.expanded/r.written), "", "the growth of the spec's aliases"))
	}
	return *target
}

func (r *yamlReader) children(y *yaml.Node, out *anchor, depth int) {
	out.height = 1
	read := func(y *yaml.Node) node {
		kid := r.read(y, depth)
		out.size, out.height = out.size+kid.size, max(out.height, kid.height+1)
		return kid.node
	}
	if y.Kind == yaml.SequenceNode {
		out.kind, out.kids = lang.KindArray, make([]node, len(y.Content))
		for i, item := range y.Content {
			out.kids[i] = read(item)
		}
		return
	}
	out.kind, out.kids = lang.KindObject, make([]node, 0, len(y.Content)/2)
	var merged []node
	for i := 0; i+1 < len(y.Content); i += 2 {
		name := y.Content[i]
		key, kid := read(name), read(y.Content[i+1])
		switch {
		case key.kind == lang.KindArray || key.kind == lang.KindObject:
			r.check(name, diag.Errorf(diag.SpecSyntax, "", "a property's name must be text").WithHint("put it in quotes"))
		case name.ShortTag() == "!!merge":
			merged = append(merged, r.mergedMembers(name, kid)...)
		default:
			kid.key, kid.keyPos = lang.First(name.Alias, name).Value, yamlPos(name.Line, name.Column)
			out.kids = append(out.kids, kid)
		}
	}
	out.kids = withoutRepeats(out.kids, func(kid *node) { r.found = append(r.found, repeatedKey(kid)) })
	if merged != nil {
		out.kids = withoutRepeats(append(merged, out.kids...), func(*node) {})
	}
}

// mergedMembers returns the properties that "<<" brings in, with those that win last.
func (r *yamlReader) mergedMembers(at *yaml.Node, from node) (members []node) {
	sources := []node{from}
	if from.kind == lang.KindArray {
		sources = from.kids
	}
	for i := len(sources) - 1; i >= 0; i-- {
		if sources[i].kind != lang.KindObject {
			r.check(at, diag.Errorf(diag.SpecSyntax, "", "<< merges only mappings").WithHint("give it an alias of a mapping, or a list of them"))
		}
		members = append(members, sources[i].kids...)
	}
	return members
}

// yamlScalar follows YAML 1.2, in which on, no, y, dates and 1_000 are all text.
// Digits with a leading zero, such as 007, are text too: they are codes more often than octal.
func yamlScalar(y *yaml.Node, n *node) {
	n.kind, n.text = lang.KindString, y.Value
	switch y.ShortTag() {
	case "!!null":
		n.kind = lang.KindNull
	case "!!bool":
		n.kind, n.truth = lang.KindBool, strings.EqualFold(y.Value, "true")
	case "!!int", "!!float":
		digits := strings.TrimLeft(y.Value, "+-")
		if strings.Contains(digits, "_") || len(digits) > 1 && digits[0] == '0' && digits[1]-'0' <= 9 {
			return
		}
		if num, err := strconv.ParseFloat(y.Value, 64); err == nil {
			n.kind, n.num, n.text = lang.KindNumber, num, strings.TrimPrefix(y.Value, "+")
		} else if y.Decode(&n.num) == nil {
			n.kind = lang.KindNumber
		}
	}
}
