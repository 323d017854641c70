package portable

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/prism/prism"

// fusion finds the products of floats that a compiler may fuse with an addition or a subtraction.
// It follows them through local variables, and out of functions short enough to be inlined.
// It does not follow them through arguments and fields: "make arm64" reads the machine code for those.
type fusion struct {
	files *token.FileSet
	info  *types.Info
	// unrounded holds the variables that may hold a bare product, and the functions that may return one.
	unrounded map[any]bool
}

func newFusion() *fusion {
	return &fusion{files: token.NewFileSet(), unrounded: map[any]bool{}}
}

// key names a function by its text, which is the same in its own package and in an importer.
func key(o types.Object) any {
	if f, ok := o.(*types.Func); ok {
		return f.Origin().FullName()
	}
	return o
}

func (f *fusion) isFloat(e ast.Expr) bool {
	t := f.info.TypeOf(e)
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0 && f.info.Types[e].Value == nil
}

// multiplies reports whether an operation becomes a multiplication that can round.
// A division by a power of two becomes one too. That is exact, as is a product with such a power.
func (f *fusion) multiplies(op token.Token, x, y ast.Expr) bool {
	powerOfTwo := func(e ast.Expr) bool {
		value := f.info.Types[e].Value
		if value == nil {
			return false
		}
		n, _ := constant.Float64Val(value)
		fraction, _ := math.Frexp(math.Abs(n))
		return fraction == 0.5
	}
	return (op == token.MUL || op == token.MUL_ASSIGN) && !powerOfTwo(x) && !powerOfTwo(y)
}

func (f *fusion) isProduct(e ast.Expr) bool {
	if !f.isFloat(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return f.multiplies(e.Op, e.X, e.Y)
	case *ast.UnaryExpr:
		return f.isProduct(e.X)
	case *ast.Ident:
		return f.unrounded[key(f.info.ObjectOf(e))]
	case *ast.CallExpr:
		name, _ := e.Fun.(*ast.Ident)
		if selector, ok := e.Fun.(*ast.SelectorExpr); ok {
			name = selector.Sel
		}
		return name != nil && f.unrounded[key(f.info.ObjectOf(name))]
	}
	return false
}

func (f *fusion) returnsProduct(body *ast.BlockStmt) (found bool) {
	const inlined = 4 // statements, at most
	if body == nil || len(body.List) > inlined {
		return false
	}
	ast.Inspect(body, func(n ast.Node) bool {
		if r, ok := n.(*ast.ReturnStmt); ok && len(r.Results) == 1 && f.isProduct(r.Results[0]) {
			found = true
		}
		_, nested := n.(*ast.FuncLit)
		return !nested
	})
	return found
}

// note marks what n leaves a bare product in.
func (f *fusion) note(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if f.returnsProduct(n.Body) {
			f.unrounded[key(f.info.ObjectOf(n.Name))] = true
		}
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			name, ok := n.Lhs[i].(*ast.Ident)
			if !ok || name.Name == "_" {
				continue
			}
			literal, _ := value.(*ast.FuncLit)
			copies := n.Tok == token.ASSIGN || n.Tok == token.DEFINE
			if copies && f.isProduct(value) || literal != nil && f.returnsProduct(literal.Body) || f.isFloat(name) && f.multiplies(n.Tok, name, value) {
				f.unrounded[key(f.info.ObjectOf(name))] = true
			}
		}
	}
	return true
}

// check returns the operands that may be fused. A package must be checked after those that it imports.
func (f *fusion) check(t *testing.T, path string, files []*ast.File, imports types.Importer) (found []ast.Expr) {
	t.Helper()
	f.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := (&types.Config{Importer: imports}).Check(path, f.files, files, f.info); err != nil {
		t.Fatal(err)
	}
	for known := -1; known != len(f.unrounded); {
		known = len(f.unrounded)
		for _, file := range files {
			ast.Inspect(file, f.note)
		}
	}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			var operands []ast.Expr
			switch n := n.(type) {
			case *ast.BinaryExpr:
				if n.Op == token.ADD || n.Op == token.SUB {
					operands = []ast.Expr{n.X, n.Y}
				}
			case *ast.AssignStmt:
				if n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN {
					operands = []ast.Expr{n.Lhs[0], n.Rhs[0]}
				}
			}
			found = append(found, slices.DeleteFunc(operands, func(e ast.Expr) bool { return !f.isProduct(e) })...)
			return true
		})
	}
	return found
}

// listed is a package as "go list" describes it.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

// linked returns the packages of the command and of prismtest, each after those that it imports.
func linked(t *testing.T) (packages []listed) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles", module+"/cmd/prism", module+"/prismtest").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

func TestNoProductCanBeFused(t *testing.T) {
	f, exports := newFusion(), map[string]string{}
	imports := importer.ForCompiler(f.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, p := range linked(t) {
		if exports[p.ImportPath] = p.Export; !strings.HasPrefix(p.ImportPath, module) {
			continue
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(f.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		for _, e := range f.check(t, p.ImportPath, files, imports) {
			t.Errorf("%s: arm64 may add this product before rounding it; write float64(%s)", f.files.Position(e.Pos()), types.ExprString(e))
		}
	}
}

func TestFusionIsFound(t *testing.T) {
	for body, want := range map[string]int{
		"return a*b + 1":                        1,
		"return a*a - -(b * b)":                 2,
		"a -= a * b; return a":                  1,
		"c := a * b; d := c; return d + 1":      1,
		"a *= b; return a + 1":                  1,
		"return square(a) + b":                  1,
		"return float64(a*b) + a/b + a*b/3":     0,
		"return float64(int(a)*int(b) + 1)":     0,
		"return 2*a + b/2 + float64(square(a))": 0,
	} {
		f := newFusion()
		source := "package p; func f(a, b float64) float64 {" + body + "}; func square(x float64) float64 { return x * x }"
		file, err := parser.ParseFile(f.files, "p.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(f.check(t, "p", []*ast.File{file}, nil)); got != want {
			t.Errorf("found %d in %q, want %d", got, body, want)
		}
	}
}
