package diag

// Codes of parameters.
const (
	// UnknownParam: the spec, or its caller, names a parameter that is not declared.
	UnknownParam Code = "PRISM_COMPILE_UNKNOWN_PARAM"
	// BadParam: a parameter is declared twice, depends on itself, or is given or put to a use that does not suit it.
	BadParam Code = "PRISM_COMPILE_BAD_PARAM"
)
