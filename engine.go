package prism

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/source/json"
	"github.com/prism/prism/source/parquet"
	"github.com/prism/prism/source/topojson"
)

// Engine holds what charts share: where they may read, their fonts, their limits and a cache.
// It is safe for concurrent use, and concurrent renders that need the same rows of a file or table share one run.
type Engine struct {
	opener   opener.Opener
	catalogs map[string]source.Catalog
	cache    *plan.Cache
	fonts    *text.Fonts
	limits   limits.Limits
	workers  int
	logger   *slog.Logger // nil to log nothing
	problems diag.List    // with the options
	identity func() [sha256.Size]byte
}

// EngineOption configures an [Engine].
type EngineOption interface{ configure(*Engine) }

type engineOption func(*Engine)

func (o engineOption) configure(e *Engine) { o(e) }

// New returns an engine. With no options its charts can read inline data and what [Data] supplies, and nothing else.
// If an option fails, as with a damaged font, compiling a chart reports it.
func New(opts ...EngineOption) *Engine {
	e := &Engine{fonts: new(text.Fonts), cache: plan.NewCache(0)}
	e.opener.Formats = usualFormats
	for _, opt := range opts {
		opt.configure(e)
	}
	e.identity = sync.OnceValue(e.digest)
	return e
}

// usualFormats is shared by engines, and never changed. Delimited text comes last, because almost anything can be read as that.
var usualFormats = []source.Format{parquet.Format(), json.Format(), topojson.Format(), csv.Format()}

// WithFS lets the engine read specs and data from a file system, and nowhere else on the machine.
func WithFS(files fs.FS) EngineOption { return WithStore("", source.FS(files)) }

// WithStore lets specs read the URLs of a scheme, such as "https". The scheme "" stands for paths.
func WithStore(scheme string, store source.Store) EngineOption {
	return engineOption(func(e *Engine) {
		if e.opener.Stores == nil {
			e.opener.Stores = map[string]source.Store{}
		}
		e.opener.Stores[strings.ToLower(scheme)] = store
	})
}

// WithFormat adds a file format to CSV, JSON, TopoJSON and Parquet.
func WithFormat(format source.Format) EngineOption {
	return engineOption(func(e *Engine) { e.opener.Formats = slices.Concat([]source.Format{format}, e.opener.Formats) })
}

// WithStdin gives specs something to read at the URL "-".
func WithStdin(r io.Reader) EngineOption {
	return engineOption(func(e *Engine) { e.opener.Stdin = opener.NewStdin(r) })
}

// WithCatalog says where "data": {"table": …} looks.
func WithCatalog(catalog source.Catalog) EngineOption { return WithNamedCatalog("", catalog) }

// WithNamedCatalog adds a catalog that a spec picks with "data": {"catalog": name}.
func WithNamedCatalog(name string, catalog source.Catalog) EngineOption {
	return engineOption(func(e *Engine) {
		if e.catalogs == nil {
			e.catalogs = map[string]source.Catalog{}
		}
		e.catalogs[name] = catalog
	})
}

// WithCache keeps about that many bytes of results between renders. A result is used again only while its sources are unchanged.
func WithCache(bytes int64) EngineOption {
	return engineOption(func(e *Engine) { e.cache = plan.NewCache(bytes) })
}

// WithLimits caps what one render may read, hold and draw.
func WithLimits(l limits.Limits) EngineOption {
	return engineOption(func(e *Engine) { e.limits = l })
}

// WithWorkers caps the goroutines that one render keeps busy. By default there is one a core. The output does not depend on it.
func WithWorkers(n int) EngineOption {
	return engineOption(func(e *Engine) { e.workers = max(n, 0) })
}

// WithFont adds the faces in a TrueType or OpenType file. The name is for diagnostics.
func WithFont(name string, data []byte) EngineOption {
	return engineOption(func(e *Engine) { e.fail(e.fonts.Add(name, data)) })
}

// WithFontPath adds a font file, or all those in a folder.
func WithFontPath(path string) EngineOption {
	return engineOption(func(e *Engine) { e.fail(e.fonts.AddPath(path)) })
}

// WithFallbackFonts names folders to search when a PNG or PDF needs a glyph that no other font has. They never change the layout.
func WithFallbackFonts(folders ...string) EngineOption {
	return engineOption(func(e *Engine) { e.fonts.UseSystem(folders...) })
}

func (e *Engine) fail(err error) {
	e.problems = append(e.problems, diag.From(err, diag.RenderBadOption, "")...)
}
