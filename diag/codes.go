package diag

// Reading a spec.
const (
	// SpecUnreadable: the spec's own file cannot be read.
	SpecUnreadable Code = "PRISM_SPEC_UNREADABLE"
	// SpecSyntax: the text is not JSON or YAML.
	SpecSyntax Code = "PRISM_SPEC_SYNTAX"
	// SpecRepeatedKey: an object has the same property twice.
	SpecRepeatedKey Code = "PRISM_SPEC_REPEATED_KEY"
	// SpecUnknownProperty: the language has no property of that name there.
	SpecUnknownProperty Code = "PRISM_SPEC_UNKNOWN_PROPERTY"
	// SpecMisplacedProperty: the property exists, but has no effect where it is written.
	SpecMisplacedProperty Code = "PRISM_SPEC_MISPLACED_PROPERTY"
	// SpecMissingProperty: a required property is not written.
	SpecMissingProperty Code = "PRISM_SPEC_MISSING_PROPERTY"
	// SpecWrongType: a value is of a kind that its property does not take.
	SpecWrongType Code = "PRISM_SPEC_WRONG_TYPE"
	// SpecBadValue: a value is of the right kind, but not one of those allowed.
	SpecBadValue Code = "PRISM_SPEC_BAD_VALUE"
	// SpecPlainVega: the spec is in Vega, not Vega-Lite.
	SpecPlainVega Code = "PRISM_SPEC_PLAIN_VEGA"
	// SpecSchema: the spec does not follow Prism's JSON Schema.
	SpecSchema Code = "PRISM_SPEC_SCHEMA"
)

// Settling what a spec means.
const (
	// CompileUnsupported: the spec uses a feature that Prism does not draw.
	CompileUnsupported Code = "PRISM_COMPILE_UNSUPPORTED"
	// CompileNoMark: the spec has no mark and no views.
	CompileNoMark Code = "PRISM_COMPILE_NO_MARK"
	// CompileUnusedChannel: the mark has no use for a channel.
	CompileUnusedChannel Code = "PRISM_COMPILE_UNUSED_CHANNEL"
	// CompileUnsuitedScale: a scale's type or a view's step does not suit the channel, and is not used.
	CompileUnsuitedScale Code = "PRISM_COMPILE_UNSUITED_SCALE"
	// CompileFacetField: a facet's field is both its row and its column, or is lost on the way to its panels.
	CompileFacetField Code = "PRISM_COMPILE_FACET_FIELD"
	// CompileSortDropped: a sort cannot be applied to a scale.
	CompileSortDropped Code = "PRISM_COMPILE_SORT_DROPPED"
	// CompileUnknownParam: the spec, or its caller, names a parameter that is not declared.
	CompileUnknownParam Code = "PRISM_COMPILE_UNKNOWN_PARAM"
	// CompileBadParam: a parameter is declared twice, depends on itself, or is given or put to a use that does not suit it.
	CompileBadParam Code = "PRISM_COMPILE_BAD_PARAM"
)

// Expressions.
const (
	// ExprSyntax: the text is not an expression.
	ExprSyntax Code = "PRISM_EXPR_SYNTAX"
	// ExprUnknownFunction: an expression calls a function that the language lacks.
	ExprUnknownFunction Code = "PRISM_EXPR_UNKNOWN_FUNCTION"
	// ExprUnknownName: an expression names a parameter, scale, projection or data set that the chart lacks.
	ExprUnknownName Code = "PRISM_EXPR_UNKNOWN_NAME"
	// ExprArgument: a function has too few arguments, or a format or pattern that is not valid.
	ExprArgument Code = "PRISM_EXPR_ARGUMENT"
	// ExprType: an operation met a value that it has no meaning for, and gave null.
	ExprType Code = "PRISM_EXPR_TYPE"
	// ExprLogged: an expression called warn.
	ExprLogged Code = "PRISM_EXPR_LOGGED"
)

