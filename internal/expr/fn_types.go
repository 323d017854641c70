package expr

import (
	"math"

	"github.com/prism/prism/table"
)

var typeFunctions = []function{
	{name: "isValid", call: func(n *node) table.Value { return table.Bool(Valid(n.arg(0))) }},
	{name: "isDefined", call: func(n *node) table.Value { return table.Bool(!n.arg(0).IsUndefined()) }},
	{name: "isArray", call: func(n *node) table.Value { return table.Bool(n.arg(0).Kind() == table.KindList) }},
	{name: "isBoolean", call: func(n *node) table.Value { return table.Bool(n.arg(0).Kind() == table.KindBool) }},
	{name: "isString", call: func(n *node) table.Value { return table.Bool(n.arg(0).Kind() == table.KindString) }},
	{name: "isNumber", call: func(n *node) table.Value { return table.Bool(n.arg(0).IsNumber()) }},
	{name: "isDate", call: func(n *node) table.Value { return table.Bool(n.arg(0).Kind().IsTime()) }},
	{name: "isObject", call: func(n *node) table.Value { return table.Bool(n.arg(0).Kind() >= table.KindDate) }},
	{name: "isRegExp", call: func(n *node) table.Value {
		_, _, ok := asRegexp(n.arg(0))
		return table.Bool(ok)
	}},
	{name: "isTuple", least: 1, call: func(n *node) table.Value { return table.Bool(n.args[0].op == OpDatum) }},
	{name: "isNaN", call: func(n *node) table.Value { return table.Bool(n.arg(0).IsNumber() && math.IsNaN(n.arg(0).Float())) }},
	{name: "isFinite", call: func(n *node) table.Value { return table.Bool(isFinite(n.arg(0).Float())) }},
	{name: "toNumber", call: convert},
	{name: "toString", call: convert},
	{name: "toBoolean", call: convert},
	{name: "toDate", traits: traitZone | traitText, call: convert},
	{name: asTextFunction, least: 1, call: func(n *node) table.Value {
		if v := n.arg(0); v.IsNumber() || v.IsBlank() || v.Kind() == table.KindBool {
			return table.String(v.String())
		}
		return n.arg(0)
	}},
}

// asTextFunction is not part of Vega's language.
const asTextFunction = "asText"

// AsText returns x ready to be compared with a string: numbers and booleans become their text.
// Null stays null, and a time stays a time, which compares with ISO text.
func AsText(x *Expr) *Expr { return Call(asTextFunction, x) }

// keptByAsText reports whether AsText leaves a column of that kind as it is.
func keptByAsText(k table.Kind) bool { return k == table.KindString || k.IsTime() }

// convert is the functions whose names start with "to". They give null for null and "".
func convert(n *node) table.Value {
	v := n.arg(0)
	if v.IsNull() || v.Kind() == table.KindString && v.Str() == "" {
		return table.Null()
	}
	switch n.name {
	case "toString":
		return table.String(n.text(0))
	case "toBoolean":
		return table.Bool(Truthy(v) && v.Str() != "false" && v.Str() != "0")
	case "toDate":
		switch {
		case v.Kind().IsTime():
			return v
		case v.Kind() == table.KindBool:
			return table.Float(math.NaN())
		}
		return table.Float(n.millis(0)) // Vega gives a number here, not a Date
	}
	if v.Kind() == table.KindInt {
		return v.Spelled("")
	}
	return table.Float(n.number(0))
}
