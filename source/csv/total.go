package csv

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prism/prism/source/internal/total"
)

var totalLabels = []string{
	"total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt",
	"totalt", "summa", "razem", "yhteensä", "totale", "totaal", "total général", "total general", "合計", "合计", "総計", "总计", "итого",
}

// isTotal reports whether a record is labelled as the sum of the others, perhaps with a remark in brackets.
func (r record) isTotal() bool {
	label := cmp.Or(r.cells...)
	if i := strings.IndexAny(label, "(["); i >= 0 {
		label = label[:i]
	}
	return slices.Contains(totalLabels, strings.ToLower(strings.Trim(label, " :*"))) && r.hasNumber()
}

// checkTotals warns of a row of totals, which would double every sum. Where its label comes up again, it is a category.
func (s *file) checkTotals(ctx context.Context, sample []byte, skipped int) (err error) {
	if s.startsWithTotal(sample[s.start:]) {
		s.warn("remove it from the file, or leave it out with a filter transform", "the first row of %q looks like a total, but was read as a row", s.info.Name)
	}
	from := max(s.start, s.size-tailSize)
	tail := sample[min(from, int64(len(sample))):]
	if int64(len(sample)) < s.size {
		if tail, err = s.read(nil, from, s.size); err != nil {
			return err
		}
	}
	last := s.lastRecords(tail)
	if endsWithTotal(last) {
		s.warnings = append(s.warnings, total.Warning(s.info.Name, skipped+slices.IndexFunc(last, record.isTotal)+1))
		return nil
	}
	if from > s.start && len(last) > 0 {
		last = last[:len(last)-1] // it may be the end of a row, with its cells in the wrong columns
	}
	if at := slices.IndexFunc(last, record.hasNumber); at >= 0 && at <= total.MostNotes && s.endsWithSums(ctx, last[at:]) {
		s.warnings = append(s.warnings, total.Warning(s.info.Name, skipped+at+1))
	}
	return ctx.Err()
}

func (s *file) startsWithTotal(body []byte) bool {
	body = bytes.TrimLeft(body, "\r\n")
	line, rest := cutLine(body)
	first := read(line, s.dialect, false).records
	return len(first) == 1 && first[0].isTotal() && !bytes.Contains(rest, []byte(cmp.Or(first[0].cells...))) &&
		len(read(rest, s.dialect, false).records) > 1
}

// lastRecords reads the last lines of some text, last first. Each is read alone, since the text may start inside quotes.
func (s *file) lastRecords(text []byte) (records []record) {
	const enough = 32
	for len(text) > 0 && len(records) < enough {
		text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
		cut := bytes.LastIndexAny(text, "\r\n") + 1
		if line := read(text[cut:], s.dialect, false).records; len(line) > 0 {
			records = append(records, line[0])
		} else if len(records) > 0 {
			records[len(records)-1].afterGap = true
		}
		text = text[:cut]
	}
	return records
}

// endsWithTotal reports whether only notes follow the one total among some records, which come last first.
// Notes have no number, or are a few lines that stand apart.
func endsWithTotal(records []record) bool {
	at := slices.IndexFunc(records, record.isTotal)
	if at < 0 {
		return false
	}
	notes, above := records[:at], records[at+1:]
	return len(above) > 1 && !slices.ContainsFunc(above, record.isTotal) &&
		(!slices.ContainsFunc(notes, record.hasNumber) || at <= total.MostNotes && notes[at-1].afterGap)
}
