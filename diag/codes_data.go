package diag

// Codes for tables and the files that they are read from.
const (
	// InvalidTable: a caller's columns do not make a table.
	InvalidTable Code = "PRISM_RESOLVE_INVALID_TABLE"
	// InlineTypeMismatch: an inline value is not of the type that data.fields declares.
	InlineTypeMismatch Code = "PRISM_RESOLVE_INLINE_TYPE_MISMATCH"
	// DataNotFound: no file or table has the name that the spec gives.
	DataNotFound Code = "PRISM_SOURCE_NOT_FOUND"
	// DataDenied: the caller may not read the data, or has not allowed its kind of location.
	DataDenied Code = "PRISM_SOURCE_DENIED"
	// DataUnreadable: the data exists but could not be fetched.
	DataUnreadable Code = "PRISM_SOURCE_UNREADABLE"
	// DataChanged: a file changed while it was being read.
	DataChanged Code = "PRISM_SOURCE_CHANGED"
	// DataMalformed: the data is not valid in its format.
	DataMalformed Code = "PRISM_SOURCE_MALFORMED"
	// DataFormat: the format is unknown, or a setting or feature of it cannot be used.
	DataFormat Code = "PRISM_SOURCE_FORMAT"
	// DataIrregular: the data was read, but some of it had to be renamed, padded or left out.
	DataIrregular Code = "PRISM_SOURCE_IRREGULAR"
)
