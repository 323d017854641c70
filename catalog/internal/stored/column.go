package stored

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/table"
)

// Type is a column's type, by its stored number.
type Type int

// The types, in the order of their numbers.
const (
	Bool Type = iota
	Int32
	Int64
	Float32
	Float64
	String
	Bytes
	Timestamp
	IPv4
	IPv6
	CIDR
	MAC
	Port
	Protocol
	Duration
	UUID
	Date
	Decimal
	Array
	Row
	Map
	Vector
)

var typeNames = [...]string{
	"bool", "int32", "int64", "float32", "float64", "string", "bytes", "timestamp", "ipv4", "ipv6", "cidr",
	"mac", "port", "protocol", "duration", "uuid", "date", "decimal", "array", "row", "map", "vector",
}

// MaxDepth caps the nesting of types, so that Parquet's levels fit in a byte.
const MaxDepth = 40

// Column is a column of a table, or a part of a nested one.
type Column struct {
	Name      string   `json:"name"`
	Type      Type     `json:"type"`
	Nullable  bool     `json:"nullable"`
	Precision int      `json:"precision,omitempty"`
	Scale     int      `json:"scale,omitempty"`
	Dimension int      `json:"dimension,omitempty"`
	Element   *Column  `json:"element_type,omitempty"` // of a Map, a Row of its key and value
	Fields    []Column `json:"fields,omitempty"`
	// Wall marks a Timestamp that has no zone.
	Wall bool `json:"prism_wall,omitempty"`
}

// IsNested reports whether the column has others inside it.
func (c *Column) IsNested() bool { return c.Type == Array || c.Type == Row || c.Type == Map }

// Parts returns the columns directly inside a nested one.
func (c *Column) Parts() []Column {
	switch c.Type {
	case Array:
		return []Column{*c.Element}
	case Map:
		return c.Element.Fields
	case Row:
		return c.Fields
	default:
		return nil
	}
}

// Kind returns the kind that a chart sees.
func (c *Column) Kind() table.Kind {
	switch c.Type {
	case Bool:
		return table.KindBool
	case Int32, Int64, Port, Protocol, Duration:
		return table.KindInt
	case Float32, Float64, Decimal:
		return table.KindFloat
	case Timestamp:
		return table.KindTimestamp
	case Date:
		return table.KindDate
	case Array, Row, Map, Vector:
		return table.KindAny
	default:
		return table.KindString
	}
}

// CheckColumns returns an error unless the columns have distinct names and whole, known types.
func CheckColumns(columns []Column) error { return checkColumns(columns, 0) }

func checkColumns(columns []Column, depth int) error {
	if len(columns) == 0 || depth > MaxDepth {
		return fmt.Errorf("there must be at least one column or field, nested at most %d deep", MaxDepth)
	}
	seen := map[string]bool{}
	for _, c := range columns {
		switch {
		case seen[c.Name]:
			return fmt.Errorf("two columns are named %q", c.Name)
		case c.Type < 0 || c.Type > Vector:
			return fmt.Errorf("column %q has the unknown type %d", c.Name, c.Type)
		case (c.Type == Array || c.Type == Map) && c.Element == nil,
			c.Type == Map && (len(c.Element.Fields) != 2 || c.Element.Fields[0].IsNested()),
			c.Type == Vector && (c.Dimension < 1 || c.Dimension > 1<<20),
			c.Type == Decimal && (c.Scale < 0 || c.Scale > 76):
			return fmt.Errorf("the %s type of column %q is not whole", typeNames[c.Type], c.Name)
		case c.IsNested():
			if err := checkColumns(c.Parts(), depth+1); err != nil {
				return err
			}
		}
		seen[c.Name] = true
	}
	return nil
}

// TypeName returns the type as [ParseType] reads it.
func (c *Column) TypeName() string {
	switch {
	case c.Wall:
		return "timestamp_local"
	case c.Type == Decimal:
		return fmt.Sprintf("decimal(%d,%d)", c.Precision, c.Scale)
	case c.Type == Vector:
		return fmt.Sprintf("vector(%d)", c.Dimension)
	case !c.IsNested():
		return typeNames[c.Type]
	}
	var parts []string
	for _, p := range c.Parts() {
		if c.Type == Row {
			parts = append(parts, p.Name+":"+p.TypeName())
		} else {
			parts = append(parts, p.TypeName())
		}
	}
	return typeNames[c.Type] + "<" + strings.Join(parts, ",") + ">"
}

// ArrayOf returns a nullable list of the element.
func ArrayOf(name string, element Column) Column {
	element.Name = "element"
	return Column{Name: name, Type: Array, Nullable: true, Element: &element}
}

// MapOf returns a nullable map.
func MapOf(name string, key, value Column) Column {
	key.Name, key.Nullable, value.Name = "key", false, "value"
	return Column{Name: name, Type: Map, Nullable: true, Element: &Column{Name: "key_value", Type: Row, Fields: []Column{key, value}}}
}

// ParseType returns a nullable column of a type such as "int64", "decimal(12,2)" or "array<row<x:float64>>".
func ParseType(name, text string) (Column, error) {
	text = strings.TrimSpace(text)
	word, args := text, []string(nil)
	if i := strings.IndexAny(text, "(<"); i >= 0 && strings.ContainsAny(text[len(text)-1:], ")>") && strings.Count(text, "<") < 1000 {
		word, args = text[:i], splitOutside(text[i+1:len(text)-1])
	}
	c := Column{Name: name, Nullable: true}
	switch word = strings.ToLower(word); word {
	case "int", "float":
		word += "64"
	case "timestamp_local":
		word, c.Wall = "timestamp", true
	}
	c.Type = Type(slices.Index(typeNames[:], word))
	number := func(i int) int {
		if n, err := strconv.Atoi(strings.TrimSpace(args[i])); err == nil {
			return n
		}
		return -1
	}
	var parts []Column
	for i := 0; c.IsNested() && i < len(args); i++ {
		field, inner := "", args[i]
		if c.Type == Row {
			field, inner, _ = strings.Cut(inner, ":")
		}
		part, err := ParseType(strings.TrimSpace(field), inner)
		if err != nil {
			return c, err
		}
		parts = append(parts, part)
	}
	switch {
	case c.Type == Decimal && len(args) == 2 && number(0) >= max(number(1), 1) && number(0) <= 38:
		c.Precision, c.Scale = number(0), number(1)
	case c.Type == Vector && len(args) == 1:
		c.Dimension = number(0)
	case c.Type == Array && len(args) == 1:
		c = ArrayOf(name, parts[0])
	case c.Type == Map && len(args) == 2:
		c = MapOf(name, parts[0], parts[1])
	case c.Type == Row:
		c.Fields = parts
	case c.Type < 0 || c.Type >= Decimal || args != nil:
		return c, fmt.Errorf("%q is not a type; the types are %s, timestamp_local, decimal(P,S), vector(N), array<T>, map<K,V> and row<NAME:T,…>",
			text, strings.Join(typeNames[:Decimal], ", "))
	}
	return c, CheckColumns([]Column{c})
}

// splitOutside splits at the commas that no bracket encloses.
func splitOutside(text string) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '(' || r == '<':
			depth++
		case r == ')' || r == '>':
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
