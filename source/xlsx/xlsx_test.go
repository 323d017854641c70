package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

func openBytes(data []byte, opts source.Options) (source.Source, error) {
	return opener.Opener{Formats: []source.Format{Format()}}.OpenFile(context.Background(), source.BytesFile(source.FileInfo{Name: "f.xlsx"}, data), opts)
}

func check(t *testing.T, name string, data []byte, settings source.Settings, wantRows, wantMessage string) {
	t.Helper()
	if rows, message := sourcetest.Print(openBytes(data, source.Options{Settings: settings})); rows != wantRows || !sourcetest.Mentions(message, wantMessage) {
		t.Errorf("%s: got %q and %q, want %q and %q", name, rows, message, wantRows, wantMessage)
	}
}

type parts = map[string]string

func zipped(files parts) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		part, _ := w.Create(name)
		_, _ = io.WriteString(part, files[name])
	}
	_ = w.Close()
	return out.Bytes()
}

// workbook has a hidden sheet, the given one, and a blank one. The styles from 1 are a date, a time, a postal code and a duration.
func workbook(sheet string) parts {
	return parts{
		"xl/workbook.xml": `<?xml version="1.0"?><x:workbook><x:sheet name="Old" state="hidden" r:id="a"/><x:sheet name='A > B' r:id="b"/><x:sheet name="Blank" r:id="c"/></x:workbook>`,
		"xl/_rels/workbook.xml.rels": `<R><Relationship Id="a" Type="x/worksheet" Target="a.xml"/><Relationship Id="b" Type="x/worksheet" Target="/xl/B.xml"/>
			<Relationship Id="c" Type="x/worksheet" Target="c.xml"/><Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="t.xml"/></R>`,
		"xl/styles.xml": `<s><numFmt numFmtId="164" formatCode="00000"/><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs></s>`,
		"xl/t.xml": `<sst><si/><si><r><t>a&amp;</t></r><r><t xml:space="preserve"> b_x000A__x005F_x0041_</t></r><rPh><t>no</t></rPh></si><si><t><![CDATA[<c>]]><!-- > -->d</t></si></sst>`,
		"xl/a.xml": grid("old\n1"), "xl/b.xml": sheet, "xl/c.xml": "<worksheet><sheetData/></worksheet>",
	}
}

// grid writes lines of cells with | between them. A cell is XML, a number with an optional @style, or text; ' makes a number text.
func grid(text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		out.WriteString("<row>")
		for c := range strings.SplitSeq(line, "|") {
			number, style, _ := strings.Cut(c, "@")
			if _, err := strconv.ParseFloat(number, 64); err == nil {
				c = fmt.Sprintf(`<c s="%s"><v>%s</v></c>`, style, number)
			} else if !strings.HasPrefix(c, "<") {
				c = `<c t="inlineStr"><is><t>` + strings.TrimPrefix(c, "'") + "</t></is></c>"
			}
			out.WriteString(c)
		}
		out.WriteString("</row>")
	}
	return "<worksheet><sheetData>" + out.String() + "</sheetData></worksheet>"
}

func TestFilesFromPandas(t *testing.T) {
	const sales = "region:string|day:date|at:timestamp|n:int|price:float|paid:bool\nN & <S>|2026-01-02|2026-01-02T00:00:00|1|0.1|true\n" +
		"N & <S>|null|2026-01-02T09:30:15|2|null|false\nNA|1999-12-31|null|3|-2.5|true"
	for _, name := range []string{"openpyxl.xlsx", "xlsxwriter.xlsx"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		check(t, name, data, source.Settings{}, sales, `more than one sheet, and "Sales" was read`)
		check(t, name, data, source.Settings{Sheet: "sales "}, sales, "")
		check(t, name, data, source.Settings{Sheet: "2"}, "region:string|n:int|price:float\nN & <S>|1|0.1\nN & <S>|2|null\nNA|3|-2.5", "")
		check(t, name, data, source.Settings{Sheet: "Sale"}, "", `did you mean "Sales"`)
		check(t, name, data, source.Settings{Sheet: "3"}, "", `one of "Sales", "Merged"`)
		check(t, name, data[:len(data)/2], source.Settings{}, "", `cannot read "f.xlsx" as a workbook`)
	}
}

