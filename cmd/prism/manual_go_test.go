//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const modulePath = "github.com/prism/prism"

// buildGoBlocks links the Go blocks of all pages with testdata/manual, and returns a program that runs the block it is named.
func buildGoBlocks(ctx context.Context, folder string, pages []page) (string, error) {
	packages, err := importable(ctx)
	if err != nil {
		return "", err
	}
	overlay := map[string]string{}
	for _, p := range pages {
		for _, b := range p.blocks {
			if b.language != "go" {
				continue
			}
			id := fmt.Sprint("block", len(overlay))
			text, err := goFile(b, id, packages)
			if err != nil {
				return "", err
			}
			file := filepath.Join(folder, id+".go")
			overlay["testdata/manual/"+id+".go"] = file
			if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
				return "", err
			}
		}
	}
	settings, program := filepath.Join(folder, "overlay.json"), filepath.Join(folder, "blocks")
	text, err := json.Marshal(struct{ Replace map[string]string }{overlay})
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(settings, text, 0o666); err != nil {
		return "", err
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", settings, "-o", program, "./testdata/manual")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("the manual's Go does not build: %w\n%s", err, out)
	}
	return program, nil
}

// importable returns, by name, the packages that a block may use with no import: our public ones, and some standard ones.
func importable(ctx context.Context) (map[string]string, error) {
	ours, err := exec.CommandContext(ctx, "go", "list", "-find", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, modulePath+"/...").Output()
	packages := map[string]string{}
	for name := range strings.FieldsSeq("bytes context database/sql errors fmt io io/fs log log/slog net/http os strings testing time " + string(ours)) {
		if !strings.Contains(name, "/internal/") {
			packages[path.Base(name)] = name
		}
	}
	return packages, err
}

var declaration = regexp.MustCompile(`(?m)^(func|type) `)

// goFile makes a source file of a block, which is a whole program, declarations or statements.
func goFile(b block, id string, packages map[string]string) (string, error) {
	code := fmt.Sprintf("//line /%s\n%s", b, b.text)
	register := fmt.Sprintf("\nfunc init() { blocks[%q] = %s }\n", b.String(), id)
	switch {
	case strings.HasPrefix(b.text, "package main"):
		return strings.Replace(code, "func main()", "func "+id+"Main()", 1) + "func " + id + "() error { " + id + "Main(); return nil }" + register, nil
	case declaration.MatchString(b.text):
		code += "func " + id + "() error { return nil }"
	default:
		code = "func " + id + "() (err error) {{\n" + code + "}; return nil }"
	}
	const head = "package main\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", head+code, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	if !declaration.MatchString(b.text) {
		code = useResults(head+code, file)[len(head):]
	}
	imports := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && packages[name.Name] != "" {
				imports[fmt.Sprintf("import %q\n", packages[name.Name])] = true
			}
		}
	}
	return head + strings.Join(slices.Sorted(maps.Keys(imports)), "") + code + register, nil
}

// useResults follows each assignment with what a page leaves out: a check of err, and a use of each other variable.
func useResults(code string, file *ast.File) string {
	statements := file.Decls[0].(*ast.FuncDecl).Body.List[0].(*ast.BlockStmt).List
	for _, statement := range slices.Backward(statements) {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok {
			continue
		}
		uses := ""
		for _, left := range assignment.Lhs {
			if name, ok := left.(*ast.Ident); ok && name.Name == "err" {
				uses += "; if err != nil { return err }"
			} else if ok && name.Name != "_" {
				uses += "; _ = " + name.Name
			}
		}
		end := assignment.End() - file.FileStart
		code = code[:end] + uses + code[end:]
	}
	return code
}
