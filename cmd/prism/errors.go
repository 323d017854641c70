package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/codes"
)

func (a *app) errorsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "errors [CODE]",
		Short: "Explain a diagnostic's code, or list them all",
		Example: `  prism errors PRISM_RESOLVE_UNKNOWN_FIELD
  prism errors`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeCode,
		RunE: func(_ *cobra.Command, args []string) error {
			entries, err := codes.All()
			if !a.report(nil, err) {
				return nil
			}
			text := listCodes(entries)
			if len(args) > 0 {
				if text, err = explainCode(entries, args[0]); err != nil {
					return err
				}
			}
			_, err = io.WriteString(a.stdout, text)
			a.report(nil, err)
			return nil
		},
	}
}

func listCodes(entries []codes.Entry) string {
	var list strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&list, "%-35s %s\n", e.Code, e.Means)
	}
	return list.String()
}

// explainCode takes a code in either case, with or without its prefix.
func explainCode(entries []codes.Entry, typed string) (string, error) {
	const prefix = "PRISM_"
	name := strings.TrimPrefix(strings.ToUpper(typed), prefix)
	names := make([]string, len(entries))
	for i, e := range entries {
		if names[i] = strings.TrimPrefix(string(e.Code), prefix); names[i] == name {
			return fmt.Sprintf("%s\n\n%s", e.Code, e.Text()), nil
		}
	}
	if near, ok := diag.Nearest(name, names); ok {
		return "", fmt.Errorf("there is no code %q; did you mean %s%s?", typed, prefix, near)
	}
	return "", fmt.Errorf("there is no code %q; prism errors lists them", typed)
}

func completeCode(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if entries, err := codes.All(); err == nil && len(args) == 0 {
		for _, e := range entries {
			names = append(names, cobra.CompletionWithDesc(string(e.Code), e.Means))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
