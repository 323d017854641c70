package diag

// Codes for expressions.
const (
	// ExprSyntax: the text is not an expression.
	ExprSyntax Code = "PRISM_EXPR_SYNTAX"
	// ExprUnknownFunction: an expression calls a function that the language lacks.
	ExprUnknownFunction Code = "PRISM_EXPR_UNKNOWN_FUNCTION"
	// ExprUnknownName: an expression names a parameter, scale, projection or data set that the chart lacks.
	ExprUnknownName Code = "PRISM_EXPR_UNKNOWN_NAME"
	// ExprArgument: a function has too few arguments, or a format or pattern that is not valid.
	ExprArgument Code = "PRISM_EXPR_ARGUMENT"
	// ExprType: an operation met a value that it has no meaning for, and gave null.
	ExprType Code = "PRISM_EXPR_TYPE"
	// ExprLogged: an expression called warn.
	ExprLogged Code = "PRISM_EXPR_LOGGED"
)
