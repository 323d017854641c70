package diag

// The codes of a query engine.
const (
	// QueryFailed reports a query that the engine refused or could not finish, in the engine's words.
	QueryFailed Code = "PRISM_SOURCE_QUERY_FAILED"
	// Unpinned warns that the queries of one render may see different versions of a table.
	Unpinned Code = "PRISM_SOURCE_UNPINNED"
)