func TestSheets(t *testing.T) {
	const ab = "a:string|b:int\nx|1\ny|2"
	for _, c := range []struct {
		name, cells   string
		settings      source.Settings
		rows, message string
	}{
		{name: "margins and empty rows", cells: "\n|a||b|\n|x||1\n\n|y||2| ", rows: ab},
		{name: "title", cells: "Sales\na|b\nx|1\ny|2", rows: ab, message: "format.skip to 1 "},
		{name: "notes", cells: "Sales\nAs of|45000@1\n\na|b\nx|1\ny|2", rows: ab, message: "taken to be row 4"},
		{name: "many titles", cells: "One\nTwo\nThree\na|b\nx|1", rows: "a:string|b:int\nx|1", message: "row 4"},
		{name: "groups", cells: "|Sales|\nk|a|b\nx|1|2", rows: "k:string|a:int|b:int\nx|1|2", message: "row 2"},
		{name: "skip", cells: "p|q\na|b\nx|1\ny|2", settings: source.Settings{Skip: new(1)}, rows: ab},
		{name: "skip everything", cells: "a", settings: source.Settings{Skip: new(1)}, message: "no cells below row 1"},
		{name: "no header", cells: "x|1\ny|2", settings: source.Settings{Header: []string{"a", "b"}}, rows: ab},
		{name: "only a header", cells: "a|b", rows: "a:any|b:any"},
		{name: "one column", cells: "a\nx\n\ny", rows: "a:string\nx\ny"},
		{name: "an index", cells: "|a\n0|x\n1|y", rows: "column1:int|a:string\n0|x\n1|y"},
		{name: "sparse rows", cells: "a|b|c\nx\ny|2", rows: "a:string|b:int|c:any\nx|null|null\ny|2|null"},
		{name: "names", cells: " a |2024|a\n1|2|3", rows: "a:int|2024:int|a_2:int\n1|2|3", message: `"a_2"`},
		{name: "units", cells: "a|b\n-|kg\nx|1\ny|2", rows: "a:string|b:string\n-|kg\nx|1\ny|2", message: "looks like units"},
		{name: "total", cells: "a|b\nx|1\ny|2\nTotal|3", rows: ab + "\nTotal|3", message: "looks like a total"},
		{name: "total and note", cells: "a|b\nx|1\ny|2\nTotal|3\nSource: ONS", rows: ab + "\nTotal|3\nSource: ONS|null", message: "looks like a total"},
		{name: "skip last", cells: "a|b\nx|1\ny|2\n\nTotal|3\n|see notes|too", settings: source.Settings{SkipLast: 2}, rows: ab},
		{name: "skip too few", cells: "a|b\nx|1\ny|2\nTotal|3\nSource: ONS", settings: source.Settings{SkipLast: 1}, rows: ab + "\nTotal|3", message: "format.skipLast to 2 "},
		{name: "skip past the header", cells: "Sales\na|b\nx|1", settings: source.Settings{Skip: new(1), SkipLast: 9}, rows: "a:any|b:any"},
		{name: "unlabelled total", cells: "a|b\nx|1\ny|2\n|3", rows: ab + "\nnull|3", message: "format.skipLast to 1 "},
		{name: "any label", cells: "a|b\nx|101\ny|32\nErgebnis|133\nStand: Mai", rows: "a:string|b:int\nx|101\ny|32\nErgebnis|133\nStand: Mai|null", message: "format.skipLast to 2 "},
		{name: "counting", cells: "a|b\nx|1\ny|2\nz|3", rows: ab + "\nz|3"},
		{name: "total first", cells: "a|b\nTotal (2)|3\nx|1\ny|2", rows: "a:string|b:int\nTotal (2)|3\nx|1\ny|2", message: "looks like a total"},
		{name: "header lacking", cells: "x|1\ny|2\nz|3", rows: "x:string|1:int\ny|2\nz|3", message: "format.header"},
		{name: "dates lacking a header", cells: "45292@1|1999\n45293@1|5", rows: "2024-01-01:date|1999:int\n2024-01-02|5", message: "format.header"},
		{name: "years", cells: "a|2024\nx|1", rows: "a:string|2024:int\nx|1"},
		{name: "numbers as text", cells: "a|b\n1.5|NO\n' 1,234.5|NA\nn/a|SE\n" + `<c t="e"><v>#DIV/0!</v></c>|x`, rows: "a:float|b:string\n1.5|NO\n1234.5|NA\nnull|SE\nnull|x"},
		{name: "missing numbers", cells: "a|b\nx|-999\ny|2", settings: source.Settings{Missing: []string{"-999.0"}}, rows: "a:string|b:int\nx|null\ny|2"},
		{name: "decimal commas", cells: "a\n1.234\n'2,5", settings: source.Settings{Decimal: ","}, rows: "a:float\n1.234\n2.5"},
		{name: "dates", cells: "a\n45292@1\n-\n59@1\n61@1\n" + `<c t="d"><v>2024-02-29T00:00:00</v></c>`, rows: "a:date\n2024-01-01\nnull\n1900-02-28\n1900-03-01\n2024-02-29"},
		{name: "dates among text", cells: "a\n45292@1\n2024-01-02", rows: "a:string\n2024-01-01\n2024-01-02"},
		{name: "times", cells: "a|b|c\n0.39583333333333331@2|1.5@4|45292.999999999@1", rows: "a:string|b:float|c:date\n09:30:00|1.5|2024-01-02"},
		{name: "codes", cells: "a\n501@3\nK1A", rows: "a:string\n00501\nK1A"},
		{name: "shared text", cells: "a\n" + `<c t="s"><v>1</v></c>` + "\n" + `<c t="s"><v>2</v></c>`, rows: "a:string\na& b\n_x0041_\n<c>d"},
		{name: "formulas", cells: "a|b\n<c><f>1+1</f><v>2</v></c>|<c><f>A2</f><v/></c>", rows: "a:int|b:any\n2|null", message: "the first is in B2"},
		{name: "far corner", cells: `a` + "\n" + `<c r="XFD1048576"><v>1</v></c>`, settings: source.Settings{Skip: new(0)}, rows: "a:any|column2:int\nnull|1"},
		{name: "hidden sheet", cells: "a", settings: source.Settings{Sheet: "Old"}, rows: "old:int\n1"},
		{name: "blank sheet", cells: "a", settings: source.Settings{Sheet: "Blank"}, message: `"A > B"`},
		{name: "no such text", cells: `<c t="s"><v>9</v></c>`, message: "the cell A1"},
		{name: "disorder", cells: `a|<c r="A1"><v>1</v></c>`, message: "out of order"},
		{name: "unclosed", cells: "a\n<c><v>1</v>", message: "not well-formed"},
	} {
		check(t, c.name, zipped(workbook(grid(c.cells))), c.settings, c.rows, c.message)
	}
}

