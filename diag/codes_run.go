package diag

// Codes of what surrounds a render: its options, its data sets and its spec's file.
const (
	// BadOption: an option or a flag has a value that cannot be used.
	BadOption Code = "PRISM_RENDER_BAD_OPTION"
	// UnknownDataset: neither the spec nor the caller has a data set of that name.
	UnknownDataset Code = "PRISM_SOURCE_UNKNOWN_DATASET"
	// SpecUnreadable: the spec's own file cannot be read.
	SpecUnreadable Code = "PRISM_SPEC_UNREADABLE"
)
