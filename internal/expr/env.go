package expr

import (
	"maps"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Env is all that an expression can see besides its row. A nil or zero Env is UTC and en-US,
// with no names. Evaluators on several goroutines may share one if its Scope and Warn allow that.
type Env struct {
	Zone   *calendar.Zone
	Locale *format.Locale
	Now    float64 // milliseconds since 1970
	Seed   uint64
	Limits limits.Limits
	Scope  Scope
	// Warn, unless nil, receives each warning once an evaluator.
	Warn func(diag.Diagnostic)
	// Done, unless nil, stops evaluation when it is closed.
	Done <-chan struct{}
}

// Scope answers the names in an expression, and is asked only for those that evaluation reaches.
// An unknown name is not an error: the answer is false or nil. Embed [Values] to answer only some kinds.
//
// A Scope that also has the method Names() []string gets the nearest name suggested for an unknown value.
type Scope interface {
	Value(name string) (table.Value, bool, error)
	Scale(name string) (Scale, error)
	Data(name string) (*table.Table, error)
	// Projection is asked for "" when an expression measures on the sphere itself.
	Projection(name string) (Projection, error)
}

// Scale is a scale as expressions see it.
type Scale interface {
	Apply(v table.Value) table.Value
	// Invert takes a position, or a list of two.
	Invert(v table.Value) table.Value
	Domain() []table.Value
	Range() []table.Value
	Bandwidth() float64
}

// Projection is a map projection as expressions see it. Shapes are GeoJSON objects.
type Projection interface {
	Project(longitude, latitude float64) (x, y float64, ok bool)
	Invert(x, y float64) (longitude, latitude float64, ok bool)
	Area(shape table.Value) float64
	Bounds(shape table.Value) (x0, y0, x1, y1 float64)
	Centroid(shape table.Value) (x, y float64)
	Scale() float64
	Translate() (x, y float64)
}

// Values is a Scope of named values alone. It may be nil.
type Values map[string]table.Value

// Value returns the named value.
func (s Values) Value(name string) (table.Value, bool, error) {
	v, ok := s[name]
	return v, ok, nil
}

// Names lists the values.
func (s Values) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Scale finds none.
func (Values) Scale(string) (Scale, error) { return nil, nil }

// Data finds none.
func (Values) Data(string) (*table.Table, error) { return nil, nil }

// Projection finds none.
func (Values) Projection(string) (Projection, error) { return nil, nil }

// UnknownName returns the error for a named value that is not among those known.
func UnknownName(name string, at diag.Pointer, known []string) diag.Diagnostic {
	d := diag.Errorf(diag.ExprUnknownName, at, "the expression reads %q, which is not a parameter", name)
	if near, ok := diag.Nearest(name, append(slices.Clip(known), "datum")); ok {
		return d.WithHint("did you mean %q?", near)
	}
	return d.WithHint("a field is written datum.%s, and text '%[1]s'", name)
}
