package plan

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// numberMark follows a [Field.Number] in a description. It keeps nodes that warn apart from those that do not, and is not shown.
const numberMark = "\x00"

// word is a value that is not a number, in a field that should hold numbers.
type word struct {
	field Field
	text  string // the least of them, which does not depend on the order of batches
}

// noteWords looks for values that are present and are not numbers.
func (c *call) noteWords(f Field, col table.Column) {
	if !numeric.Textual(col) {
		return
	}
	var least string
	for row := range col.Len() {
		if v := col.ValueAt(row); !v.IsNumber() && !numeric.Missing(v) {
			if x := numeric.Of(v, nil); x != x && (least == "" || v.String() < least) {
				least = v.String()
			}
		}
	}
	if least == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.words, func(w word) bool { return w.field == f }); i >= 0 {
		c.words[i].text = min(c.words[i].text, least)
	} else {
		c.words = append(c.words, word{f, least})
	}
}

func (c *call) reportWords() {
	const shown = 40
	for _, w := range c.words {
		c.warn(diag.Warnf(diag.Unparsed, c.place(w.field), "%q is quantitative, but has values that are not numbers, such as %.*q", w.field.Column(), shown, w.text).
			WithHint(`those rows, or the sums that they are in, are not drawn; convert them with a calculate, filter them out, or use the type "nominal"`))
	}
}
