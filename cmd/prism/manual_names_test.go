//go:build unix

package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	codeSpan     = regexp.MustCompile("`([^`\n]+)`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

// checkLinks checks that a page's relative links lead somewhere, and that the README's tables lead to the page.
func checkLinks(t *testing.T, p page) {
	for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
		if strings.Contains(link[1], "://") {
			continue
		}
		file, anchor, _ := strings.Cut(link[1], "#")
		target := p.name
		if file != "" {
			target = path.Join(path.Dir(p.name), file)
		}
		if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
			t.Errorf("the link to %s leads to no file", link[1])
		} else if anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
			t.Errorf("the link to %s leads to no heading", link[1])
		}
	}
	row := regexp.MustCompile(`(?m)^\|.*\]\(` + regexp.QuoteMeta(p.name) + `\)`)
	if path.Dir(p.name) == "docs" && !row.MatchString(readText(t, "README.md")) {
		t.Error("the README's table does not list this page")
	}
}

// anchors names a page's headings as GitHub does.
func anchors(p page) (names []string) {
	for _, heading := range headingLine.FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// checkMentions checks the commands and flags that a page quotes in its sentences and tables.
func checkMentions(t *testing.T, p page) {
	if p.name == "docs/errors.md" { // it quotes mistakes
		return
	}
	root := commandTree()
	for _, span := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
		words := strings.Fields(span[1])
		if len(words) > 1 {
			checkNames(t, p.name, words)
		}
		// The page on moving quotes vl-convert's flags too.
		if name := flagWord.FindStringSubmatch(span[1]); name != nil && name[1] != "" && !hasFlag(root, name[1]) && p.name != "docs/moving.md" {
			t.Errorf("no command has the flag %s", name[0])
		}
	}
}

func commandTree() *cobra.Command {
	root := (&app{}).command()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	root.InitDefaultHelpCmd()
	root.InitDefaultHelpFlag()
	return root
}

// hasFlag reports whether a command, or any below it, has a flag.
func hasFlag(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name) != nil || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

var (
	plainWord = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	flagWord  = regexp.MustCompile(`^(?:--([a-z][a-z-]*)|-([a-z])$)`)
)

// checkNames checks, without running a command, that its subcommands, flags, Make targets and Go packages exist.
func checkNames(t *testing.T, where string, words []string) {
	missing := func(word string) { t.Errorf("%s: %s: there is no %s", where, strings.Join(words, " "), word) }
	switch words[0] {
	case "prism":
		cmd, rest, _ := commandTree().Find(words[1:]) // an unknown command is left in rest
		if cmd.HasSubCommands() && len(rest) > 0 && plainWord.MatchString(rest[0]) {
			missing(rest[0])
		}
		cmd.InitDefaultHelpFlag()
		cmd.Flags().AddFlagSet(cmd.InheritedFlags())
		for _, word := range rest {
			if name := flagWord.FindStringSubmatch(word); name != nil && cmd.Flags().Lookup(name[1]) == nil && cmd.Flags().ShorthandLookup(name[2]) == nil {
				missing(word)
			}
		}
	case "make":
		for _, word := range words[1:] {
			if plainWord.MatchString(word) && !strings.Contains(readText(t, "Makefile"), "\n"+word+":") {
				missing(word)
			}
		}
	case "go":
		for _, word := range words[1:] {
			folder, _, _ := strings.Cut(strings.Replace(word, modulePath, ".", 1), "@")
			if _, err := os.Stat(filepath.Join(repository, strings.TrimSuffix(folder, "..."))); strings.HasPrefix(folder, "./") && err != nil {
				missing(word)
			}
		}
	}
}
