package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/spec/schema"
)

func (a *app) validateCommand() *cobra.Command {
	f := &chartFlags{}
	cmd := &cobra.Command{
		Use:   "validate SPEC...",
		Short: "Check specs without drawing them",
		Long:  "Validate checks each spec against Prism's JSON Schema, and compiles it. It reads no data. An unknown property is an error.",
		Example: `  prism validate sales.vl.json
  prism validate charts/*.vl.yaml --strict --diagnostics json`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			s, err := a.session(f)
			if s == nil {
				return err
			}
			specs = globbed(specs)
			s.progress.Count(len(specs), "specs")
			for i := 0; i < len(specs) && s.report(nil, cmd.Context().Err()); i++ {
				s.progress.Step(s.report(strictly(f.strict, s.validate(specs[i])), nil))
			}
			return nil
		},
	}
	f.register(cmd.Flags(), "param", "data", "theme", "config", "font", "timezone", "locale", "now", "seed", "threads")
	a.registerCatalogs(cmd.Flags()) // for stored functions
	return cmd
}

func (s *session) validate(path string) diag.List {
	name, text, err := s.read(path)
	if err != nil {
		return diag.From(err, diag.SpecUnreadable, "")
	}
	parsed := schema.Validate(name, text, s.limits)
	chart, err := s.engine.CompileNamed(name, text)
	compiled := diag.From(err, diag.InternalError, "")
	if err == nil {
		compiled = chart.Warnings()
	}
	// Compiling repeats what parsing found, and the schema may have made its warnings errors.
	compiled = slices.DeleteFunc(compiled, func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(parsed, func(p diag.Diagnostic) bool { return p.Code == d.Code && p.Pointer == d.Pointer })
	})
	return append(parsed, compiled...)
}
