package diag

// Codes of reading a spec.
const (
	// Syntax: the text is not JSON or YAML.
	Syntax Code = "PRISM_SPEC_SYNTAX"
	// RepeatedKey: an object has the same property twice.
	RepeatedKey Code = "PRISM_SPEC_REPEATED_KEY"
	// UnknownProperty: the language has no property of that name there.
	UnknownProperty Code = "PRISM_SPEC_UNKNOWN_PROPERTY"
	// MisplacedProperty: the property exists, but has no effect where it is written.
	MisplacedProperty Code = "PRISM_SPEC_MISPLACED_PROPERTY"
	// MissingProperty: a required property is not written.
	MissingProperty Code = "PRISM_SPEC_MISSING_PROPERTY"
	// WrongType: a value is of a kind that its property does not take.
	WrongType Code = "PRISM_SPEC_WRONG_TYPE"
	// BadValue: a value is of the right kind, but not one of those allowed.
	BadValue Code = "PRISM_SPEC_BAD_VALUE"
	// PlainVega: the spec is in Vega, not Vega-Lite.
	PlainVega Code = "PRISM_SPEC_PLAIN_VEGA"
	// SchemaViolation: the spec does not follow Prism's JSON Schema.
	SchemaViolation Code = "PRISM_SPEC_SCHEMA"
)
