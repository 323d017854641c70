package api_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

// The record is Go source with no bodies. The export data that apidiff's command writes
// would not do: only two releases of Go are sure to read it, and a reviewer cannot.

// importer holds, by path, the packages that today's declarations name.
type importer map[string]*types.Package

func (m importer) Import(path string) (*types.Package, error) {
	if m[path] == nil {
		return nil, fmt.Errorf("nothing names %s any more", path)
	}
	m[path].MarkComplete() // it may hold only the types that are named
	return m[path], nil
}

// check turns a record back into types.
func (m importer) check(t *testing.T, record *txtar.Archive) *apidiff.Module {
	t.Helper()
	checked, files := &apidiff.Module{Path: module}, token.NewFileSet()
	config := types.Config{Importer: m, IgnoreFuncBodies: true}
	for _, f := range record.Files {
		syntax, err := parser.ParseFile(files, f.Name, f.Data, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := config.Check(f.Name, files, []*ast.File{syntax}, nil)
		if err != nil {
			t.Fatalf("a type that was promised is gone: %v", err)
		}
		checked.Packages = append(checked.Packages, pkg)
	}
	return checked
}

// declarations writes out what a package exports, and adds to imports the packages that this names.
func declarations(pkg *types.Package, imports importer) []byte {
	w := &writer{pkg: pkg, named: importer{}}
	for _, name := range pkg.Scope().Names() {
		if o := pkg.Scope().Lookup(name); o.Exported() {
			w.object(o)
		}
	}
	maps.Copy(imports, w.named)
	head := fmt.Appendf(nil, "package %s\n\n", pkg.Name())
	for _, path := range slices.Sorted(maps.Keys(w.named)) {
		head = fmt.Appendf(head, "import %q\n", path)
	}
	return fmt.Appendf(bytes.TrimSpace(head), "\n\n%s\n", &w.body)
}

type writer struct {
	pkg   *types.Package
	named importer
	body  bytes.Buffer
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func (w *writer) qualify(other *types.Package) string {
	if other == w.pkg {
		return ""
	}
	w.named[other.Path()] = other
	return other.Name()
}

func (w *writer) spell(t types.Type) string { return types.TypeString(t, w.qualify) }

func (w *writer) object(o types.Object) {
	switch o := o.(type) {
	case *types.Const:
		kind := " " + w.spell(o.Type())
		if strings.HasPrefix(kind, " untyped") {
			kind = ""
		}
		w.line("const %s%s = %s", o.Name(), kind, o.Val().ExactString())
	case *types.Var:
		w.line("var %s %s", o.Name(), w.spell(o.Type()))
	case *types.Func:
		if o.Signature().TypeParams() != nil {
			w.line("func %s {}", w.signature(o)) // a generic function must have a body
		} else {
			w.line("func %s", w.signature(o))
		}
	case *types.TypeName:
		if named, ok := o.Type().(*types.Named); ok {
			w.namedType(named)
		} else {
			w.line("type %s = %s", o.Name(), w.spell(types.Unalias(o.Type())))
		}
	}
}

// signature leaves out the parameters of an unexported method, which only seals an interface.
func (w *writer) signature(f *types.Func) string {
	if !f.Exported() {
		return f.Name() + "()"
	}
	return f.Name() + strings.TrimPrefix(w.spell(f.Type()), "func")
}

func (w *writer) namedType(t *types.Named) {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		w.line("type %s struct {", w.spell(t))
		w.fields(under)
		w.line("}")
	case *types.Interface:
		w.line("type %s interface {", w.spell(t))
		for method := range under.Methods() {
			w.line("\t%s", w.signature(method))
		}
		w.line("}")
		return
	default:
		w.line("type %s %s", w.spell(t), w.spell(under))
	}
	onValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() || w.seals(method) {
			receiver := "*" + t.Obj().Name()
			if onValue.Lookup(method.Pkg(), method.Name()) != nil {
				receiver = receiver[1:]
			}
			w.line("func (%s) %s", receiver, w.signature(method))
		}
	}
}

// fields writes the exported fields. Of the others, users see only whether they can be compared.
func (w *writer) fields(s *types.Struct) {
	hidden := ""
	for i := range s.NumFields() {
		switch field := s.Field(i); {
		case field.Exported() && field.Embedded():
			w.line("\t%s", w.spell(field.Type()))
		case field.Exported() && s.Tag(i) != "":
			w.line("\t%s %s `%s`", field.Name(), w.spell(field.Type()), s.Tag(i))
		case field.Exported():
			w.line("\t%s %s", field.Name(), w.spell(field.Type()))
		case !types.Comparable(field.Type()):
			hidden = "[0]func()"
		case hidden == "":
			hidden = "struct{}"
		}
	}
	if hidden != "" {
		w.line("\t_ %s", hidden)
	}
}

// seals reports whether an exported interface of the package asks for the method.
func (w *writer) seals(method *types.Func) bool {
	return slices.ContainsFunc(w.pkg.Scope().Names(), func(name string) bool {
		o := w.pkg.Scope().Lookup(name)
		return o.Exported() && types.IsInterface(o.Type()) && types.NewMethodSet(o.Type()).Lookup(method.Pkg(), method.Name()) != nil
	})
}

func TestTheRecordShowsBreaks(t *testing.T) {
	const before = `type Option interface{ apply(int) }; type Format string; func (Format) apply(int) {}
		type Config struct{ Size int; name string }; func (Config) Valid() bool; const Most = 10; func New(c Config) error`
	record := func(text string) *apidiff.Module {
		parsed := importer{}.check(t, &txtar.Archive{Files: []txtar.File{{Name: module, Data: []byte("package p; " + text)}}})
		return importer{}.check(t, &txtar.Archive{Files: []txtar.File{{Name: module, Data: declarations(parsed.Packages[0], importer{})}}})
	}
	for _, c := range []struct {
		old, new string
		breaks   bool
	}{
		{"Size int", "Size, Depth int", false},
		{"name string", "label, other int", false},
		{"Size int", "Size int64", true},
		{"name string", "names []string", true},
		{"(Config) Valid", "(*Config) Valid", true},
		{"(Format) apply", "(Format) use", true},
		{"Most = 10", "Most = 11", true},
		{"c Config)", "c Config, opts ...Option)", true},
	} {
		changes := apidiff.ModuleChanges(record(before), record(strings.Replace(before, c.old, c.new, 1))).Changes
		if got := slices.ContainsFunc(changes, func(c apidiff.Change) bool { return !c.Compatible }); got != c.breaks {
			t.Errorf("%s to %s gives %v", c.old, c.new, changes)
		}
	}
}
