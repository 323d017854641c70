package plot

import (
	"bytes"
	"encoding/json"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/table"
)

// node is part of a spec. Its keys stay in the order in which they were set.
type node yaml.Node

func text(s string) *node { return &node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

// plain returns a number, true, false or null.
func plain(s string) *node { return &node{Kind: yaml.ScalarNode, Value: s} }

func whole(n int) *node { return plain(strconv.Itoa(n)) }

func object() *node { return &node{Kind: yaml.MappingNode, Style: yaml.FlowStyle} }

func list(items ...*node) *node {
	n := &node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		n.Content = append(n.Content, (*yaml.Node)(item))
	}
	return n
}

func texts(items []string) *node {
	nodes := make([]*node, len(items))
	for i, item := range items {
		nodes[i] = text(item)
	}
	return list(nodes...)
}

// lines writes each of n's entries on a line of its own.
func (n *node) lines() *node {
	n.Style = 0
	return n
}

func (n *node) get(key string) *node {
	for i := 0; i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return (*node)(n.Content[i+1])
		}
	}
	return nil
}

// set returns n, with the key added or replaced.
func (n *node) set(key string, value *node) *node {
	if old := n.get(key); old != nil {
		*old = *value
	} else {
		n.Content = append(n.Content, (*yaml.Node)(text(key)), (*yaml.Node)(value))
	}
	return n
}

// setText is set, unless the text is empty.
func (n *node) setText(key, value string) *node {
	if value != "" {
		n.set(key, text(value))
	}
	return n
}

// in returns the object under a key, which it adds if need be.
func (n *node) in(key string) *node {
	if n.get(key) == nil {
		n.set(key, object())
	}
	return n.get(key)
}

// merge returns n, with all the keys of another object.
func (n *node) merge(other *node) *node {
	for i := 0; i < len(other.Content); i += 2 {
		n.set(other.Content[i].Value, (*node)(other.Content[i+1]))
	}
	return n
}

func (n *node) yaml() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode((*yaml.Node)(n)); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func (n *node) json() ([]byte, error) {
	var out bytes.Buffer
	err := json.Indent(&out, n.appendJSON(nil), "", "  ")
	return append(out.Bytes(), '\n'), err
}

func (n *node) appendJSON(dst []byte) []byte {
	switch {
	case n.Tag == "!!str":
		return table.String(n.Value).AppendJSON(dst)
	case n.Kind == yaml.ScalarNode:
		return append(dst, n.Value...)
	}
	brackets, after := "[]", ",,"
	if n.Kind == yaml.MappingNode {
		brackets, after = "{}", ":,"
	}
	dst = append(dst, brackets[0])
	for i, item := range n.Content {
		if dst = (*node)(item).appendJSON(dst); i+1 < len(n.Content) {
			dst = append(dst, after[i%2])
		}
	}
	return append(dst, brackets[1])
}
