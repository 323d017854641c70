package xlsx

import (
	"context"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/unicode"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// book is a workbook being read.
type book struct {
	ctx      context.Context
	name     string
	opts     source.Options
	budget   *budget.Budget
	warnings diag.List

	parts          map[string]*zip.File // by name in lower case
	size, unpacked float64              // of the file, and of the parts read so far
	sheets         []sheet
	texts          []string // which cells share by position
	styles         []style
	from1904       bool
}

type sheet struct {
	name, part string
	hidden     bool
}

// open reads all but the sheets.
func (b *book) open(f source.File) error {
	if err := b.unzip(f); err != nil {
		return err
	}
	main := "xl/workbook.xml"
	if err := b.links("", func(_, kind, target string) {
		if kind == "officeDocument" {
			main = target
		}
	}); err != nil {
		return err
	}
	if b.parts[main] == nil || path.Ext(main) != ".xml" || strings.HasPrefix(main, "word/") || strings.HasPrefix(main, "ppt/") {
		return diag.Errorf(diag.SourceFormat, "", "%q is a zip archive, but not an .xlsx workbook", b.name).
			WithHint("unpack it; or if it is a spreadsheet such as .ods or .xlsb, save it as .xlsx or CSV")
	}
	worksheets, byKind := map[string]string{}, map[string]string{}
	if err := b.links(main, func(id, kind, target string) {
		if byKind[kind] = target; kind == "worksheet" {
			worksheets[id] = target
		}
	}); err != nil {
		return err
	}
	if err := b.scan(main, func(x *scanner) error {
		switch {
		case x.opens("workbookPr"):
			b.from1904 = x.attr("date1904") == "1" || x.attr("date1904") == "true"
		case x.opens("sheet") && worksheets[x.attr("id")] != "": // others hold only a chart
			b.sheets = append(b.sheets, sheet{x.attr("name"), worksheets[x.attr("id")], strings.HasSuffix(x.attr("state"), "idden")})
		}
		return nil
	}); err != nil {
		return err
	}
	if err := b.readStyles(byKind["styles"]); err != nil {
		return err
	}
	return b.scan(byKind["sharedStrings"], func(x *scanner) error {
		if !x.opens("si") {
			return nil
		}
		b.texts = append(b.texts, x.richText())
		return b.take(32)
	})
}

func (b *book) unzip(f source.File) error {
	size := f.Info().Size
	head := make([]byte, min(size, int64(len(compoundMagic))))
	if err := source.ReadRange(f, head, 0); err != nil {
		return err
	}
	if string(head) == compoundMagic {
		return diag.Errorf(diag.SourceFormat, "", "%q is an .xls workbook or has a password, and cannot be read", b.name).
			WithHint("save it as .xlsx with no password, or as CSV")
	}
	if f.Info().Remote { // unzipping makes many small reads
		if err := b.take(size); err != nil {
			return err
		}
		whole := make([]byte, size)
		if err := source.ReadRange(f, whole, 0); err != nil {
			return err
		}
		f = source.BytesFile(f.Info(), whole)
	}
	archive, err := zip.NewReader(f, size)
	if archive == nil { // with an archive, the error is about names, which are never used as paths
		return err
	}
	b.size, b.parts = float64(size), make(map[string]*zip.File, len(archive.File))
	for _, part := range archive.File {
		b.parts[partName("", part.Name)] = part
	}
	return nil
}

// partName resolves a name that is written in a part in the given folder.
func partName(folder, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); !strings.HasPrefix(name, "/") {
		name = folder + "/" + name
	}
	return strings.ToLower(path.Clean("/" + name)[1:])
}

func (b *book) take(bytes int64) error { return b.budget.Take(bytes, "", b.name) }

// links visits the relationships of a part, or of the whole file.
func (b *book) links(part string, visit func(id, kind, target string)) error {
	folder, base := path.Split(part)
	name := folder + "_rels/" + base + ".rels"
	if b.parts[name] == nil {
		return nil
	}
	return b.scan(name, func(x *scanner) error {
		if x.opens("Relationship") {
			visit(x.attr("Id"), path.Base(x.attr("Type")), partName(folder, x.attr("Target")))
		}
		return nil
	})
}

// unpack returns a part's text. The archive's reader fails rather than exceed the size that is checked here.
func (b *book) unpack(name string) (string, error) {
	part := b.parts[name]
	if part == nil {
		return "", fmt.Errorf("its part %q is missing", name)
	}
	size := float64(part.UncompressedSize64)
	if b.unpacked += size; b.unpacked > limits.ExpansionFloor {
		if err := b.opts.Limits.Check(limits.Expansion, float64(int64(min(b.unpacked/b.size, 1e18))), "", "the growth of "+b.name); err != nil {
			return "", err
		}
	}
	if err := b.take(int64(min(size, 1e18))); err != nil {
		return "", err
	}
	r, err := part.Open()
	if err != nil {
		return "", err
	}
	defer func() { _ = r.Close() }()
	var text strings.Builder
	text.Grow(int(size))
	for err == nil && b.ctx.Err() == nil {
		_, err = io.CopyN(&text, r, 4<<20)
	}
	if err != io.EOF { //nolint:errorlint // CopyN returns it bare
		return "", fmt.Errorf("in its part %q: %w", name, err)
	}
	if s := text.String(); strings.HasPrefix(s, "\xff\xfe") || strings.HasPrefix(s, "\xfe\xff") {
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().String(s)
	}
	return text.String(), nil
}

// scan visits each tag of a part. A workbook need not have every kind of part, so the name may be empty.
func (b *book) scan(name string, visit func(*scanner) error) error {
	if name == "" {
		return nil
	}
	text, err := b.unpack(name)
	if err != nil {
		return err
	}
	x := &scanner{rest: text}
	for n := 0; x.next(); n++ {
		if n%4096 == 0 && b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		if err := visit(x); err != nil {
			return err
		}
	}
	if x.depth != 0 || x.broken {
		return fmt.Errorf("its part %q is not well-formed XML", name)
	}
	return nil
}

func (b *book) readStyles(part string) error {
	formats, inCells := map[int]style{}, false
	return b.scan(part, func(x *scanner) error {
		id, _ := strconv.Atoi(x.attr("numFmtId"))
		switch {
		case x.name == "cellXfs":
			inCells = x.opens("cellXfs")
		case x.opens("numFmt") && b.styles == nil: // later ones belong to conditional formats
			formats[id] = styleOf(x.attr("formatCode"))
		case x.opens("xf") && inCells:
			s, custom := formats[id]
			if !custom {
				s = builtInStyle(id)
			}
			b.styles = append(b.styles, s)
		}
		return nil
	})
}

// isBlank reports whether a sheet surely has no cells. One with none is small.
func (b *book) isBlank(s sheet) bool {
	if part := b.parts[s.part]; part == nil || part.UncompressedSize64 > 16<<10 {
		return false
	}
	blank := true
	err := b.scan(s.part, func(x *scanner) error {
		blank = blank && !x.opens("v") && !x.opens("is")
		return nil
	})
	return blank && err == nil
}
