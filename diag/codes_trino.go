package diag

// The codes of a query engine.
const (
	// QueryFailed reports a query that the engine refused or could not finish, in the engine's words.
	QueryFailed Code = "PRISM_SOURCE_QUERY_FAILED"
)
