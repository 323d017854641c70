package diag

// Codes of charts that are made from flags, with no spec.
const (
	// BadPlot: the fields, the mark and the sort do not make a chart together.
	BadPlot Code = "PRISM_PLOT_BAD_FLAG"
	// TooManyValues: a category has more values than a chart can show apart, so some are grouped or left out.
	TooManyValues Code = "PRISM_PLOT_TOO_MANY_VALUES"
	// RowsLeftOut: some rows have no value for a field that places or paints the marks.
	RowsLeftOut Code = "PRISM_PLOT_ROWS_LEFT_OUT"
	// DataNotSaved: a saved spec does not say where its rows are, because their address may hold a secret.
	DataNotSaved Code = "PRISM_PLOT_DATA_NOT_SAVED"
)
