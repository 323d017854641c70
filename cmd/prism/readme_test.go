package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/prism/prism/prismtest"
)

// The README's first picture must be what its first command draws.
func TestGoldenOfReadme(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile(`(?m)^prism (plot .*)`).FindSubmatch(readme)
	if line == nil {
		t.Fatal("the README has no plot")
	}
	// TestMain has put this program on the PATH.
	picture, err := exec.CommandContext(t.Context(), "prism", strings.Fields(strings.ReplaceAll(string(line[1]), "'", ""))...).Output()
	if err != nil {
		t.Fatal(err)
	}
	prismtest.SVG(t, "docs/plot.svg", picture)
}
