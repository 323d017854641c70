// Package api_test holds the Go API to its record, go.txt, with apidiff.
package api_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/prism/prism/internal/sourcewatch"
)

const (
	module = "github.com/prism/prism"
	record = "go.txt"
)

var update = flag.Bool("update", false, "add to "+record+" what is new, unless something is broken")

// stages are the packages that only other stages call. Their signatures may name internal types.
var stages = []string{"spec", "compile", "plan", "scale", "encoding", "render"}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// load returns the packages that another module can import.
var load = sync.OnceValues(func() ([]*packages.Package, error) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles}, module+"/...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range all {
		if len(p.GoFiles) > 0 && p.Name != "main" && !isInternal(p.PkgPath) {
			paths = append(paths, p.PkgPath)
		}
	}
	return packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
})

func current(t *testing.T) (pkgs []*types.Package) {
	t.Helper()
	sourcewatch.Module(t, "..")
	loaded, err := load()
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading the packages: %v", err)
	}
	for _, p := range loaded {
		pkgs = append(pkgs, p.Types)
	}
	slices.SortFunc(pkgs, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return pkgs
}

func TestGoAPIKeepsItsPromise(t *testing.T) {
	promised, err := txtar.ParseFile(record)
	if err != nil {
		t.Fatal(err)
	}
	now, imports := &txtar.Archive{Comment: promised.Comment}, importer{}
	for _, pkg := range current(t) {
		now.Files = append(now.Files, txtar.File{Name: pkg.Path(), Data: declarations(pkg, imports)})
	}
	before, after := imports.check(t, promised), imports.check(t, now)
	for _, change := range apidiff.ModuleChanges(before, after).Changes {
		if !change.Compatible {
			t.Errorf("this breaks programs written against a release: %s", change.Message)
		} else if !*update {
			t.Errorf("%s; if users need it for good, run this test with -update", change.Message)
		}
	}
	for _, name := range jsonNames(before) {
		if !slices.Contains(jsonNames(after), name) {
			t.Errorf("this breaks programs that read Prism's JSON: %s is gone", name)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(record, txtar.Format(now), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// jsonNames lists what each field is called in JSON, which apidiff does not compare.
func jsonNames(m *apidiff.Module) (names []string) {
	for _, pkg := range m.Packages {
		for _, name := range pkg.Scope().Names() {
			s, ok := pkg.Scope().Lookup(name).Type().Underlying().(*types.Struct)
			for i := 0; ok && i < s.NumFields(); i++ {
				if key, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); key != "" {
					names = append(names, fmt.Sprintf("%s.%s.%s as %q", pkg.Name(), name, s.Field(i).Name(), key))
				}
			}
		}
	}
	return names
}

func TestUsersMeetNoInternalType(t *testing.T) {
	for _, pkg := range current(t) {
		if isStage(pkg) {
			continue
		}
		for _, name := range pkg.Scope().Names() {
			for _, member := range exported(pkg.Scope().Lookup(name)) {
				types.TypeString(member.typ, func(named *types.Package) string {
					if isInternal(named.Path()) || isStage(named) {
						t.Errorf("%s.%s names a type of %s", pkg.Path(), member.name, named.Path())
					}
					return ""
				})
			}
		}
	}
}

func isStage(pkg *types.Package) bool {
	name, ours := strings.CutPrefix(pkg.Path(), module+"/")
	return ours && slices.Contains(stages, name)
}

type member struct {
	name string
	typ  types.Type
}

// exported lists what a user sees of a declaration: its type, or a type's exported fields and methods.
func exported(o types.Object) (members []member) {
	if !o.Exported() {
		return nil
	}
	named, ok := o.Type().(*types.Named)
	if !ok || named.Obj() != o {
		return []member{{o.Name(), types.Unalias(o.Type())}}
	}
	add := func(inner types.Object) {
		if inner.Exported() {
			members = append(members, member{o.Name() + "." + inner.Name(), inner.Type()})
		}
	}
	for method := range named.Methods() {
		add(method)
	}
	switch under := named.Underlying().(type) {
	case *types.Struct:
		for field := range under.Fields() {
			add(field)
		}
	case *types.Interface:
		for method := range under.Methods() {
			add(method)
		}
	default:
		members = append(members, member{o.Name(), under})
	}
	return members
}
