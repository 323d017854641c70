package opener_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/source/json"
	"github.com/prism/prism/table"
)

func over(store source.Store) opener.Opener {
	return opener.Opener{Stores: map[string]source.Store{"": store}, Formats: []source.Format{json.Format(), csv.Format()}}
}

func files(contents map[string]string) opener.Opener {
	fsys := fstest.MapFS{}
	for name, text := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return over(source.FS(fsys))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return out.String()
}

func TestOneFileInEveryWrapping(t *testing.T) {
	const text, want = "a,b\né,1\n", "a:string|b:int\né|1"
	contents := map[string]string{
		"plain.CSV": text, "unnamed": text, "json-inside": `[{"a":"é","b":1}]`, "odd[1].csv": text,
		"t.csv.gz": gzipped(text), "gzip-inside.csv": gzipped(text),
		"t.csv.zst": string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)),
		"le.csv":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"32.csv":    must(utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewEncoder().String(text)),
		"json.csv":  `[ {"a":"é","b":1}]`, "commented": "// rows\n" + `[{"a":"é","b":1}]`,
		"be.csv": must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)),
	}
	o := files(contents)
	o.Stdin = opener.NewStdin(strings.NewReader(text))
	urls := []string{"-", "-", "./x/../plain.CSV", "data:text/csv,a,b%0A%C3%A9,1", "data:;base64,YSxiCsOpLDE="}
	for name := range contents {
		urls = append(urls, name)
	}
	for _, url := range urls {
		if got, message := sourcetest.Print(o.Open(t.Context(), url, source.Options{})); got != want || message != "" {
			t.Errorf("%s: got\n%s\n%s", url, got, message)
		}
	}
	if got, message := sourcetest.Print(o.OpenBytes(t.Context(), "t", []byte("[id],[n]\n1,2"), source.Options{})); got != "[id]:int|[n]:int\n1|2" {
		t.Errorf("got %s %s", got, message)
	}
	cyrillic := source.Options{Settings: source.Settings{Encoding: "windows-1251"}}
	if got, message := sourcetest.Print(o.OpenBytes(t.Context(), "t", []byte("a\n\xe4\xe0"), cyrillic)); got != "a:string\nда" || message != "" {
		t.Errorf("got %s %s", got, message)
	}
}

func TestOpenErrors(t *testing.T) {
	o := files(map[string]string{
		"sales.csv": "a\n1", "page.csv": "<!DOCTYPE html>", "cut.gz": gzipped("a\n1")[:15], "empty.csv": "",
		"t.csv.xz": "\xfd7zXZ\x00\x00", "t.tar.gz": gzipped("t.csv" + strings.Repeat("\x00", 252) + "ustar"),
		"lake/_delta_log/0.json": "{}", "lake/a.csv": "a\n1",
		"bomb.gz": strings.Repeat(gzipped(strings.Repeat("1", 16<<20)), 8),
	})
	for url, want := range map[string]string{
		"sale.csv":                         `did you mean "sales.csv"`,
		"../sales.csv":                     string(diag.SourceDenied),
		"/sales.csv":                       string(diag.SourceDenied),
		"gs://user:secret@bucket/a?secret": `"gs://bucket/a": there is no store for gs://`,
		"none/*.csv":                       "no data files",
		"t.csv.xz":                         "compressed with xz",
		"t.tar.gz":                         "a tar archive",
		"page.csv":                         "a web page",
		"cut.gz":                           "cannot decompress",
		"empty.csv":                        "is empty",
		"lake":                             "delta format",
		"bomb.gz":                          "--limit expansion",
	} {
		if _, err := o.Open(t.Context(), url, source.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", url, err, want)
		}
	}
}

func TestFoldersAndGlobs(t *testing.T) {
	o := files(map[string]string{
		"logs/day=01/zone=a%2Fb/1.csv":                      "n\n1\n",
		"logs/day=01/zone=a%2Fb/2.csv":                      "n\n",
		"logs/day=02/zone=__HIVE_DEFAULT_PARTITION__/1.csv": "extra,n\nx,2.5\n",
		"logs/_SUCCESS":                                     "",
		"logs/day=01/.1.csv.crc":                            "x",
	})
	const want = "n:float|extra:string|day:int|zone:string\n1|null|1|a/b\n2.5|x|2|null"
	for _, url := range []string{"logs", "logs/", "logs/**/*.csv", "logs/day=*/*/?.csv", "logs/day=0[12]", "**"} {
		if got, message := sourcetest.Print(o.Open(t.Context(), url, source.Options{})); got != want || message != "" {
			t.Errorf("%s: got\n%s\n%s", url, got, message)
		}
	}
	s := must(o.Open(t.Context(), "logs", source.Options{}))
	where := source.Predicate{Op: source.Gt, Column: "day", Values: []table.Value{table.Int(1)}}
	if scan := must(s.Scan(t.Context(), source.Request{Where: where})); scan.Stats.FilesPruned != 2 || len(scan.Splits) != 1 {
		t.Errorf("pruned %d files and left %d splits", scan.Stats.FilesPruned, len(scan.Splits))
	}
}

func TestManyFilesRestartOnce(t *testing.T) {
	text := "a,n\n" + strings.Repeat("xxxxxxxxxxxxxxxxxxxxxxxxxxxxx,1\n", 10_000) + "y,0.5\n"
	s := must(files(map[string]string{"d/1.csv": text, "d/2.csv": text}).Open(t.Context(), "d", source.Options{}))
	all, _, err := sourcetest.ReadAll(t.Context(), s, limits.Limits{})
	if err != nil || all.Len() != 20_002 || all.Column("n").ValueAt(20_001).Float() != 0.5 {
		t.Errorf("got %v", err)
	}
}

