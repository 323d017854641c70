package diag

// Codes of axes and legends.
const (
	// BadGuideFormat: the format of an axis or a legend cannot write its labels.
	BadGuideFormat Code = "PRISM_GUIDE_BAD_FORMAT"
)
