package diag

// Codes of the stage that places views on a page.
const (
	// NotFaceted: a chart was to be split into its panels, and has none.
	NotFaceted Code = "PRISM_LAYOUT_NOT_FACETED"
	// PageTooSmall: the outer size that was asked for leaves no room for the plots.
	PageTooSmall Code = "PRISM_LAYOUT_TOO_SMALL"
)
