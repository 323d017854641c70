package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/diag"
)

// useLine is what a command's Use line says that it takes, as in "delete TABLE --where EXPR" or "run [ALERT...]".
type useLine struct {
	args     []string // their placeholders
	least    int
	repeats  bool     // the last argument
	required []string // flags
}

func readUse(cmd *cobra.Command) (s useLine) {
	for _, word := range strings.Fields(cmd.Use)[1:] {
		if flag, ok := strings.CutPrefix(word, "--"); ok {
			s.required = append(s.required, flag)
		} else if s.required == nil {
			if word[0] != '[' {
				s.least++
			}
			word, s.repeats = strings.CutSuffix(strings.Trim(word, "[]"), "...")
			s.args = append(s.args, word)
		}
	}
	return s
}

// meaning explains a placeholder that a newcomer would not know, after a separator.
func meaning(separator, placeholder string) string {
	text := map[string]string{
		"SPEC":   "a JSON or YAML file, or - for standard input",
		"SOURCE": "a path, a glob in quotes, a URL, table:NAME, or - for standard input",
		"DIR":    `a folder of specs, such as "."`,
	}[placeholder]
	if text == "" {
		return ""
	}
	return separator + text
}

// nameOf returns "table append" for that command.
func nameOf(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "prism ") }

// checkUse holds a command to its Use line. It quotes no argument, since one too many may be half of a secret.
func checkUse(cmd *cobra.Command, args []string) error {
	if cmd.HasSubCommands() && len(args) > 0 {
		return unknownCommand(cmd, args[0])
	}
	s := readUse(cmd)
	for i, placeholder := range s.args[:s.least] {
		if i >= len(args) || args[i] == "" {
			return fmt.Errorf("%s needs %s%s", nameOf(cmd), placeholder, meaning(": ", placeholder))
		}
	}
	switch n := len(s.args); {
	case len(args) > 0 && n == 0:
		return fmt.Errorf("%s takes no arguments", nameOf(cmd))
	case len(args) > n && !s.repeats:
		return fmt.Errorf("%s takes %s, not %d%s", nameOf(cmd), counted(n, "argument"), len(args), meaning("; "+s.args[n-1]+" is ", s.args[n-1]))
	}
	for _, name := range s.required {
		if f := cmd.Flag(name); !f.Changed {
			placeholder, _ := pflag.UnquoteUsage(f)
			return fmt.Errorf("%s needs --%s %s", nameOf(cmd), name, placeholder)
		}
	}
	return nil
}

func unknownCommand(group *cobra.Command, typed string) error {
	return fmt.Errorf("there is no command %q%s", strings.TrimPrefix(group.CommandPath()+" "+typed, "prism "), suggestion("", typed, mapped(group.Commands(), (*cobra.Command).Name)))
}

// suggestion returns the end of a message about a name that may be misspelt.
func suggestion(prefix, typed string, names []string) string {
	if near, ok := diag.Nearest(typed, names); ok {
		return "; did you mean " + prefix + near + "?"
	}
	return ""
}

// flagError rewords what the parser says of a flag.
func flagError(cmd *cobra.Command, err error) error {
	if before := cmd.Flags().Args(); cmd.HasSubCommands() && len(before) > 0 {
		return unknownCommand(cmd, before[0])
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		needs := bad.Unwrap().Error()
		if bad.GetFlag().Value.Type() == "bool" {
			needs = "true or false"
		}
		return fmt.Errorf("--%s needs %s, not %q", bad.GetFlag().Name, needs, bad.GetValue())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		placeholder, _ := pflag.UnquoteUsage(bare.GetFlag())
		return fmt.Errorf("--%s needs %s", bare.GetFlag().Name, placeholder)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		letters, _, _ = strings.Cut(letters, "=")
		return fmt.Errorf("%s has no flag -%s%s", nameOf(cmd), unknown.GetSpecifiedName(), suggestion("--", letters, names))
	}
	return fmt.Errorf("%s has no flag --%s%s", nameOf(cmd), unknown.GetSpecifiedName(), suggestion("--", unknown.GetSpecifiedName(), names))
}

// onlyWith returns an error if any of some flags is given without the one that gives it a use.
func onlyWith(cmd *cobra.Command, needed string, flags ...string) error {
	for _, name := range flags {
		if cmd.Flag(name).Changed && !cmd.Flag(needed).Changed {
			return fmt.Errorf("--%s needs --%s", name, needed)
		}
	}
	return nil
}

func eachPair(flag string, pairs []string, use func(name, value string) error) error {
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return fmt.Errorf("%s needs NAME=VALUE, not %q", flag, pair)
		}
		if err := use(name, value); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
}
