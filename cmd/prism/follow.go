package main

import (
	"bufio"
	"context"
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/spf13/cobra"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

type followFlags struct {
	on   bool
	from string
	poll time.Duration
}

func (f *followFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.on, "follow", false, "print the rows that each append adds to an Iceberg or Paimon table, until interrupted; JSON is one object a line")
	flags.StringVar(&f.from, "from", "latest", "with --follow, start after this `SNAPSHOT`: an id or latest; or from the earliest")
	aDuration.define(flags, &f.poll, "poll", "1s", "with --follow, look for commits once in each `DURATION`")
}

func (f *followFlags) check(cmd *cobra.Command, drawn bool, output string) error {
	if f.on && (drawn || !isStdout(output)) {
		return errors.New("--follow writes rows to standard output, so it cannot have --drawn or -o")
	}
	return onlyWith(cmd, "follow", "from", "poll")
}

// follow prints a header once, and then each commit's rows as soon as they are read.
func (s *session) follow(ctx context.Context, chart *prism.Chart, f *followFlags, format string, formulas bool) {
	s.progress.End()
	from := source.Follow{Earliest: f.from == "earliest", Poll: f.poll}
	if !from.Earliest && f.from != "latest" {
		from.After = f.from
	}
	out, started, warned := bufio.NewWriter(s.stdout), false, ""
	err := chart.Follow(ctx, from, func(a prism.Appended) error {
		if len(a.Warnings) > 0 && a.Warnings.Error() != warned {
			warned = a.Warnings.Error()
			s.report(a.Warnings, nil)
		}
		rows := rowFormat(a.Rows, format, formulas)
		if format == "json" {
			rows.Head, rows.Row = "", func(dst []byte, i int) []byte { return append(a.Rows.Row(i).AppendJSON(dst), '\n') }
		}
		// A failed write is reported by Flush.
		for i := range a.Rows.Len() {
			if !started {
				_, _ = out.WriteString(rows.Head)
				started = true
			}
			_, _ = out.Write(rows.Row(out.AvailableBuffer(), i))
		}
		return out.Flush()
	}, s.options...)
	if ctx.Err() == nil {
		s.report(nil, err)
	}
}
