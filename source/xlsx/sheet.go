package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// row holds the cells that are not empty, from left to right. There is at least one.
type row struct {
	number int // from 1
	cells  []cell
}

type cell struct {
	column int // from 0
	value  table.Value
}

const (
	cellSize   = 48 // bytes, with room for a slice to grow
	maxColumns = 1 << 14
)

func (r row) find(column int) (int, bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

// position reads a reference such as "AB12".
func position(ref string) (column, row int, ok bool) {
	i := 0
	for ; i < len(ref) && i < 3 && ref[i]|0x20 >= 'a' && ref[i]|0x20 <= 'z'; i++ {
		column = column*26 + int(ref[i]|0x20-'a') + 1
	}
	row, err := strconv.Atoi(ref[i:])
	return column - 1, row, err == nil && column > 0 && column <= maxColumns && row > 0
}

func reference(column, row int) string {
	letters := ""
	for column++; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(row)
}

// sheetReader gathers the rows of a sheet.
type sheetReader struct {
	*book
	rows           []row
	number, column int // of the last cell, since references may be left out
	merges         []string
	unsaved        int // formulas with no value
	firstUnsaved   string
}

func (b *book) readSheet(s sheet) ([]row, error) {
	r := &sheetReader{book: b}
	if err := b.scan(s.part, r.visit); err != nil {
		return nil, err
	}
	if r.unsaved > 0 {
		b.warn("open the workbook in a spreadsheet and save it, which works them out",
			"%d of the formulas in %q have no saved value, and were read as empty; the first is in %s", r.unsaved, b.name, r.firstUnsaved)
	}
	return r.rows, r.fillMerges()
}

func (r *sheetReader) visit(x *scanner) error {
	switch {
	case x.opens("c"):
		return r.cell(x)
	case x.opens("row"):
		number, _ := strconv.Atoi(x.attr("r"))
		r.number, r.column = cmp.Or(number, r.number+1), -1
	case x.opens("mergeCell"):
		r.merges = append(r.merges, x.attr("ref"))
	}
	return nil
}

func (r *sheetReader) cell(x *scanner) error {
	r.column++
	if ref := x.attr("r"); ref != "" {
		var ok bool
		if r.column, r.number, ok = position(ref); !ok {
			return fmt.Errorf("%.20q is not the name of a cell", ref)
		}
	}
	kind, styled, text, formula := x.attr("t"), x.attr("s"), "", false
	for depth, empty := x.depth, x.empty; !empty && x.inside(depth); {
		switch {
		case x.name == "v" && x.closing:
			text = x.before
		case x.opens("is"):
			kind, text = "inlineStr", x.richText()
		case x.opens("f"):
			formula = true
		}
	}
	if text == "" {
		if formula && kind != "str" {
			if r.unsaved++; r.unsaved == 1 {
				r.firstUnsaved = reference(r.column, r.number)
			}
		}
		return nil
	}
	v, ok := r.value(kind, styled, text)
	switch {
	case !ok:
		return fmt.Errorf("the cell %s has the value %.40q, which is not of its type", reference(r.column, r.number), text)
	case v.Kind() == table.KindString && strings.TrimSpace(v.Str()) == "":
		return nil
	}
	return r.add(v)
}

func (r *sheetReader) add(v table.Value) error {
	if n := len(r.rows); n == 0 || r.rows[n-1].number < r.number {
		width := 0
		if n > 0 {
			width = min(len(r.rows[n-1].cells), 64)
		}
		r.rows = append(r.rows, row{r.number, make([]cell, 0, width)})
		if err := r.opts.Limits.Check(limits.Rows, float64(n), "", "the rows of "+r.name); err != nil {
			return err
		}
	}
	last := &r.rows[len(r.rows)-1]
	if n := len(last.cells); last.number != r.number || r.column >= maxColumns || (n > 0 && last.cells[n-1].column >= r.column) {
		return fmt.Errorf("the cell %s is out of order", reference(r.column, r.number))
	}
	last.cells = append(last.cells, cell{r.column, v})
	return r.take(cellSize)
}

func (r *sheetReader) value(kind, styled, text string) (table.Value, bool) {
	switch kind {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(r.texts) {
			return table.Null(), false
		}
		return table.String(r.texts[i]), true
	case "inlineStr":
		return table.String(strings.Clone(text)), true // or it would keep the whole sheet's XML in memory
	case "str", "e":
		return table.String(strings.Clone(unescapeCodes(text))), true
	case "b":
		b, err := strconv.ParseBool(strings.TrimSpace(text))
		return table.Bool(b), err == nil
	case "d":
		for _, layout := range [...]string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339} {
			if t, err := time.Parse(layout, text); err == nil {
				return wallTime(t.UnixMicro()), true
			}
		}
		return table.String(strings.Clone(unescapeCodes(text))), true // such as a time of day
	}
	var s style
	if i, _ := strconv.Atoi(cmp.Or(styled, "0")); i >= 0 && i < len(r.styles) {
		s = r.styles[i]
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if n >= 1<<53 || n <= -1<<53 {
		if exact, err := strconv.ParseInt(text, 10, 64); err == nil {
			return table.Int(exact), true
		}
	}
	return s.value(n, r.from1904), err == nil
}

// fillMerges repeats a cell that is merged downwards in each of its rows, as a reader of the sheet takes it.
func (r *sheetReader) fillMerges() error {
	for _, ref := range r.merges {
		first, last, _ := strings.Cut(ref, ":")
		column, top, ok := position(first)
		_, bottom, _ := position(last)
		at, found := slices.BinarySearchFunc(r.rows, top, func(r row, number int) int { return cmp.Compare(r.number, number) })
		if !ok || !found {
			continue
		}
		i, found := r.rows[at].find(column)
		for below := at + 1; found && below < len(r.rows) && r.rows[below].number <= bottom; below++ {
			place, taken := r.rows[below].find(column)
			if taken {
				break
			}
			if err := cmp.Or(r.take(cellSize), r.ctx.Err()); err != nil {
				return err
			}
			r.rows[below].cells = slices.Insert(r.rows[below].cells, place, r.rows[at].cells[i])
		}
	}
	return nil
}
