package diag

// Codes of golden tests.
const (
	// GoldenChanged: a chart no longer looks like its golden file.
	GoldenChanged Code = "PRISM_TEST_CHANGED"
	// GoldenMissing: a chart has no golden file.
	GoldenMissing Code = "PRISM_TEST_MISSING"
	// GoldenOrphaned: a golden file or a file of cases belongs to no spec.
	GoldenOrphaned Code = "PRISM_TEST_ORPHANED"
	// GoldenUnusable: a golden file cannot be read, or its name is taken by another chart's or by some other picture.
	GoldenUnusable Code = "PRISM_TEST_UNUSABLE"
	// NothingToTest: the folder cannot be read, or has no spec.
	NothingToTest Code = "PRISM_TEST_NO_SPECS"
)
