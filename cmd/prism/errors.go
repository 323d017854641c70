package main

import (
	"fmt"
	"io"
	"slices"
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
  prism errors unknown_field
  prism errors`,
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

// explainCode takes a code in either case, even with the "error[…]" around it, or enough of its words to tell it by.
// Words that several codes have list those.
func explainCode(entries []codes.Entry, typed string) (string, error) {
	const prefix = "PRISM_"
	name := strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	name = strings.TrimPrefix(strings.Trim(name[strings.IndexByte(name, '[')+1:], "]: "), prefix)
	found := slices.DeleteFunc(slices.Clone(entries), func(e codes.Entry) bool { return !strings.Contains(string(e.Code)+"_", "_"+name+"_") })
	if i := slices.IndexFunc(found, func(e codes.Entry) bool { return string(e.Code) == prefix+name }); i >= 0 {
		found = found[i : i+1]
	}
	if len(found) == 1 {
		return fmt.Sprintf("%s\n\n%s", found[0].Code, found[0].Text()), nil
	} else if len(found) > 1 {
		return listCodes(found), nil
	}
	// A misspelling may have the stage, or leave it out.
	for _, parts := range [...]int{2, 3} {
		names := mapped(entries, func(e codes.Entry) string { return strings.SplitN(string(e.Code), "_", parts)[parts-1] })
		if near, ok := diag.Nearest(name, names); ok {
			return "", fmt.Errorf("there is no code %q; did you mean %s?", typed, entries[slices.Index(names, near)].Code)
		}
	}
	return "", fmt.Errorf("there is no code %q; prism errors lists them", typed)
}
