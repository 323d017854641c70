package diag

// Codes of runs that draw a chart for each row of a table.
const (
	// UnusedColumn is a column of the rows that sets nothing.
	UnusedColumn Code = "PRISM_EACH_UNUSED_COLUMN"
	// UnsetParam is a parameter that keeps its default in every row, where a column seems meant to set it.
	UnsetParam Code = "PRISM_EACH_UNSET_PARAM"
	// BadFileName is a pattern for the files' names that does not suit the rows.
	BadFileName Code = "PRISM_EACH_FILE_NAME"
	// ScansRepeated says why a source was read for each row, and not once.
	ScansRepeated Code = "PRISM_EACH_SCANS_REPEATED"
)