func TestVersions(t *testing.T) {
	dir := t.TempDir()
	name, o := filepath.Join(dir, "t.csv"), over(source.Dir(dir))
	open := func(text string, age time.Duration, opts source.Options) source.Source {
		if text != "" {
			must(0, os.WriteFile(name, []byte(text), 0o600))
			must(0, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
		}
		s := must(o.Open(t.Context(), "t.csv", opts))
		t.Cleanup(func() { must(0, s.Close()) })
		return s
	}
	if v := open("a\n1", 0, source.Options{}).Info().Version; v != "" {
		t.Errorf("a fresh file has the version %s", v)
	}
	first := open("a\n1", time.Hour, source.Options{})
	version := first.Info().Version
	if version == "" || version != open("", 0, source.Options{}).Info().Version {
		t.Error("an unchanged file has no stable version")
	}
	if version == open("", 0, source.Options{Settings: source.Settings{Skip: new(0)}}).Info().Version {
		t.Error("the version ignores settings")
	}
	if version == open("a\n2", time.Minute, source.Options{}).Info().Version {
		t.Error("the version ignores a change")
	}
	var d diag.Diagnostic
	if _, _, err := sourcetest.ReadAll(t.Context(), first, limits.Limits{}); !errors.As(err, &d) || d.Code != diag.SourceChanged {
		t.Errorf("reading the old version gave %v", err)
	}
}

func TestTableSource(t *testing.T) {
	rows := must(table.FromInline([]byte(`[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"b":6}]`), nil, limits.Limits{}))
	s := source.FromTable("rows", rows)
	split := must(s.Scan(t.Context(), source.Request{Columns: []string{"b"}, BatchRows: 2})).Splits[0]
	got := ""
	must(0, split(t.Context(), func(b *source.Batch) error {
		got += fmt.Sprint(b.Offset, b.Columns[0].(*table.IntColumn).Values)
		return nil
	}))
	if got != "0 [2 4]2 [6]" {
		t.Errorf("got %s", got)
	}
	if _, err := s.Scan(t.Context(), source.Request{Columns: []string{"c"}}); err == nil {
		t.Error("an unknown column was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := split(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled split gave %v", err)
	}
}

func ExampleOpener_OpenBytes() {
	o := opener.Opener{Formats: []source.Format{json.Format(), csv.Format()}}
	s, _ := o.OpenBytes(context.Background(), "prices", []byte("item;price\ntea;2,5\n"), source.Options{})
	t, _, _ := sourcetest.ReadAll(context.Background(), s, limits.Limits{})
	fmt.Println(t.Row(0))
	// Output: {"item":"tea","price":2.5}
}

func TestPartsOfATableAreNotReadInSilence(t *testing.T) {
	const rows = "n\n1\n"
	o := files(map[string]string{
		"ice/metadata/v1.metadata.json": "{}", "ice/data/day=1/a.csv": rows,
		"pai/schema/schema-0": "{}", "pai/snapshot/snapshot-1": "{}", "pai/day=1/bucket-0/a.csv": rows,
		"delta/_delta_log/0.json": "{}", "delta/a.csv": rows, "delta/day=1/a.csv": rows,
		"hudi/.hoodie/x": "", "hudi/2024/01/a.csv": rows,
		"plain/metadata/about.csv": rows, "plain/data/a.csv": rows, "plain/data/~$a.csv": "lock",
	})
	for url, want := range map[string]string{
		"ice/data": `"ice" is a table in the iceberg format`, "ice/data/day=1/*.csv": "iceberg", "i*/data/*/*.csv": "iceberg", "ice/**/*.csv": "iceberg",
		"pai/day=1/bucket-0": "paimon", "pai/day=1/": "paimon", "delta/*.csv": "delta", "delta/day=1": "delta", "hudi/2024/01": "hudi",
		"plain/data": "", "*/data/a.csv": "",
	} {
		if got, message := sourcetest.Print(o.Open(t.Context(), url, source.Options{})); got == "" || !sourcetest.Mentions(message, want) {
			t.Errorf("%s: got %q and %q", url, got, message)
		}
	}
}

func TestFilesThatSpellAColumnDifferently(t *testing.T) {
	o := files(map[string]string{"d/1.csv": "city\na\n", "d/2.csv": "City\nb\n"})
	if _, message := sourcetest.Print(o.Open(t.Context(), "d", source.Options{})); !strings.Contains(message, `"City" where "d/1.csv" has "city"`) {
		t.Errorf("got %q", message)
	}
}

func TestFilesThatDisagree(t *testing.T) {
	for _, c := range []struct{ first, second, message string }{
		{"k\tv\nA\t1.200\nB\t3.400\n", "k\tv\nC\t1.200,5\n", `"." as the decimal mark in "d/1.csv", but with "," in "d/2.csv"`},
		{"k,v\nA,$5\n", "k,v\nB,¥500\n", `in $ in "d/1.csv" but in ¥ in "d/2.csv"`},
		{"k,v\nA,1\n", "C,3\n", `"d/2.csv" shares no column with "d/1.csv"`},
		{"k,v\nA,1.5\n", "k;v\nB;2,5\n", ""},
		{"k,v\nA,1.200\n", "k,v\nB,$2.5\n", ""},
	} {
		o := files(map[string]string{"d/1.csv": c.first, "d/2.csv": c.second})
		if _, message := sourcetest.Print(o.Open(t.Context(), "d", source.Options{})); !sourcetest.Mentions(message, c.message) {
			t.Errorf("%q and %q: got %q", c.first, c.second, message)
		}
	}
}
