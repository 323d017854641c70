//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// TestManual follows each page as a reader would. docs/contributing.md says how a page is read.
func TestManual(t *testing.T) {
	pages := readManual(t)
	folder := t.TempDir()
	program := sync.OnceValues(func() (string, error) { return buildGoBlocks(t.Context(), folder, pages) })
	t.Run("Go", func(t *testing.T) {
		t.Parallel()
		if _, err := program(); err != nil {
			t.Error(err)
		}
	})
	for _, p := range pages {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			checkLinks(t, p)
			checkMentions(t, p)
			// The gallery's own test draws its specs, and holds the page to them.
			if len(p.blocks) > 0 && p.name != "docs/gallery.md" {
				follow(t, p, program)
			}
		})
	}
}

// repository is the root of the module, from this package.
const repository = "../.."

type page struct {
	name   string // from the repository's root
	prose  string // all but the blocks
	blocks []block
}

// block is a fenced block, with what the comments before it say.
type block struct {
	page     string
	line     int // of its first line of text
	language string
	text     string
	file     string // the name under which a reader saves it
	notRun   bool
	notSpec  bool
}

func (b block) String() string { return fmt.Sprintf("%s:%d", b.page, b.line) }

func readManual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, strings.TrimPrefix(path, repository+"/")))
		}
	}
	return pages
}

var (
	// pagePart matches a marker's name and value, or a fenced block's language and text.
	pagePart  = regexp.MustCompile("(?ms)^<!-- (setup|file|not run|not a spec):\\s(.+?)\\s-->$|^ *```(\\w*)\n(.*?)^ *```$")
	savedName = regexp.MustCompile(`\A# (\S+\.yaml)\n`)
)

func readPage(t *testing.T, name string) page {
	text := readText(t, name)
	p := page{name: name, prose: pagePart.ReplaceAllString(text, "")}
	if strings.Contains(p.prose, "```") || strings.Contains(p.prose, "~~~") {
		t.Errorf("%s has a fence that this test cannot read", name)
	}
	var next block
	for _, at := range pagePart.FindAllStringSubmatchIndex(text, -1) {
		part := pagePart.FindStringSubmatch(text[at[0]:at[1]])
		line := 1 + strings.Count(text[:at[0]], "\n")
		switch marker, value := part[1], part[2]; marker {
		case "setup":
			p.blocks = append(p.blocks, block{page: name, line: line, language: "sh", text: value})
		case "file":
			next.file = value
		case "not run":
			next.notRun = true
		case "not a spec":
			next.notSpec = true
		default:
			next.page, next.line, next.language, next.text = name, line+1, cmp.Or(part[3], "text"), part[4]
			if saved := savedName.FindStringSubmatch(next.text); saved != nil {
				next.file = saved[1]
			}
			p.blocks, next = append(p.blocks, next), block{}
		}
	}
	return p
}

func readText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var commandLine = regexp.MustCompile(`(?m)^(\$|prism|make|go) `)

// follow does what a page's blocks say, in order. Specs are drawn last, since a later command may make their tables.
func follow(t *testing.T, p page, program func() (string, error)) {
	sh := newShell(t)
	var specs []savedSpec
	for _, b := range p.blocks {
		// Only the shell leads addresses to stand-ins.
		if slices.Contains([]string{"yaml", "json", "go"}, b.language) && !b.notRun && !b.notSpec && outsideURL.MatchString(b.text) {
			t.Fatalf("%s: a block that names a host needs <!-- not run: WHY -->", b)
		}
		if b.file != "" {
			sh.save(b.file, b.text)
		}
		switch b.language {
		case "sh", "console":
			sh.runBlock(b)
		case "yaml", "json":
			specs = append(specs, validateSpecs(sh, b)...)
		case "go":
			path, err := program()
			if err != nil {
				t.Skip("the Go blocks do not build")
			}
			if !b.notRun {
				sh.succeed(b, path+" "+b.String())
			}
		case "text":
			if commandLine.MatchString(b.text) {
				t.Errorf("%s: commands belong in a block of sh or console", b)
			}
		default:
			if b.file == "" && !b.notRun {
				t.Errorf("%s: nothing runs %s; name its file, or say <!-- not run: WHY -->", b, b.language)
			}
		}
	}
	for _, s := range specs {
		sh.succeed(s.block, fmt.Sprintf("(cd %q && prism render %q >/dev/null)", s.dir, s.name))
	}
}

type savedSpec struct {
	block     block
	dir, name string
}

var (
	outsideURL = regexp.MustCompile(`\b(https?|nats|tls|trino)://`)
	yamlKey    = regexp.MustCompile(`(?m)^(\$?\w+):`)
	hasView    = regexp.MustCompile(`(?m)^(mark|layer|[hv]?concat|facet|repeat):`)
	hasData    = regexp.MustCompile(`(?m)^data:`)
)

// validateSpecs checks the specs in a block against the schema, and returns those to draw.
func validateSpecs(sh *shell, b block) (drawn []savedSpec) {
	if b.notSpec || strings.HasSuffix(b.file, ".test.yaml") {
		return nil
	}
	names := []string{b.file}
	if b.file == "" {
		names = nil
		for i, text := range completeSpecs(b) {
			names = append(names, fmt.Sprintf("line-%d-%d.%s", b.line, i+1, b.language))
			sh.save(names[i], text)
		}
	}
	sh.succeed(b, "prism validate "+strings.Join(names, " "))
	if b.notRun {
		return nil
	}
	for _, name := range names {
		drawn = append(drawn, savedSpec{b, sh.runner.Dir, name})
	}
	return drawn
}

// completeSpecs makes whole specs of a fragment of YAML. A block that repeats its first key lists alternatives.
func completeSpecs(b block) (specs []string) {
	first := yamlKey.FindString(b.text)
	if b.language != "yaml" || first == "" {
		return []string{b.text}
	}
	for _, rest := range strings.Split("\n"+b.text, "\n"+first)[1:] {
		text := first + rest + "\n"
		if !hasView.MatchString(text) {
			text += "mark: point\n"
		}
		if !hasData.MatchString(text) {
			text += "data: {values: [{}]}\n"
		}
		specs = append(specs, text)
	}
	return specs
}