// Reading files and tables.
const (
	// SourceNotFound: no file or table has the name that the spec gives.
	SourceNotFound Code = "PRISM_SOURCE_NOT_FOUND"
	// SourceDenied: the caller may not read the data, or has not allowed its kind of location.
	SourceDenied Code = "PRISM_SOURCE_DENIED"
	// SourceUnreadable: the data exists but could not be fetched.
	SourceUnreadable Code = "PRISM_SOURCE_UNREADABLE"
	// SourceChanged: a file changed while it was being read.
	SourceChanged Code = "PRISM_SOURCE_CHANGED"
	// SourceMalformed: the data is not valid in its format.
	SourceMalformed Code = "PRISM_SOURCE_MALFORMED"
	// SourceFormat: the format is unknown, or a setting or feature of it cannot be used.
	SourceFormat Code = "PRISM_SOURCE_FORMAT"
	// SourceIrregular: the data was read, but some of it had to be renamed, padded or left out.
	SourceIrregular Code = "PRISM_SOURCE_IRREGULAR"
	// SourceUnknownDataset: the spec reads a data set that nobody has, or the caller supplies one that it does not read.
	SourceUnknownDataset Code = "PRISM_SOURCE_UNKNOWN_DATASET"
	// SourceQueryFailed: a query engine refused a query or could not finish it.
	SourceQueryFailed Code = "PRISM_SOURCE_QUERY_FAILED"
	// SourceUnpinned: the queries of one render may see different versions of a table.
	SourceUnpinned Code = "PRISM_SOURCE_UNPINNED"
)

// Binding fields and making tables.
const (
	// ResolveTooManyRows: a table held in memory would have more rows than the row limit.
	ResolveTooManyRows Code = "PRISM_RESOLVE_007"
	// ResolveUnknownField: the spec names a field that is not in the data.
	ResolveUnknownField Code = "PRISM_RESOLVE_UNKNOWN_FIELD"
	// ResolveInvalidTable: a caller's columns do not make a table.
	ResolveInvalidTable Code = "PRISM_RESOLVE_INVALID_TABLE"
	// ResolveInlineTypeMismatch: an inline value is not of the type that data.fields declares.
	ResolveInlineTypeMismatch Code = "PRISM_RESOLVE_INLINE_TYPE_MISMATCH"
	// ResolveInexactField: a field was found only by ignoring case, outer spaces or Unicode form.
	ResolveInexactField Code = "PRISM_RESOLVE_INEXACT_FIELD"
	// ResolveUnparsed: some values of a field are not the numbers or dates that the spec says they are.
	ResolveUnparsed Code = "PRISM_RESOLVE_UNPARSED"
	// ResolveYearNumbers: a temporal field holds numbers that look like years, days or another unit, and they are read as milliseconds.
	ResolveYearNumbers Code = "PRISM_RESOLVE_YEAR_NUMBERS"
)

// The steps between the data and the marks.
const (
	// PlanBadTransform: a setting of a transform cannot be used.
	PlanBadTransform Code = "PRISM_PLAN_BAD_TRANSFORM"
	// PlanJoinConflict: both sides of a join have a column of the same name.
	PlanJoinConflict Code = "PRISM_PLAN_JOIN_CONFLICT"
	// PlanJoinKeys: some keys of a join match nothing, and would but for their zeros or spaces.
	PlanJoinKeys Code = "PRISM_PLAN_JOIN_KEYS"
	// PlanCycle: a table, scale or parameter depends on itself.
	PlanCycle Code = "PRISM_PLAN_CYCLE"
	// PlanNoRows: no row is left to draw.
	PlanNoRows Code = "PRISM_PLAN_NO_ROWS"
	// PlanNotFitted: a density or a trend has no curve for some group, or leaves out its extent.
	PlanNotFitted Code = "PRISM_PLAN_NOT_FITTED"
)

// Scales, bins and map projections.
const (
	// ScaleNotPositive: rows with zero or less are left off a log scale.
	ScaleNotPositive Code = "PRISM_SCALE_NOT_POSITIVE"
	// ScaleOutsideDomain: a row has a value that its band or point scale does not list.
	ScaleOutsideDomain Code = "PRISM_SCALE_OUTSIDE_DOMAIN"
	// ScaleBadBins: the properties of a bin give no usable width.
	ScaleBadBins Code = "PRISM_SCALE_BAD_BINS"
	// ScaleInvalid: a scale's type, domain and range do not fit together.
	ScaleInvalid Code = "PRISM_SCALE_INVALID"
	// ScaleUnknownScheme: no colour scheme has the given name.
	ScaleUnknownScheme Code = "PRISM_SCALE_UNKNOWN_SCHEME"
	// ScaleBadProjection: a projection's type or one of its properties is not usable.
	ScaleBadProjection Code = "PRISM_SCALE_BAD_PROJECTION"
	// ScaleOffMap: a row's longitude and latitude are missing, or outside the projection.
	ScaleOffMap Code = "PRISM_SCALE_OFF_MAP"
	// ScaleNoShapes: a geoshape mark has rows, but none is GeoJSON.
	ScaleNoShapes Code = "PRISM_SCALE_NO_SHAPES"
)

