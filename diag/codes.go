package diag

// Codes that any stage may report. Each stage's own are in the file named after it.
const (
	// LimitExceeded: the chart needs more than one of the limits allows.
	LimitExceeded Code = "PRISM_LIMIT_EXCEEDED"
	// TooManyRows: a table held in memory would have more rows than the row limit.
	TooManyRows Code = "PRISM_RESOLVE_007"
	// UnknownField: the spec names a field that is not in the data.
	UnknownField Code = "PRISM_RESOLVE_UNKNOWN_FIELD"
	// Unsupported: the spec uses a feature that Prism does not draw.
	Unsupported Code = "PRISM_COMPILE_UNSUPPORTED"
	// Cancelled: the caller's context ended before the chart was drawn.
	Cancelled Code = "PRISM_RENDER_CANCELLED"
	// Internal: Prism itself is at fault.
	Internal Code = "PRISM_INTERNAL_ERROR"
)
