package server

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lru"
	"github.com/prism/prism/limits"
)

// specEndings tell specs from data and from other programs' files, whose text must not reach a diagnostic.
var specEndings = [...]string{".vl.json", ".vl.yaml", ".vl.yml"}

// library is the specs in the server's folder.
type library struct {
	files    fs.FS
	engine   *prism.Engine
	limits   limits.Limits
	poll     time.Duration
	compiled *lru.Cache[specKey, *prism.Chart]

	mu     sync.Mutex
	listed []string
	until  time.Time // when to look for specs again
}

// specKey names the text of a spec. A file is read for each request, since its time may not show a change.
type specKey struct {
	file   string
	digest [sha256.Size]byte
}

func noSuchChart(name string) error {
	return refusal(http.StatusNotFound, diag.Errorf(diag.ServerNotFound, "", "there is no chart named %q", name).
		WithHint("a chart's spec is NAME.vl.json, NAME.vl.yaml or NAME.vl.yml, in the server's folder"))
}

// read returns the spec of a chart.
func (l *library) read(name string) (key specKey, text []byte, err error) {
	for _, ending := range specEndings {
		file := name + ending
		found, err := l.readFile(file)
		switch {
		case err == nil && key.file != "":
			return key, nil, diag.Errorf(diag.SpecUnreadable, "", "%q and %q are both the chart %q", key.file, file, name).WithHint("rename or remove one")
		case err == nil:
			key, text = specKey{file, sha256.Sum256(found)}, found
		case !errors.Is(err, errNoFile):
			return key, nil, diag.Errorf(diag.SpecUnreadable, "", "%q cannot be read", file).WithHint("check who may read the file").WithCause(err)
		}
	}
	if key.file == "" {
		return key, nil, noSuchChart(name)
	}
	return key, text, nil
}

var errNoFile = errors.New("there is no such file")

// readFile stops just past the limit on a spec, for the engine to report.
func (l *library) readFile(file string) ([]byte, error) {
	f, err := l.files.Open(file)
	if err != nil {
		// What the system forbids is a fault to report. What the server forbids, or cannot be a file's name, is not there.
		if errors.Is(err, fs.ErrPermission) && !errors.As(err, new(diag.Diagnostic)) {
			return nil, err
		}
		return nil, errNoFile
	}
	defer f.Close() //nolint:errcheck // it was only read
	var text bytes.Buffer
	_, err = text.ReadFrom(io.LimitReader(f, l.limits.Spec+1))
	return text.Bytes(), err
}

// A compiled spec takes about specGrowth bytes for each of its text, and specOverhead besides.
const specGrowth, specOverhead = 8, 16 << 10

// leastSpecBytes is the room for compiled specs where nothing else is cached. Checking a spec costs as much as compiling it for a render.
const leastSpecBytes = 4 << 20

// chart returns a chart as its spec is now.
func (l *library) chart(name string) (*prism.Chart, error) {
	key, text, err := l.read(name)
	if err != nil {
		return nil, err
	}
	chart, ok := l.compiled.Get(key)
	if !ok {
		if chart, err = l.engine.CompileNamed(key.file, text); err != nil {
			return nil, err
		}
		l.compiled.Put(key, chart, int64(specGrowth*len(text)+specOverhead))
	}
	return chart, nil
}

// names lists the charts in order. The folder may also hold a great many data files, so the list serves everyone for a while.
func (l *library) names() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	start := time.Now()
	if start.Before(l.until) {
		return l.listed
	}
	names := l.namesIn(".", nil)
	slices.Sort(names)
	l.listed, l.until = slices.Compact(names), start.Add(max(l.poll/2, restFactor*time.Since(start)))
	return l.listed
}

// maxDepth ends a loop of links in a file system whose folders cannot be told apart.
const maxDepth = 40

// namesIn lists the charts in and below a folder, and behind each link that the server follows and that does not lead back to a folder above.
// A folder that cannot be listed has no charts to offer, so there is no error.
func (l *library) namesIn(folder string, above []fs.FileInfo) (names []string) {
	info, err := fs.Stat(l.files, folder)
	if err != nil || !info.IsDir() || len(above) > maxDepth || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil
	}
	above = append(above, info)
	entries, _ := fs.ReadDir(l.files, folder)
	for _, e := range entries {
		file := path.Join(folder, e.Name())
		if e.Type()&(fs.ModeDir|fs.ModeSymlink) != 0 && e.Name() != "node_modules" {
			names = append(names, l.namesIn(file, above)...)
		}
		for _, ending := range specEndings {
			if name, ok := strings.CutSuffix(file, ending); ok && !e.IsDir() {
				names = append(names, name)
			}
		}
	}
	return names
}