func TestACoverSheetIsPassedOver(t *testing.T) {
	files := workbook(grid("Sales\nExported on Monday"))
	files["xl/c.xml"] = grid("a|b\nx|1")
	check(t, "cover", zipped(files), source.Settings{}, "a:string|b:int\nx|1", `"Blank" was read`)
	files["xl/b.xml"] = grid("n\n1")
	check(t, "one column", zipped(files), source.Settings{}, "n:int\n1", `"A > B" was read`)
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	check(t, "zip", zipped(parts{"a.csv": "a"}), source.Settings{}, "", "a zip archive, but not an .xlsx workbook")
	check(t, "xls", []byte(compoundMagic+"\x00"), source.Settings{}, "", "an .xls workbook or has a password")
	check(t, "text", []byte("a,b\n1,2\n"), source.Settings{}, "", "set format.type")
}

func TestStyles(t *testing.T) {
	for code, want := range map[string]style{
		"General": {}, "0.00E+00": {}, `#,##0 "days"`: {}, `0\d`: {}, "[Red]0.0%": {}, "[$-409]0_s": {}, "[h]:mm": {}, "@": {}, "000": {digits: 3},
		"[$-F800]dddd, mmmm dd": {date: true}, "MMM": {date: true}, "yyyy-mm-dd h:mm": {date: true, clock: true}, "mm:ss.0": {clock: true}, "h:mm AM/PM;@": {clock: true},
	} {
		if got := styleOf(code); got != want {
			t.Errorf("%s is %+v, want %+v", code, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	// The size that a part claims is checked before any of it is unpacked, and then held to.
	claiming := func(size uint64) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		part, _ := w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", CompressedSize64: 8, UncompressedSize64: size})
		_, _ = io.WriteString(part, "<a></a> ")
		_ = w.Close()
		return out.Bytes()
	}
	check(t, "bomb", claiming(1<<30), source.Settings{}, "", "expansion")
	check(t, "liar", claiming(7), source.Settings{}, "", "as a workbook")
	data := zipped(workbook(grid("a" + strings.Repeat("\n1", 1000))))
	for want, lim := range map[string]limits.Limits{"rows": {Rows: 999}, "memory": {Memory: 50_000}} {
		if _, message := sourcetest.Print(openBytes(data, source.Options{Limits: lim})); !strings.Contains(message, "--limit "+want) {
			t.Errorf("got %q, want the limit %s", message, want)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(grid("T\n\na|b\n1@1|'2\n"+`<c r="A9" t="s"><v>1</v></c>|x`) + `<mergeCell ref="A3:A9"/>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		b := &book{ctx: t.Context()}
		_, err := b.read(source.BytesFile(source.FileInfo{}, zipped(workbook(sheet))), source.Info{})
		if d := (diag.Diagnostic{}); errors.As(err, &d) && (d.Code == diag.InternalError || d.Code == diag.ResolveInvalidTable) {
			t.Fatal(err)
		}
	})
}

func BenchmarkSheet(b *testing.B) {
	data := zipped(workbook(grid("k|day|n|x" + strings.Repeat("\nnorth|45292@1|12|3.25", 10_000))))
	for b.Loop() {
		if _, err := openBytes(data, source.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