// Axes and legends.
const (
	// GuideBadFormat: the format of an axis or a legend cannot write its labels.
	GuideBadFormat Code = "PRISM_GUIDE_BAD_FORMAT"
)

// Placing views on a page.
const (
	// LayoutNotFaceted: a chart was to be split into its panels, and has none.
	LayoutNotFaceted Code = "PRISM_LAYOUT_NOT_FACETED"
	// LayoutTooSmall: the outer size that was asked for leaves no room for the plots.
	LayoutTooSmall Code = "PRISM_LAYOUT_TOO_SMALL"
)

// A render's options, and writing SVG, PNG and PDF.
const (
	// RenderCancelled: the caller's context ended before the chart was drawn.
	RenderCancelled Code = "PRISM_RENDER_CANCELLED"
	// RenderPage: the page's size, scale or resolution cannot be written.
	RenderPage Code = "PRISM_RENDER_PAGE"
	// RenderWrite: the output could not be written.
	RenderWrite Code = "PRISM_RENDER_WRITE"
	// RenderUnsafeLink: a link or an image's address has a scheme that is not allowed, and is left out.
	RenderUnsafeLink Code = "PRISM_RENDER_UNSAFE_LINK"
	// RenderSymbol: a symbol's shape is neither a known name nor SVG path data.
	RenderSymbol Code = "PRISM_RENDER_SYMBOL"
	// RenderColor: a colour is misspelt, or is not one that PNG and PDF can draw.
	RenderColor Code = "PRISM_RENDER_COLOR"
	// RenderImage: the picture of an image mark could not be loaded or decoded.
	RenderImage Code = "PRISM_RENDER_IMAGE"
	// RenderMissingFont: a font family was not supplied, so another stands in for it.
	RenderMissingFont Code = "PRISM_RENDER_MISSING_FONT"
	// RenderMissingGlyph: no font has a character of some text.
	RenderMissingGlyph Code = "PRISM_RENDER_MISSING_GLYPH"
	// RenderFontFile: a supplied font cannot be read.
	RenderFontFile Code = "PRISM_RENDER_FONT_FILE"
	// RenderBadOption: an option or a flag has a value that cannot be used.
	RenderBadOption Code = "PRISM_RENDER_BAD_OPTION"
)

// Drawing a chart for each row of a table.
const (
	// EachUnusedColumn: a column of the rows sets nothing.
	EachUnusedColumn Code = "PRISM_EACH_UNUSED_COLUMN"
	// EachUnsetParam: a parameter keeps its default in every row, though a column seems meant to set it.
	EachUnsetParam Code = "PRISM_EACH_UNSET_PARAM"
	// EachFileName: the pattern for the files' names does not suit the rows.
	EachFileName Code = "PRISM_EACH_FILE_NAME"
	// EachScansRepeated: a source was read for each row, and not once.
	EachScansRepeated Code = "PRISM_EACH_SCANS_REPEATED"
)

// Charts that are made from flags.
const (
	// PlotBadFlag: the fields, the mark and the sort do not make a chart together.
	PlotBadFlag Code = "PRISM_PLOT_BAD_FLAG"
	// PlotTooManyValues: a category has more values than a chart can show apart, so some are grouped or left out.
	PlotTooManyValues Code = "PRISM_PLOT_TOO_MANY_VALUES"
	// PlotRowsLeftOut: some rows have no value for a field that places or paints the marks.
	PlotRowsLeftOut Code = "PRISM_PLOT_ROWS_LEFT_OUT"
	// PlotDataNotSaved: a saved spec does not say where its rows are, because their address may hold a secret.
	PlotDataNotSaved Code = "PRISM_PLOT_DATA_NOT_SAVED"
)

// Golden tests.
const (
	// TestChanged: a chart no longer looks like its golden file.
	TestChanged Code = "PRISM_TEST_CHANGED"
	// TestMissing: a chart has no golden file.
	TestMissing Code = "PRISM_TEST_MISSING"
	// TestOrphaned: a golden file or a file of cases belongs to no spec.
	TestOrphaned Code = "PRISM_TEST_ORPHANED"
	// TestUnusable: a golden file cannot be read, or its name is taken by another chart's or by some other picture.
	TestUnusable Code = "PRISM_TEST_UNUSABLE"
	// TestNoSpecs: the folder cannot be read, or has no spec.
	TestNoSpecs Code = "PRISM_TEST_NO_SPECS"
)

