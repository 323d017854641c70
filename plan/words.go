package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/locate"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// shownLength is the most characters of a value that a warning quotes.
const shownLength = 40

// word counts the values that are not numbers, in a field that should hold numbers.
type word struct {
	field dag.Field
	count int64
	text  string // the least of them, which does not depend on the order of batches
}

func isWord(v table.Value) bool {
	return !v.IsNumber() && !numeric.Missing(v) && math.IsNaN(numeric.Of(v, nil))
}

// noteWords looks for values that are present and are not numbers.
func (c *call) noteWords(f dag.Field, col table.Column) {
	if !numeric.Textual(col) {
		return
	}
	found := word{field: f}
	for row := range col.Len() {
		if v := col.ValueAt(row); isWord(v) {
			if found.count++; found.count == 1 || v.String() < found.text {
				found.text = v.String()
			}
		}
	}
	if found.count == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.words, func(w word) bool { return w.field == f }); i >= 0 {
		c.words[i] = word{f, c.words[i].count + found.count, min(c.words[i].text, found.text)}
	} else {
		c.words = append(c.words, found)
	}
}

func (c *call) reportWords() {
	for _, w := range c.words {
		name := w.field.Column()
		first, where := c.firstFailure(name, w.text, isWord)
		what := fmt.Sprintf("%d values that are not numbers, such as", w.count)
		if w.count == 1 {
			what = "one value that is not a number,"
		}
		remedy := `convert them with a calculate, filter them out, or use the type "nominal"`
		if strings.HasSuffix(first, "%") {
			remedy = fmt.Sprintf("to read 12%% as 0.12, calculate parseFloat(replace(datum[%q], ',', '.')) / 100", name)
		}
		c.Warn(diag.Warnf(diag.ResolveUnparsed, c.place(w.field), "%q is quantitative, but has %s %.*q%s", name, what, shownLength, first, where).
			WithHint("those rows, or the sums that they are in, are not drawn; %s", remedy))
	}
}

// firstFailure returns the first value of a column that fails, and words that say where it is.
// Rows do not carry their lines, so the file is searched. Where that cannot be done, it returns the example.
func (c *call) firstFailure(column, example string, fails func(table.Value) bool) (text, where string) {
	filtered := false
	for u := range c.v.parent().lineage {
		if u.makes(column) {
			break
		}
		if filtered = filtered || u.Selective; u.feed == nil {
			continue
		}
		s, _ := u.feed.opened.Peek()
		// A filter may have removed the file's first failure, but it has let the example through.
		if cell, ok := locate.In(c.ctx, s, column, func(v table.Value) bool { return (!filtered || v.String() == example) && fails(v) }); ok {
			return cell.Text, fmt.Sprintf(" at line %d of %q", cell.Line, cell.File)
		}
	}
	return example, ""
}
