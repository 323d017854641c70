// Package lang holds the chart language as types: Vega-Lite 5 and 6, and Prism's additions.
// Package spec fills them in, and compile reads them.
//
// # Reading the types
//
// The structs are flat: one [View] for every kind of view, one [ChannelDef] for
// every channel, and the same struct for a thing and for its config. A field has
// the name of its property, and the meaning that Vega-Lite's documentation gives it.
//
// What was not written is nil or empty. An optional leaf is a *[Prop], whose methods
// work on nil. A struct that may be switched off, as in "axis": null, has a field
// Null. A struct that may be written in several forms has a field Kind, which says
// which one was used. Values are shared and must not be changed: copy, or use [Merge].
//
// # Struct tags
//
// Decoding, marshalling and the JSON Schema all follow the same tags:
//
//	spec:"name"      the property's name, if it is not the field's with a small first letter
//	spec:"-"         no property of its own
//	spec:",bare"     takes the value itself, when that is not an object: "bar" for {"type": "bar"}
//	spec:",whole"    takes the whole object, when that has this property
//	spec:"-,named"   [MarkDefs] for the properties that its keys name, which stand beside the struct's own
//	spec:",required" must be written
//	spec:",cond"     may be conditional
//	spec:",legacy"   an older spelling, which decoding moves to the current one
//	enum:"set"       names the keywords that are allowed
//	kinds:"a b"      lists the kinds of JSON value that a [Value] may have; a "datum" is a scalar or a date
//	kinds:"repeat"   lets a [Field] be {"repeat": …}
//	keys:"set"       names the keys that a [Dict] may have
//	len:"2 3"        gives the least and greatest length of a list
package lang
