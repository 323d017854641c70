package golden

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

// Suite is the specs in and below a folder.
type Suite struct {
	Files
	Folder string
	// Engine draws the charts. It is given paths that begin with Folder.
	Engine *prism.Engine
	// Options apply to every chart, after the pins and before a case's own.
	Options []prism.Option
}

// Test is one check that is yet to be run.
type Test struct {
	Name string
	Run  func(context.Context) Result
}

// Tests lists a test for each case of each spec, and one for each file that is out of place. Listing changes nothing.
func (s *Suite) Tests() ([]Test, error) {
	found, err := s.list()
	if err != nil {
		return nil, err
	}
	var charts []Test
	wanted, owners := map[string]bool{}, map[string]int{}
	var unsure []string // the stems of specs whose cases are not known
	for _, spec := range found.specs {
		stem, _ := cutSuffixes(spec, specSuffixes)
		cases, problems := s.casesOf(found.cases[stem])
		if problems.HasErrors() {
			unsure = append(unsure, stem+".")
			charts = append(charts, settled(Result{Name: stem, Path: s.path(spec), Status: Broken, Problems: problems}))
			continue
		}
		for _, c := range cases {
			// Some file systems ignore case, and a folder should pass or fail alike on all.
			name, key := stem+c.suffix, strings.ToLower(stem+c.suffix)
			wanted[name+".svg"] = true
			owners[key]++
			charts = append(charts, Test{name, func(ctx context.Context) Result {
				if owners[key] > 1 {
					r := Result{Name: name, Path: s.path(spec)}
					r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "its golden file, %s.svg, would also be another chart's", path.Base(name)).
						WithHint("rename a spec or a case; names must differ by more than capitals"))
					return r
				}
				return s.draw(ctx, name, spec, c)
			}})
		}
	}
	// Orphans go first. Where the file system ignores case, one may be the very file that a renamed spec is about to write.
	var tests []Test
	for _, name := range found.pictures {
		if !wanted[name] && !slices.ContainsFunc(unsure, func(stem string) bool { return strings.HasPrefix(name, stem) }) {
			tests = append(tests, s.orphan(name, found.folders[path.Dir(name)])...)
		}
	}
	for _, name := range found.strayCases {
		r := Result{Name: name, Path: s.path(name)}
		r.fail(Orphaned, diag.Errorf(diag.TestOrphaned, "", "these cases have no spec").WithHint("NAME.test.yaml belongs beside NAME.vl.json or NAME.vl.yaml"))
		tests = append(tests, settled(r))
	}
	return append(tests, charts...), nil
}

func settled(r Result) Test { return Test{r.Name, func(context.Context) Result { return r }} }

func (s *Suite) path(name string) string { return filepath.Join(s.Folder, filepath.FromSlash(name)) }

var (
	specSuffixes = []string{".vl.json", ".vl.yaml", ".vl.yml"}
	caseSuffixes = []string{".test.yaml", ".test.yml"}
)

func cutSuffixes(name string, suffixes []string) (string, bool) {
	for _, suffix := range suffixes {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			return stem, true
		}
	}
	return name, false
}

// listing is the files that matter, by their paths within the folder.
type listing struct {
	specs, pictures, strayCases []string
	cases                       map[string][]string // by stem
	folders                     map[string]bool     // those that have a spec
}

func (s *Suite) list() (*listing, error) {
	found := &listing{cases: map[string][]string{}, folders: map[string]bool{}}
	stems := map[string]bool{}
	var caseFiles []string
	err := walk(s.Folder, func(name string, entry fs.DirEntry) {
		if stem, ok := cutSuffixes(name, specSuffixes); ok {
			found.specs, found.folders[path.Dir(name)], stems[stem] = append(found.specs, name), true, true
		} else if stem, ok := cutSuffixes(name, caseSuffixes); ok {
			found.cases[stem], caseFiles = append(found.cases[stem], name), append(caseFiles, name)
		} else if strings.HasSuffix(name, ".svg") && entry.Type().IsRegular() {
			found.pictures = append(found.pictures, name)
		}
	})
	found.strayCases = slices.DeleteFunc(caseFiles, func(name string) bool {
		stem, _ := cutSuffixes(name, caseSuffixes)
		return stems[stem]
	})
	d := diag.Errorf(diag.TestNoSpecs, "", "there is no spec in or below this folder").WithHint("name each spec NAME.vl.json or NAME.vl.yaml")
	switch info, statErr := os.Stat(s.Folder); {
	case statErr == nil && !info.IsDir():
		d = diag.Errorf(diag.TestNoSpecs, "", "this is not a folder").WithHint("give the folder that holds the specs")
	case errors.Is(statErr, fs.ErrNotExist):
		d = diag.Errorf(diag.TestNoSpecs, "", "there is no such folder").WithCause(statErr)
	case err != nil:
		d = diag.Errorf(diag.TestNoSpecs, "", "the folder cannot be read: %v", err).WithCause(err)
	case len(found.specs) > 0:
		return found, nil
	}
	d.File = s.Folder
	return nil, d
}

func (s *Suite) draw(ctx context.Context, name, spec string, c testCase) Result {
	var picture bytes.Buffer
	var warnings diag.List
	chart, err := s.Engine.CompileFile(s.path(spec))
	if err == nil {
		warnings, err = chart.Render(ctx, &picture, slices.Concat(Pins(), s.Options, c.options)...)
	}
	// A fixture that the spec does not read would leave the test running on other data than its author thinks.
	for i, d := range warnings {
		if d.Code == diag.SourceUnknownDataset {
			warnings[i].Severity = diag.Error
		}
	}
	if problems := slices.Concat(warnings, diag.From(err, diag.InternalError, "")).Sorted(); problems.HasErrors() {
		return Result{Name: name, Path: s.path(spec), Case: strings.TrimPrefix(c.suffix, "."), Status: Broken, Problems: problems}
	}
	r := s.Check(name, s.path(name+".svg"), picture.Bytes(), OfSpec)
	r.Problems = slices.Concat(warnings, r.Problems)
	return r
}

// orphan returns the test of an SVG that no case draws, or none if it is nobody's golden file.
func (s *Suite) orphan(name string, besideSpecs bool) []Test {
	r := Result{Name: name, Path: s.path(name)}
	d := diag.Errorf(diag.TestOrphaned, "", "no spec or case draws this golden file")
	head, err := readHead(r.Path)
	switch {
	case err != nil:
		r.fail(Broken, diag.Errorf(diag.TestUnusable, "", "the file cannot be read: %v", err))
	case OfSpec.on(head):
		return []Test{{name, func(context.Context) Result {
			r.before, _ = os.ReadFile(r.Path) // it is only for the report
			if !s.Update {
				r.fail(Orphaned, d.WithHint("delete it with %s", s.Mend))
			} else if r.Status = Deleted; os.Remove(r.Path) != nil {
				r.fail(Orphaned, d.WithHint("it could not be deleted"))
			}
			return r
		}}}
	case besideSpecs && isChart(head) && !OfGoTest.on(head):
		r.fail(Orphaned, d.WithHint("delete it or move it yourself: it was not written by %s, which therefore leaves it", s.Mend))
	default:
		return nil
	}
	return []Test{settled(r)}
}

func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return io.ReadAll(io.LimitReader(file, headSize))
}
