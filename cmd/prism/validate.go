package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/spec"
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
		Args: specArgs(true),
		RunE: func(_ *cobra.Command, specs []string) error {
			s, err := a.session(f)
			if s == nil {
				return err
			}
			for _, path := range specs {
				problems := s.validate(path)
				for i := range problems {
					if f.strict {
						problems[i].Severity = diag.Error
					}
				}
				s.report(problems, nil)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&f.strict, "strict", false, "make every warning an error")
	cmd.Flags().StringArrayVar(&f.limits, "limit", nil, "change a limit, as `NAME=VALUE` (repeatable)")
	return cmd
}

func (s *session) validate(path string) diag.List {
	name, text, err := s.read(path)
	if err != nil {
		return diag.From(err, diag.SpecUnreadable, "")
	}
	doc, parsed := spec.Parse(name, text, s.limits)
	if doc == nil {
		return parsed
	}
	chart, err := s.engine.CompileNamed(name, text)
	compiled := diag.From(err, diag.InternalError, "")
	if err == nil {
		compiled = chart.Warnings()
	}
	// Compiling repeats the warnings of parsing, which the schema may have made errors.
	compiled = slices.DeleteFunc(compiled, func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(parsed, func(p diag.Diagnostic) bool { return p.Code == d.Code && p.Pointer == d.Pointer })
	})
	return append(schema.Validate(doc, parsed), compiled...)
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a spec",
		Example: "  prism schema > prism.schema.json",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			_, err := a.stdout.Write(schema.JSON())
			a.report(nil, err)
		},
	}
}
