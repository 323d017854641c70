package diag

// Codes of the stage that writes SVG, PNG and PDF.
const (
	// BadPage: the page's size, scale or resolution cannot be written.
	BadPage Code = "PRISM_RENDER_PAGE"
	// WriteFailed: the output could not be written.
	WriteFailed Code = "PRISM_RENDER_WRITE"
	// UnsafeLink: a link or an image's address has a scheme that is not allowed, and is left out.
	UnsafeLink Code = "PRISM_RENDER_UNSAFE_LINK"
	// BadSymbol: a symbol's shape is neither a known name nor SVG path data.
	BadSymbol Code = "PRISM_RENDER_SYMBOL"
	// UnknownPaint: a colour is misspelt, or is not one that PNG and PDF can draw.
	UnknownPaint Code = "PRISM_RENDER_COLOR"
	// ImageNotDrawn: the picture of an image mark could not be loaded or decoded.
	ImageNotDrawn Code = "PRISM_RENDER_IMAGE"
	// MissingFont: a font family was not supplied, so another stands in for it.
	MissingFont Code = "PRISM_RENDER_MISSING_FONT"
	// MissingGlyph: no font has a character of some text.
	MissingGlyph Code = "PRISM_RENDER_MISSING_GLYPH"
	// BadFont: a supplied font cannot be read.
	BadFont Code = "PRISM_RENDER_FONT_FILE"
)
