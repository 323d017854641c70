package prism

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Fingerprint has a render call decide once its sources are pinned, and before it scans them. If decide returns false,
// the render ends there, with no output and no error. This is how to answer a conditional request, or to look in a cache.
//
// Two calls of one method with the same fingerprint give the same result. It covers the spec, the options, the caller, the version
// of each source, the stored functions that are called, the time if the spec reads it, the fonts, and the build of Prism.
// It is empty if a source has no version, as with a file written in the last seconds, or if the chart has image marks.
func Fingerprint(decide func(fingerprint string) (proceed bool)) Option {
	return option(func(s *settings) { s.decide = decide })
}

func (j *job) fingerprint() string {
	images := false
	if j.chart.Root != nil {
		// Which files these show is known only from the rows.
		j.chart.Root.EachMark(func(m *view.Mark) { images = images || m.Kind == scene.Image })
	}
	versions, ok := j.root.Executor().Versions(j.ctx)
	if images || !ok {
		return ""
	}
	h := sha256.New()
	engine, spec := j.engine.identity(), j.doc.Digest()
	h.Write(engine[:])
	h.Write(spec[:])
	describe(h, "%q %q %q %q %q %#v", j.doc.Name, cachekey.Caller(source.CallerOf(j.ctx)), versions, j.chart.Functions, j.configText, j.plainSettings())
	if j.chart.ReadsClock {
		describe(h, "now %v", j.now)
	}
	for _, name := range slices.Sorted(maps.Keys(j.params)) {
		describe(h, "param %q", name)
		describeValue(h, j.params[name])
	}
	for _, name := range slices.Sorted(maps.Keys(j.data)) {
		describe(h, "data %q", name) // its rows are among the versions, if they are read
	}
	return hex.EncodeToString(h.Sum(nil)[:20])
}

// plainSettings clears the settings that cannot be printed, or that do not count as they are. So a new setting counts unless it is listed here.
func (s settings) plainSettings() settings {
	s.params, s.data, s.now, s.configText = nil, nil, 0, nil
	s.inputs, s.added, s.decide, s.batch, s.problems = nil, nil, nil, nil, nil
	return s
}

func describe(hash io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(hash, format, args...) // a hash takes every write
}

// describeValue keeps apart what JSON would not: a time from its text, and 1.50 from 1.5.
func describeValue(hash io.Writer, v table.Value) {
	describe(hash, "(%d %t %t %q %q %q", v.Kind(), v.IsWall(), v.IsUndefined(), v.String(), v.Spelling(), v.Keys())
	for _, item := range v.Items() {
		describeValue(hash, item)
	}
	describe(hash, ")")
}

// digest stands for all that the engine adds to a render, apart from its sources.
func (e *Engine) digest() [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%s %x %v", build(), e.fonts.Digest(), e.limits))
}

// build tells this build of Prism from every other, and is the same on each machine that runs it where that can be known.
var build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			released := m.Sum != "" && m.Replace == nil
			committed := m == &info.Main && slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"})
			if m.Path == reflect.TypeFor[Engine]().PkgPath() && (released || committed) {
				return info.String()
			}
		}
	}
	if path, err := os.Executable(); err == nil {
		if stat, err := os.Stat(path); err == nil {
			return fmt.Sprint(runtime.Version(), path, stat.Size(), stat.ModTime().UnixNano())
		}
	}
	return time.Now().String()
})
