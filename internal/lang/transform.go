package lang

import "github.com/prism/prism/diag"

// Transform is one step of a view's transform list. Exactly one field besides At is set.
type Transform struct {
	At            diag.Pointer
	Filter        *FilterTransform        `spec:",whole"`
	Calculate     *CalculateTransform     `spec:",whole"`
	Aggregate     *AggregateTransform     `spec:",whole"`
	Bin           *BinTransform           `spec:",whole"`
	TimeUnit      *TimeUnitTransform      `spec:",whole"`
	Window        *WindowTransform        `spec:",whole"`
	JoinAggregate *JoinAggregateTransform `spec:"joinaggregate,whole"`
	Lookup        *LookupTransform        `spec:",whole"`
	Join          *JoinTransform          `spec:",whole"`
	Stack         *StackTransform         `spec:",whole"`
	Fold          *FoldTransform          `spec:",whole"`
	Pivot         *PivotTransform         `spec:",whole"`
	Impute        *ImputeTransform        `spec:",whole"`
	Extent        *ExtentTransform        `spec:",whole"`
	// Listed is one of [Vocabulary.Transforms]. Those are looked for first, so they may have properties such as "extent".
	Listed Listed
}

// FilterTransform keeps the rows that pass a test.
type FilterTransform struct {
	Test *Predicate `spec:"filter,required"`
}

// CalculateTransform adds a field computed by an expression.
type CalculateTransform struct {
	Expr string `spec:"calculate,required"`
	As   string `spec:",required"`
}

// AggregateTransform reduces each group to one row.
type AggregateTransform struct {
	Ops     []*FieldOp `spec:"aggregate,required"`
	GroupBy []*Field   `spec:"groupby"`
}

// JoinAggregateTransform adds its group's aggregates to each row.
type JoinAggregateTransform struct {
	Ops     []*FieldOp `spec:"joinaggregate,required"`
	GroupBy []*Field   `spec:"groupby"`
}

// FieldOp is one aggregate of a transform. As may be empty, and Field is nil for a count.
type FieldOp struct {
	At    diag.Pointer
	Op    *Aggregate `spec:",required"`
	Field *Field
	As    string
}

// BinTransform adds the start and end of each value's bin.
type BinTransform struct {
	Bin   *Bin     `spec:",required"`
	Field *Field   `spec:",required"`
	As    []string `spec:",required" len:"1 2"`
}

// TimeUnitTransform adds a truncated date.
type TimeUnitTransform struct {
	TimeUnit *TimeUnit `spec:",required"`
	Field    *Field    `spec:",required"`
	As       string    `spec:",required"`
}

// WindowTransform adds values computed over each row's neighbours.
type WindowTransform struct {
	Ops         []*WindowOp      `spec:"window,required"`
	Frame       []*Prop[float64] `len:"2 2"` // null is unbounded
	IgnorePeers bool
	GroupBy     []*Field `spec:"groupby"`
	Sort        []*SortField
}

// WindowOp is one window or aggregate operation. As may be empty.
type WindowOp struct {
	At    diag.Pointer
	Op    string `spec:",required" enum:"window"`
	Field *Field
	Param *Prop[float64]
	As    string
}

// SortField is one key of a sort.
type SortField struct {
	Field *Field `spec:",required"`
	Order string `enum:"order"`
}

// LookupTransform adds fields from the last matching row of other data, or of a selection.
type LookupTransform struct {
	Field   *Field      `spec:"lookup,required"`
	From    *LookupFrom `spec:",required"`
	As      []string
	Default *Value
}

// LookupFrom is the other side of a lookup: Data, or the selection Param.
type LookupFrom struct {
	At        diag.Pointer
	Data      *Data
	Param     string
	Selection string `spec:",legacy"`
	Key       *Field `spec:",required"`
	Fields    []*Field
}

// JoinTransform joins other data, keeping every match. Null keys match nothing.
type JoinTransform struct {
	Type string    `spec:"join,required" enum:"joinType"`
	From *JoinFrom `spec:",required"`
	// On pairs each field of this side (the key) with one of the other (the value).
	On Dict[*Field] `spec:",required"`
	As *Renames
}

// JoinFrom is the other side of a join. Fields is nil for all of them.
type JoinFrom struct {
	At        diag.Pointer
	Data      *Data `spec:",required"`
	Transform []*Transform
	Fields    []*Field
}

// Renames gives new names to the joined fields: in the order of from.fields, or by their old names.
type Renames struct {
	At     diag.Pointer
	List   []string     `spec:"-,bare"`
	ByName Dict[string] `spec:"-,bare"`
}

// StackTransform adds the start and end of each row's place in a stack.
type StackTransform struct {
	Field   *Field   `spec:"stack,required"`
	GroupBy []*Field `spec:"groupby"`
	Offset  string   `enum:"stack"`
	Sort    []*SortField
	As      []string `spec:",required" len:"1 2"`
}

// FoldTransform turns fields into rows of key and value.
type FoldTransform struct {
	Fields []*Field `spec:"fold,required"`
	As     []string `len:"1 2"`
}

// PivotTransform turns the values of a field into fields.
type PivotTransform struct {
	Field   *Field   `spec:"pivot,required"`
	Value   *Field   `spec:",required"`
	GroupBy []*Field `spec:"groupby"`
	Limit   *Prop[float64]
	Op      string `enum:"aggregate"`
}

// ImputeTransform adds the rows that a group lacks.
type ImputeTransform struct {
	Field   *Field   `spec:"impute,required"`
	Key     *Field   `spec:",required"`
	GroupBy []*Field `spec:"groupby"`
	Impute
}

// ExtentTransform stores a field's least and greatest value in a parameter.
type ExtentTransform struct {
	Field *Field `spec:"extent,required"`
	Param string `spec:",required"`
}
