package diag

// Codes of the stage that settles what a spec means.
const (
	// NothingToDraw: the spec has no mark and no views.
	NothingToDraw Code = "PRISM_COMPILE_NO_MARK"
	// UnusedChannel: the mark has no use for a channel.
	UnusedChannel Code = "PRISM_COMPILE_UNUSED_CHANNEL"
	// UnsuitedScale: a scale's type or a view's step does not suit the channel, and is not used.
	UnsuitedScale Code = "PRISM_COMPILE_UNSUITED_SCALE"
	// NotPositive: rows with zero or less are left off a log scale.
	NotPositive Code = "PRISM_SCALE_NOT_POSITIVE"
	// OutsideDomain: a row has a value that its band or point scale does not list.
	OutsideDomain Code = "PRISM_SCALE_OUTSIDE_DOMAIN"
	// FacetField: a facet's field is both its row and its column, or is lost on the way to its panels.
	FacetField Code = "PRISM_COMPILE_FACET_FIELD"
	// SortDropped: a sort cannot be applied to a scale.
	SortDropped Code = "PRISM_COMPILE_SORT_DROPPED"
)
