package diag

// Codes of scales, bins and map projections.
const (
	// BadBins: the properties of a bin give no usable width.
	BadBins Code = "PRISM_SCALE_BAD_BINS"
	// BadScale: a scale's type, domain and range do not fit together.
	BadScale Code = "PRISM_SCALE_INVALID"
	// UnknownScheme: no colour scheme has the given name.
	UnknownScheme Code = "PRISM_SCALE_UNKNOWN_SCHEME"
	// BadProjection: a projection's type or one of its properties is not usable.
	BadProjection Code = "PRISM_SCALE_BAD_PROJECTION"
	// OffMap: a row's longitude and latitude are missing, or outside the projection.
	OffMap Code = "PRISM_SCALE_OFF_MAP"
	// NoShapes: a geoshape mark has rows, but none is GeoJSON.
	NoShapes Code = "PRISM_SCALE_NO_SHAPES"
)
