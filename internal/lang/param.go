package lang

import "github.com/prism/prism/diag"

// Param is a variable, or a selection if Select is set.
type Param struct {
	At   diag.Pointer
	Name string `spec:",required"`
	// Value is the initial value. A selection's dates are objects in it: see [Value.DateTime].
	Value  *Value
	Expr   string
	React  *Prop[bool]
	Select *Selection
	// Bind is an input element, "legend" or "scales".
	Bind *Value `kinds:"string object"`
	// Views names the views that a top-level selection belongs to. Each is a name, or a path of names.
	Views [][]string
}

// Selection says what a selection parameter selects. It is also a selection's config.
type Selection struct {
	At        diag.Pointer
	Type      string    `spec:",bare" enum:"selection"` // "point" or "interval"
	Encodings []Channel `enum:"channel"`
	Fields    []*Field
	Resolve   string `enum:"selectionResolve"`
	Nearest   *Prop[bool]
	Mark      *MarkDef // the brush

	// Events, which a still picture never gets.
	On, Clear, Toggle, Translate, Zoom *Value

	Init, Bind *Value `spec:",legacy"`
	Empty      string `spec:",legacy" enum:"empty"`
}

// SelectionConfig is config.selection.
type SelectionConfig struct {
	Point, Interval *Selection
	Single, Multi   *Selection `spec:",legacy"`
}

// Predicate is a test of a row. It is exactly one of: an expression; And, Or or Not;
// a parameter; or a Field with one comparison. Operands that are objects are dates: see [Value.DateTime].
type Predicate struct {
	At   diag.Pointer
	Expr string `spec:"-,bare"`

	And, Or []*Predicate // not nil if written, even when empty
	Not     *Predicate

	Param     string
	Empty     *Prop[bool] // whether an empty selection holds every row; true if absent
	Selection *Value      `spec:",legacy" kinds:"string object"`

	Field                   *Field
	TimeUnit                *TimeUnit
	Equal, LT, LTE, GT, GTE *Prop[Value]          `kinds:"datum"`
	Range                   *Prop[[]*Prop[Value]] `len:"2 2" kinds:"datum"` // a null end is open
	OneOf                   *Prop[[]Value]        `kinds:"datum"`
	In                      *Prop[[]Value]        `spec:",legacy"`
	Valid                   *Prop[bool]
}
