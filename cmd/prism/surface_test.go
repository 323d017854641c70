package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/internal/codes"
	"github.com/prism/prism/internal/surface"
	"github.com/prism/prism/limits"
)

func TestSurface(t *testing.T) {
	root := (&app{}).command()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	lines := append(commandLines(root), variableLines(t)...)
	for meaning, status := range map[string]int{"ok": exitOK, "failed": exitFailed, "usage": exitUsage, "interrupted": exitInterrupted} {
		lines = append(lines, fmt.Sprintf("exit %d %s", status, meaning))
	}
	for _, name := range limits.Names() {
		lines = append(lines, "limit "+string(name))
	}
	entries, err := codes.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		lines = append(lines, "code "+string(e.Code))
	}
	surface.Check(t, "../../api/surface.txt", surface.Command, lines)
}

func commandLines(cmd *cobra.Command) []string {
	use := readUse(cmd)
	most := fmt.Sprint(len(use.args))
	if use.repeats {
		most = ""
	}
	lines := []string{fmt.Sprintf("command %s arguments=%d..%s", cmd.CommandPath(), use.least, most)}
	if !cmd.HasParent() {
		cmd.InitDefaultHelpFlag() // every command has it
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name := fmt.Sprintf("flag %s --%s", cmd.CommandPath(), f.Name)
		lines = append(lines, fmt.Sprintf("%s type=%s default=%s", name, f.Value.Type(), cmp.Or(strings.Trim(f.DefValue, "[]"), `""`)))
		// These have lines of their own, so that gaining one changes no other.
		if f.Shorthand != "" {
			lines = append(lines, name+" short -"+f.Shorthand)
		}
		for _, choice := range choicesOf(f) {
			lines = append(lines, name+" choice "+choice)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, commandLines(child)...)
	}
	return lines
}

// variableLines finds the environment's variables in the code that the command links, since no table lists them.
func variableLines(t *testing.T) (lines []string) {
	const ownFiles = `{{if and .Module .Module.Main (ne .Name "diag")}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	files, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", ownFiles).Output()
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`etenv\("(\w+)"|"((?:PRISM|AWS|NATS)_\w*[A-Z])"`)
	for file := range strings.Lines(string(files)) {
		text, err := os.ReadFile(strings.TrimSpace(file))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if !strings.Contains(line, "etenv(") && !strings.Contains(line, "_") {
				continue // which spares the pattern most of the code
			}
			for _, match := range named.FindAllStringSubmatch(line, -1) {
				name := match[1] + match[2]
				if strings.HasSuffix(name, "_") {
					name += "*"
				}
				lines = append(lines, "variable "+name)
			}
		}
	}
	return lines
}
