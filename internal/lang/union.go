package lang

import "github.com/prism/prism/diag"

// Text is one line of text, or several.
type Text []string

// NumberOrBool is a switch that may carry a distance, such as labelFlush.
type NumberOrBool struct {
	Kind   Kind    // KindBool or KindNumber
	Bool   bool    `spec:"-,bare"`
	Number float64 `spec:"-,bare"`
}

// NameOrBool is a switch that may name a method, such as stack or labelOverlap.
type NameOrBool struct {
	Kind Kind   // KindBool or KindString
	Bool bool   `spec:"-,bare"`
	Name string `spec:"-,bare"`
}

// NumberOrName is a number or a keyword, such as a mark's x of 10 or "width".
type NumberOrName struct {
	Kind   Kind    // KindNumber or KindString
	Number float64 `spec:"-,bare"`
	Name   string  `spec:"-,bare"`
}

// Paint is a CSS colour, or a gradient if Gradient is not nil.
type Paint struct {
	Color    string    `spec:"-,bare"`
	Gradient *Gradient `spec:",whole"`
}

// Gradient is a linear or radial gradient, in fractions of a mark's bounds.
type Gradient struct {
	Type                   string `spec:"gradient,required" enum:"gradient"`
	ID                     string
	X1, Y1, X2, Y2, R1, R2 *Prop[float64]
	Stops                  []GradientStop `spec:",required"`
}

// GradientStop is one colour of a gradient.
type GradientStop struct {
	Offset float64 `spec:",required"`
	Color  string  `spec:",required"`
}

// BandSize is a size in pixels (KindNumber) or a fraction of the band (KindObject).
type BandSize struct {
	Kind   Kind
	Pixels float64 `spec:"-,bare"`
	Band   float64 `spec:",required"`
}

// Size is a view's width or height: pixels (KindNumber), "container" (KindString) or a step (KindObject).
type Size struct {
	Kind    Kind
	Pixels  float64 `spec:"-,bare"`
	Keyword string  `spec:"-,bare" enum:"container"`
	Step    float64 `spec:",required"`
	For     string  `enum:"stepFor"`
}

// TickCount is a number of ticks (KindNumber), or a time interval with a step (KindString, KindObject).
// As a scale's nice it may be a switch too (KindBool).
type TickCount struct {
	Kind     Kind
	Bool     bool    `spec:"-,bare"`
	Count    float64 `spec:"-,bare"`
	Interval string  `spec:",bare,required" enum:"interval"`
	Step     float64 // 0 when not written
}

// Tooltip is a mark's tooltip: a switch (KindBool), fixed text (KindString, KindNumber) or what to list (KindObject).
type Tooltip struct {
	Kind    Kind
	Bool    bool    `spec:"-,bare"`
	Number  float64 `spec:"-,bare"`
	Text    string  `spec:"-,bare"`
	Content string  `spec:",required" enum:"content"`
}

// Padding is the space around a chart. A single number is copied to the four sides.
type Padding struct {
	Kind                     Kind
	All                      float64 `spec:"-,bare"`
	Top, Right, Bottom, Left float64
}

// RowCol is a layout setting for both directions (All), or for each.
type RowCol[T any] struct {
	All         *Prop[T] `spec:"-,bare"`
	Row, Column *Prop[T]
}

// ForRow returns the setting for rows. It may be called on nil.
func (r *RowCol[T]) ForRow() *Prop[T] {
	if r == nil {
		return nil
	}
	return First(r.Row, r.All)
}

// ForColumn returns the setting for columns. It may be called on nil.
func (r *RowCol[T]) ForColumn() *Prop[T] {
	if r == nil {
		return nil
	}
	return First(r.Column, r.All)
}

// Field names a field of the data, with the escapes and paths that its author wrote.
type Field struct {
	At   diag.Pointer
	Name string `spec:"-,bare"`
	// Repeat stands for the name in a repeated view, until the repeat is expanded.
	Repeat string `spec:",required" enum:"repeat"`
}

// String returns the field's name, which is empty for a nil field.
func (f *Field) String() string {
	if f == nil {
		return ""
	}
	return f.Name
}

// DateTime is a date given by its parts. Names of months and days have been turned into numbers.
type DateTime struct {
	Year, Quarter *Prop[float64]
	// Month has a Number from 1 to 12, and Day one from 1 (Monday) to 7; 0 is Sunday too.
	Month, Day                                  *Prop[NumberOrName]
	Date, Hours, Minutes, Seconds, Milliseconds *Prop[float64]
	UTC                                         bool
}
