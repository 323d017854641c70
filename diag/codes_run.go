package diag

// Codes of what surrounds a render: its options, its data sets and its spec's file.
const (
	// BadOption: an option or a flag has a value that cannot be used.
	BadOption Code = "PRISM_RENDER_BAD_OPTION"
	// UnknownDataset: the spec reads a data set that nobody has, or the caller supplies one that it does not read.
	UnknownDataset Code = "PRISM_SOURCE_UNKNOWN_DATASET"
	// SpecUnreadable: the spec's own file cannot be read.
	SpecUnreadable Code = "PRISM_SPEC_UNREADABLE"
)
