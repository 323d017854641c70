package prism_test

import (
	"go/ast"
	"go/types"
	"regexp"
	"testing"
)

// A panic on a bare goroutine ends the caller's whole program, whatever the caller does.
func TestGoroutinesStartOnlyInGuard(t *testing.T) {
	// Programs may crash, and so may what only tests link.
	exempt := regexp.MustCompile(`^(bench|cmd|examples|internal/(guard|gallery))/|test/`)
	eachGoFile(t, func(path string, file *ast.File) {
		if exempt.MatchString(path) {
			return
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GoStmt:
				t.Errorf("%s has a go statement; use guard.Go or guard.Group", path)
			case *ast.SelectorExpr:
				if name := types.ExprString(n); name == "sync.WaitGroup" || types.ExprString(n.X) == "errgroup" {
					t.Errorf("%s uses %s; use guard.Group", path, name)
				}
			}
			return true
		})
	})
}
