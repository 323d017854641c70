package diag

// Codes for the steps between the data and the marks.
const (
	// InexactField: a field was found only by ignoring case, outer spaces or Unicode form.
	InexactField Code = "PRISM_RESOLVE_INEXACT_FIELD"
	// Unparsed: some values of a field are not the numbers or dates that the spec says they are.
	Unparsed Code = "PRISM_RESOLVE_UNPARSED"
	// YearsAsMillis: a temporal field holds numbers that look like years, days or another unit, and they are read as milliseconds.
	YearsAsMillis Code = "PRISM_RESOLVE_YEAR_NUMBERS"
	// BadTransform: a setting of a transform cannot be used.
	BadTransform Code = "PRISM_PLAN_BAD_TRANSFORM"
	// JoinConflict: both sides of a join have a column of the same name.
	JoinConflict Code = "PRISM_PLAN_JOIN_CONFLICT"
	// Cycle: a table, scale or parameter depends on itself.
	Cycle Code = "PRISM_PLAN_CYCLE"
	// NoRows: no row is left to draw.
	NoRows Code = "PRISM_PLAN_NO_ROWS"
)
