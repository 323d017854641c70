package pqfile

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/limits"
)

// Node is a column or group of the schema.
type Node struct {
	format.SchemaElement
	Children []*Node
	// Def and Rep count the nodes from the root to this one that are not
	// required, and that are repeated.
	Def, Rep int32
	// First and End bound the positions of the leaves at or under the node.
	First, End int

	flat    bool // a leaf directly under the root, and not repeated
	ordered bool // its statistics follow the order of its logical type
}

// IsLeaf reports whether the node has values of its own.
func (n *Node) IsLeaf() bool { return n.Children == nil }

// Is reports whether the node has the given repetition.
func (n *Node) Is(r format.FieldRepetitionType) bool { return n.RepetitionType.V == r }

// width returns the bytes in one value of a leaf, or 0 if that varies or is under one.
func (n *Node) width() int {
	switch n.Type.V {
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return int(n.TypeLength.V)
	default:
		return 0
	}
}

// buildSchema makes a tree of the elements, which list it depth first.
func (f *File) buildSchema(elements []format.SchemaElement) error {
	var build func(parent *Node, depth int) (*Node, error)
	build = func(parent *Node, depth int) (*Node, error) {
		if len(elements) == 0 {
			return nil, errors.New("its schema is cut short")
		}
		if err := f.lim.Check(limits.Depth, float64(depth), "", "the nesting of the file's schema"); err != nil {
			return nil, err
		}
		n := &Node{SchemaElement: elements[0], First: len(f.Leaves)}
		elements = elements[1:]
		if parent != nil {
			if n.Def, n.Rep = parent.Def, parent.Rep; !n.Is(format.Required) {
				n.Def++
			}
			if n.Is(format.Repeated) {
				n.Rep++
			}
		}
		if parent == nil || n.NumChildren.V > 0 || !n.Type.Valid {
			n.Children = []*Node{}
		} else if t := n.Type.V; t < 0 || t > format.FixedLenByteArray || (t == format.FixedLenByteArray && n.width() <= 0) {
			return nil, fmt.Errorf("column %q has no known type", n.Name)
		} else {
			f.Leaves, n.flat = append(f.Leaves, n), depth == 1 && n.Rep == 0
		}
		for range n.NumChildren.V {
			child, err := build(n, depth+1)
			if err != nil {
				return nil, err
			}
			if child.First < child.End { // an empty group has nothing to read
				n.Children = append(n.Children, child)
			}
		}
		n.End = len(f.Leaves)
		return n, nil
	}
	var err error
	f.Root, err = build(nil, 0)
	return err
}