// The catalog. A table that does not exist is [SourceNotFound].
const (
	// CatalogUnreachable: the key-value store or the bucket did not answer.
	CatalogUnreachable Code = "PRISM_CATALOG_UNREACHABLE"
	// CatalogBroken: something stored is damaged, missing, or of a later version.
	CatalogBroken Code = "PRISM_CATALOG_BROKEN"
	// CatalogName: a table, cluster, function or partition cannot have that name.
	CatalogName Code = "PRISM_CATALOG_NAME"
	// CatalogExists: there is already a table of that name.
	CatalogExists Code = "PRISM_CATALOG_EXISTS"
	// CatalogSchema: columns or values do not fit the table's.
	CatalogSchema Code = "PRISM_CATALOG_SCHEMA"
	// CatalogRounded: values were stored with less detail than they came with.
	CatalogRounded Code = "PRISM_CATALOG_ROUNDED"
	// CatalogRepeated: an append added exactly the rows of an earlier one.
	CatalogRepeated Code = "PRISM_CATALOG_REPEATED"
	// CatalogBusy: another process holds a lock or keeps winning the commit. Nothing was changed.
	CatalogBusy Code = "PRISM_CATALOG_BUSY"
	// CatalogUncertain: the store stopped answering during a commit, which may or may not have been made.
	CatalogUncertain Code = "PRISM_CATALOG_UNCERTAIN"
	// CatalogNotEmpty: a new catalog would lie on top of another, or of what one left.
	CatalogNotEmpty Code = "PRISM_CATALOG_NOT_EMPTY"
	// CatalogBackup: a backup cannot be written, found or trusted.
	CatalogBackup Code = "PRISM_CATALOG_BACKUP"
	// CatalogLocked: a function is locked by another owner.
	CatalogLocked Code = "PRISM_CATALOG_LOCKED"
)

// Alerts.
const (
	// AlertInvalid: an alert's name, interval, webhook, table or spec cannot be used.
	AlertInvalid Code = "PRISM_ALERT_INVALID"
	// AlertExists: there is already an alert of that name.
	AlertExists Code = "PRISM_ALERT_EXISTS"
	// AlertNotFound: there is no alert of that name.
	AlertNotFound Code = "PRISM_ALERT_NOT_FOUND"
	// AlertBusy: another process has the alert's tick, or the alert was disabled or dropped while this one had it.
	AlertBusy Code = "PRISM_ALERT_BUSY"
	// AlertIdentity: sign-in is on, and the alert has no creator to run as.
	AlertIdentity Code = "PRISM_ALERT_IDENTITY"
	// AlertUndelivered: an alert fired, and its webhook or its table did not take the rows.
	AlertUndelivered Code = "PRISM_ALERT_UNDELIVERED"
)

// The HTTP server.
const (
	// ServerBadRequest: a request's method, query or body cannot be used.
	ServerBadRequest Code = "PRISM_SERVER_BAD_REQUEST"
	// ServerNotFound: nothing is served at the request's path.
	ServerNotFound Code = "PRISM_SERVER_NOT_FOUND"
	// ServerSignIn: the request has no credentials, or wrong ones.
	ServerSignIn Code = "PRISM_SERVER_SIGN_IN"
	// ServerForbidden: the request's host, origin or caller is not allowed what it asks for.
	ServerForbidden Code = "PRISM_SERVER_FORBIDDEN"
	// ServerOverloaded: the server has no room for the request now.
	ServerOverloaded Code = "PRISM_SERVER_OVERLOADED"
	// ServerTimeout: the chart took longer than the server allows.
	ServerTimeout Code = "PRISM_SERVER_TIMEOUT"
	// ServerSetup: the server's folder, address or settings cannot be used.
	ServerSetup Code = "PRISM_SERVER_SETUP"
)

// The command line.
const (
	// CommandUsage: the command, its arguments or its flags are wrong.
	CommandUsage Code = "PRISM_COMMAND_USAGE"
)

// Any stage.
const (
	// LimitExceeded: the chart needs more than one of the limits allows.
	LimitExceeded Code = "PRISM_LIMIT_EXCEEDED"
	// InternalError: Prism itself is at fault.
	InternalError Code = "PRISM_INTERNAL_ERROR"
)
