package diag

// Codes of the statistical transforms.
const (
	// NotFitted: a density or a trend has no curve for some group, or leaves out its extent.
	NotFitted Code = "PRISM_PLAN_NOT_FITTED"
)
