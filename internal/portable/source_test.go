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
// It follows them through local variables, and into and out of functions short enough to be inlined.
// It does not follow them through fields and function values: "make arm64" reads the machine code for those.
type fusion struct {
	files *token.FileSet
	info  *types.Info
	// unrounded holds the variables that may hold a bare product, and the functions that may return one.
	unrounded map[any]bool
	// added holds the parameters that a short function adds or subtracts as they come.
	added map[parameter]bool
}

type parameter struct {
	function any
	place    int
}

// short reports whether a function might be inlined.
func short(body *ast.BlockStmt) bool { return body != nil && len(body.List) <= 4 }

func newFusion() *fusion {
	return &fusion{files: token.NewFileSet(), unrounded: map[any]bool{}, added: map[parameter]bool{{"math.Modf", 0}: true}}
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

// multiplies reports whether an operation is compiled to a multiplication.
// Doubling is an addition, and a division by a power of two is a multiplication.
func (f *fusion) multiplies(op token.Token, x, y ast.Expr) bool {
	number := func(e ast.Expr) (n float64) {
		if value := f.info.Types[e].Value; value != nil {
			n, _ = constant.Float64Val(value)
		}
		return n
	}
	switch op {
	case token.MUL, token.MUL_ASSIGN:
		return number(x) != 2 && number(y) != 2
	case token.QUO, token.QUO_ASSIGN:
		fraction, _ := math.Frexp(number(y))
		return math.Abs(fraction) == 0.5
	}
	return false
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
		return f.unrounded[f.callee(e)]
	}
	return false
}

func (f *fusion) callee(call *ast.CallExpr) any {
	switch name := call.Fun.(type) {
	case *ast.Ident:
		return key(f.info.ObjectOf(name))
	case *ast.SelectorExpr:
		return key(f.info.ObjectOf(name.Sel))
	}
	return nil
}

// terms returns the expressions that are added or subtracted anywhere in root.
func (f *fusion) terms(root ast.Node) (terms []ast.Expr) {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.ADD || n.Op == token.SUB {
				terms = append(terms, n.X, n.Y)
			}
		case *ast.AssignStmt:
			if n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN {
				terms = append(terms, n.Lhs[0], n.Rhs[0])
			}
		case *ast.CallExpr:
			for i, argument := range n.Args {
				if f.added[parameter{f.callee(n), i}] {
					terms = append(terms, argument)
				}
			}
		}
	}
	return terms
}

func (f *fusion) noteFunction(name *ast.Ident, body *ast.BlockStmt) {
	function := f.info.ObjectOf(name)
	signature, ok := function.Type().Underlying().(*types.Signature)
	if !ok || !short(body) {
		return
	}
	ast.Inspect(body, func(n ast.Node) bool {
		if r, ok := n.(*ast.ReturnStmt); ok && len(r.Results) == 1 && f.isProduct(r.Results[0]) {
			f.unrounded[key(function)] = true
		}
		_, nested := n.(*ast.FuncLit)
		return !nested
	})
	for _, term := range f.terms(body) {
		if name, ok := term.(*ast.Ident); ok {
			for i := range signature.Params().Len() {
				if f.info.ObjectOf(name) == signature.Params().At(i) {
					f.added[parameter{key(function), i}] = true
				}
			}
		}
	}
}

// note records what a declaration or an assignment does with products.
func (f *fusion) note(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		f.noteFunction(n.Name, n.Body)
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			name, ok := n.Lhs[i].(*ast.Ident)
			if !ok || name.Name == "_" {
				continue
			}
			if literal, ok := value.(*ast.FuncLit); ok {
				f.noteFunction(name, literal.Body)
			}
			copies := n.Tok == token.ASSIGN || n.Tok == token.DEFINE
			if copies && f.isProduct(value) || f.isFloat(name) && f.multiplies(n.Tok, name, value) {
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
	for known := -1; known != len(f.unrounded)+len(f.added); {
		known = len(f.unrounded) + len(f.added)
		for _, file := range files {
			ast.Inspect(file, f.note)
		}
	}
	for _, file := range files {
		found = append(found, slices.DeleteFunc(f.terms(file), func(e ast.Expr) bool { return !f.isProduct(e) })...)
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
		"return a*b + 1":                   1,
		"return a*a - -(b * b)":            2,
		"a -= a * b; return a":             1,
		"c := a * b; d := c; return d + 1": 1,
		"a *= b; return a + 1":             1,
		"next := func(x float64) float64 { return x + 1 }; return next(a * b)": 1,
		"return a - b/2":                    1,
		"return square(a) + b":              1,
		"return float64(a*b) + a/b + a*b/3": 0,
		"return float64(int(a)*int(b) + 1)": 0,
		"return 2*a + float64(square(a))":   0,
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
