package catalog

import (
	"fmt"
	"slices"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Each source that is appended to a table gets the next number, and a file lists the runs of rows that it has from
// each. That is how a repeat is noticed, and how a deletion tells its rows from those of the first copy.

// keptAppends is how many appends are still known after a compaction, which must keep a manifest from growing for ever.
const keptAppends = 256

// appendField is the name by which a deletion reads the number of a row's append.
func appendField(def *stored.Table) string {
	name := "_append"
	for def.Index(name) >= 0 {
		name = "_" + name
	}
	return name
}

// lastAppend returns the highest number that has been given.
func lastAppend(m *stored.Manifest) int64 {
	last := m.CompactedAt
	for _, f := range m.Files() {
		for _, run := range f.Runs {
			last = max(last, run.Append)
		}
	}
	return last
}

// runsOf returns runs that cover a file. Appends up to the number forgotten are not known, in any file,
// so that a number finds all of its rows or none.
func runsOf(f *stored.File, forgotten int64) []stored.Run {
	runs, left := slices.Clone(f.Runs), f.Rows
	for i, run := range runs {
		if run.Rows <= 0 || run.Rows > left {
			return []stored.Run{{Rows: f.Rows}}
		} else if left -= run.Rows; run.Append <= max(forgotten, 0) {
			runs[i] = stored.Run{Rows: run.Rows}
		}
	}
	if left > 0 {
		return []stored.Run{{Rows: f.Rows}}
	}
	return runs
}

// forgotten returns the number up to which compaction has let appends go.
func (v *version) forgotten() int64 { return v.CompactedAt - keptAppends }

// liveRuns is runsOf without the deleted rows.
func (v *version) liveRuns(f *stored.File, forgotten int64) []stored.Run {
	runs, first := runsOf(f, forgotten), int64(0)
	for i, run := range runs {
		runs[i].Rows -= int64(len(within(v.deleted[f.Path], first, int(run.Rows))))
		first += run.Rows
	}
	return slices.DeleteFunc(runs, func(run stored.Run) bool { return run.Rows == 0 })
}

// deal gives some new files the runs that they were filled from.
func deal(runs []stored.Run, files []*stored.File) {
	runs = slices.Clone(runs)
	for _, f := range files {
		f.Runs = nil
		for left := f.Rows; left > 0 && len(runs) > 0; {
			piece := runs[0]
			piece.Rows = min(piece.Rows, left)
			if n := len(f.Runs); n > 0 && f.Runs[n-1].Append == piece.Append {
				f.Runs[n-1].Rows += piece.Rows
			} else {
				f.Runs = append(f.Runs, piece)
			}
			if left, runs[0].Rows = left-piece.Rows, runs[0].Rows-piece.Rows; runs[0].Rows == 0 {
				runs = runs[1:]
			}
		}
		if len(f.Runs) == 1 && f.Runs[0].Append == 0 {
			f.Runs = nil
		}
	}
}

// appendNumbers returns the column of [appendField] for the n rows from first of a file with these runs.
func appendNumbers(runs []stored.Run, first int64, n int) table.Column {
	b, start := table.NewBuilder(table.KindInt, n), int64(0)
	for _, run := range runs {
		v := table.Null()
		if run.Append > 0 {
			v = table.Int(run.Append)
		}
		for range min(start+run.Rows, first+int64(n)) - max(start, first) {
			b.Append(v)
		}
		start += run.Rows
	}
	return b.Column()
}

// intake is what the sources of one call put into an output.
type intake struct {
	out     *output
	sources []intakeSource
	runs    map[*outputPart][]stored.Run // numbered from 1
	counted map[*outputPart]int64
}

type intakeSource struct {
	name, digest string
	rows         int64
}

func newIntake(out *output) *intake {
	return &intake{out: out, runs: map[*outputPart][]stored.Run{}, counted: map[*outputPart]int64{}}
}

// took notes that the rows which the output has gained came from one source.
func (in *intake) took(name, digest string) {
	src := intakeSource{name: name, digest: digest}
	for _, part := range in.out.parts {
		rows := part.writer.Rows - in.counted[part]
		for _, f := range part.Files {
			rows += f.Rows
		}
		if rows > 0 {
			in.runs[part] = append(in.runs[part], stored.Run{Rows: rows, Append: int64(len(in.sources)) + 1, Digest: digest})
			in.counted[part], src.rows = in.counted[part]+rows, src.rows+rows
		}
	}
	if src.rows > 0 {
		in.sources = append(in.sources, src)
	}
}

// follow numbers the sources as the next appends to a table, and warns of each that repeats another.
func (in *intake) follow(v *version) (warnings diag.List) {
	last := lastAppend(v.Manifest)
	for part, runs := range in.runs {
		runs = slices.Clone(runs)
		for i := range runs {
			runs[i].Append += last
		}
		deal(runs, part.Files)
	}
	earlier := map[string]stored.Run{} // by digest: the first such append, with its rows that are left
	note := func(run stored.Run) {
		if have, ok := earlier[run.Digest]; !ok || run.Append < have.Append {
			earlier[run.Digest] = run
		} else if run.Append == have.Append {
			have.Rows += run.Rows
			earlier[run.Digest] = have
		}
	}
	for _, f := range v.Files() {
		for _, run := range v.liveRuns(f, v.forgotten()) {
			note(run)
		}
	}
	for i, src := range in.sources {
		number, def := last+int64(i)+1, in.out.def
		if first, ok := earlier[src.digest]; ok {
			what := fmt.Sprintf("append %d", first.Append)
			if first.Append > last {
				what = in.sources[first.Append-last-1].name + ", named before it"
			} else if first.Rows < src.rows {
				what += fmt.Sprintf(" (with %d of %d not deleted)", first.Rows, src.rows)
			}
			warnings = append(warnings, diag.Warnf(diag.CatalogRepeated, "", "%s, which is append %d of the table %q, has exactly the rows of %s, so they are there again", src.name, number, def.Name, what).
				WithHint("if that was not meant, undo it with prism table delete %s --where '%s == %d'", def.Name, appendField(def), number))
		}
		note(stored.Run{Rows: src.rows, Append: number, Digest: src.digest})
	}
	return warnings
}
