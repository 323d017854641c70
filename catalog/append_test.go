package catalog_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
)

func layout(columns ...string) (l catalog.Layout) {
	for _, c := range columns {
		name, kind, _ := strings.Cut(c, " ")
		kind, required := strings.CutSuffix(kind, "!")
		l.Columns = append(l.Columns, catalog.Column{Name: name, Type: kind, Required: required})
	}
	return l
}

func TestAppendInfersTypesThatLoseNothing(t *testing.T) {
	l := inMemory(t)
	data := "i,f,day,at,local,zip,late,fine\n" + strings.Repeat("1,2,2024-02-29,2024-01-01T10:00:00+01:00,2024-01-01 10:00,5,2024-01-01,2024-01-01T00:00:00Z\n", 9000) +
		",2.5,,,,007,2024-02-30,2024-01-01T00:00:00.000001Z\n"
	change, err := l.add("t", data)
	l.ok(err)
	l.equal(change, catalog.Change{Rows: 9001, Files: 1, Created: true})
	l.equal(l.types("t"), "[int64 float64 date timestamp timestamp_local string string string]")
	l.equal(l.rows("t")[9000], `{"i":null,"f":2.5,"day":null,"at":null,"local":null,"zip":"007","late":"2024-02-30","fine":"2024-01-01T00:00:00.000001Z"}`)
	l.equal(l.describe("t").Columns[3].Max, "2024-01-01T09:00:00Z")
	l.equal(len(l.files("")), 1)

	l.ok(l.add("j", `[{"a":[1,2.5],"o":{"x":true},"m":1},{"a":[],"o":{"y":["s",null]},"m":"one"},{}]`))
	l.equal(l.types("j"), "[array<float64> row<x:bool,y:array<string>> string]")
	l.equal(l.rows("j"), `[{"a":[1,2.5],"o":{"x":true,"y":null},"m":"1"} {"a":[],"o":{"x":null,"y":["s",null]},"m":"one"} {"a":null,"o":null,"m":null}]`)
}

func TestAppendChecksTheSchema(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", layout("id int32!", "price decimal(4,2)")))
	for data, says := range map[string]string{
		"id,prize\n1,2\n":          `did you mean "price"`,
		"id\n1\n":                  `lacks the column "price"`,
		"id,price\n1,1\n,2\n":      `row 2: column "id" is int32, and cannot hold null`,
		"id,price\n1.5,1\n":        `"1.5"`,
		"id,price\n3000000000,1\n": `"3000000000"`,
		"id,price\n1,1.234\n":      `"1.234"`,
		"id,price\n1,100\n":        `"100"`,
	} {
		l.fails(errOf(l.add("t", data)), diag.CatalogSchema, says)
	}
	l.fails(errOf(l.add("t", "id,price\n1,1\n", "id")), diag.CatalogSchema, "partitioned")
	l.equal(l.files(""), "[]")
	l.ok(l.add("t", "Price,ID\n0.07,1\n"))
	change, err := l.Append(t.Context(), "t", catalog.AddOptions{AllowMissing: true}, l.text("id\n02\n"))
	l.ok(err)
	l.fails(change.Warnings[0], diag.CatalogRounded, "leading zeros")
	l.equal(l.rows("t"), `[{"id":1,"price":0.07} {"id":2,"price":null}]`)
	if err := l.Create(t.Context(), "t", layout("a bool")); !errors.Is(err, fs.ErrExist) {
		t.Fatal(err)
	}
	for _, kind := range []string{"text", "decimal", "decimal(2,3)", "array<>", "row<a:int,a:int>", "vector(0)", "int(3)", "map<array<int>,int>"} {
		l.fails(l.Create(t.Context(), "u", layout("a "+kind)), diag.CatalogSchema, `"a"`)
	}
}

var everyType = layout("id int64!", "b bool", "i int32", "l int64", "f float32", "d float64", "s string", "raw bytes", "at timestamp", "local timestamp_local",
	"v4 ipv4", "v6 ipv6", "net cidr", "mac mac", "port port", "proto protocol", "span duration", "u uuid", "day date", "dec decimal(18,2)",
	"list array<ipv4>", "pos row<x:float64,tags:array<array<string>>>", "m map<string,int64>", "vec vector(2)")

const everyValue = `{"id":1,"b":true,"i":-2147483648,"l":9007199254740993,"f":1.5,"d":-1e+300,"s":"héllo","raw":"abc","at":"1969-12-31T23:59:59.999Z","local":"2024-01-01T10:00:00",` +
	`"v4":"203.0.113.255","v6":"::1","net":"192.0.2.0/24","mac":"fe:dc:ba:98:76:54","port":65535,"proto":6,"span":-5,"u":"f47ac10b-58cc-4372-a567-0e02b2c3d479","day":"1969-12-31","dec":-0.05,` +
	`"list":["10.0.0.1",null],"pos":{"x":null,"tags":[["a","b"],[],null,["c"]]},"m":{"k":1,"z":null},"vec":[1,-2.5]}`

func TestEveryTypeSurvivesAppendAndCompaction(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", everyType))
	l.ok(l.add("t", `[{"id":0,"list":["1.1.1.1"]},`+everyValue+`]`))
	l.ok(l.add("t", `[{"id":2,"dec":"9999999999999999.99"}]`))
	l.ok(l.Delete(t.Context(), "t", "id == 0"))
	before, types := l.rows("t"), l.types("t")
	l.equal(before[0], everyValue)
	change, err := l.compact()
	l.ok(err)
	l.equal(change, catalog.Change{Rows: 1, Files: 1, Replaced: 2})
	l.equal(l.rows("t"), before)
	l.equal(l.types("t"), types)
	// No float has all the digits, so only the stored form can show them.
	if manifest := l.value("local.manifest.t"); !strings.Contains(manifest, `"max_value":999999999999999999,`) {
		t.Fatal(manifest)
	}
}

type sample struct {
	N    int64             `parquet:"n"`
	Few  *int64            `parquet:"few,optional"`
	Text *string           `parquet:"text,optional"`
	Flag bool              `parquet:"flag"`
	Raw  []byte            `parquet:"raw"`
	Dec  int64             `parquet:"dec,decimal(2:18)"`
	List []int32           `parquet:"list,list"`
	Map  map[string]string `parquet:"map"`
}

func parquetOf[T any](l lake, rows []T, options ...pq.WriterOption) string {
	var file bytes.Buffer
	l.ok(pq.Write(&file, rows, options...))
	return file.String()
}

// Another library writes the input and reads the output, over several pages and row groups.
func TestParquetIsCopiedExactly(t *testing.T) {
	l, random := inMemory(t), rand.New(rand.NewPCG(1, 2))
	rows := make([]sample, 40_000)
	for i := range rows {
		few, text := random.Int64N(1+int64(i/1000%5)), fmt.Sprint("v", random.IntN(700))
		rows[i] = sample{N: int64(i), Flag: random.IntN(3) == 0, Raw: []byte{0xff, byte(i)}, Dec: 1<<59 + int64(i), List: make([]int32, i%3), Map: map[string]string{text: "x"}}
		if i/100%3 == 0 || random.IntN(2) == 0 {
			rows[i].Few, rows[i].Text = &few, &text
		}
	}
	l.ok(l.add("t", parquetOf(l, rows, pq.MaxRowsPerRowGroup(15_000), pq.PageBufferSize(20_000))))
	l.equal(l.types("t"), "[int64 int64 string bool bytes decimal(18,2) array<int32> map<string,string>]")
	l.ok(l.Delete(t.Context(), "t", "n % 1000 == 7"))
	l.ok(l.compact())
	file := strings.NewReader(l.file(l.describe("t").Files[0]))
	got, err := pq.Read[sample](file, file.Size())
	l.ok(err)
	rows = slices.DeleteFunc(rows, func(s sample) bool { return s.N%1000 == 7 })
	l.equal(len(got), len(rows))
	for i, want := range rows {
		if g := got[i]; g.N != want.N || g.Flag != want.Flag || g.Dec != want.Dec || !bytes.Equal(g.Raw, want.Raw) || len(g.List) != len(want.List) || len(g.Map) != 1 ||
			(g.Few == nil) != (want.Few == nil) || g.Few != nil && (*g.Few != *want.Few || *g.Text != *want.Text || g.Map[*g.Text] != "x") {
			t.Fatalf("row %d is %+v, want %+v", i, g, want)
		}
	}
}

func TestRegister(t *testing.T) {
	type event struct {
		Site string    `parquet:"site"`
		At   time.Time `parquet:"at,timestamp(microsecond)"`
	}
	l, noon := inMemory(t), time.Date(2024, 1, 1, 12, 0, 0, 1000, time.UTC)
	put := func(name string, rows ...event) {
		l.ok(l.Files.Put(t.Context(), name, []byte(parquetOf(l, rows, pq.SkipPageBounds("at")))))
	}
	put("in/a.parquet", event{"a", noon}, event{"a", noon.Add(time.Hour)})
	put("in/b/b.parquet", event{"b", noon})
	put("in/_tmp.parquet", event{"c", noon})
	put("mixed.parquet", event{"a", noon}, event{"b", noon})
	register := func(files ...string) (catalog.Change, error) {
		return l.Register(t.Context(), "t", catalog.AddOptions{Layout: catalog.Layout{PartitionBy: []string{"site"}}}, files...)
	}
	change, err := register("in", "in/a.parquet")
	l.equal(fmt.Sprint(change, err), fmt.Sprint(catalog.Change{Rows: 3, Files: 2, Created: true}, nil))
	l.equal(l.describe("t").Columns[1].Max, "2024-01-01T13:00:00Z")
	l.ok(l.Delete(t.Context(), "t", "utchours(at) == 13"))
	change, err = register("in/")
	l.equal(fmt.Sprint(change.Files, err), "0 <nil>")
	l.fails(errOf(register("mixed.parquet")), diag.CatalogSchema, "more than one value")
	l.fails(errOf(register("../x.parquet")), diag.SourceDenied, "../x.parquet")
	l.fails(errOf(register("none.parquet")), diag.SourceNotFound, "none.parquet")

	// The table's own files hold milliseconds, so these are not rewritten.
	change, err = l.compact()
	l.ok(err)
	l.fails(change.Warnings[0], diag.CatalogRounded, "in/a.parquet")
	l.equal(l.rows("t"), `[{"site":"a","at":"2024-01-01T12:00:00.000001Z"} {"site":"b","at":"2024-01-01T12:00:00.000001Z"}]`)

	put("in/a.parquet", event{"z", noon})
	l.fails(errOf(l.Count(t.Context(), "t", "true")), diag.CatalogBroken, "in/a.parquet")
	l.ok(l.Create(t.Context(), "u", layout("site int64", "at timestamp")))
	l.fails(errOf(l.Register(t.Context(), "u", catalog.AddOptions{}, "in")), diag.CatalogSchema, `column "site"`)
}

func TestOddNamesStayInsideTheStore(t *testing.T) {
	root := t.TempDir()
	l := at(t, catalog.Folder(filepath.Join(root, "a", "b")))
	for _, name := range []string{"../x", "a/b", "a.b", "*", ">", "", "a b", "é", "..", strings.Repeat("x", 129)} {
		l.fails(errOf(l.add(name, "n\n1\n")), diag.CatalogName, fmt.Sprintf("%q", name))
		l.fails(l.Create(t.Context(), name, layout("n int")), diag.CatalogName, fmt.Sprintf("%q", name))
		l.fails(l.Drop(t.Context(), name), diag.SourceNotFound, fmt.Sprintf("%q", name))
	}
	l.fails(errOf(l.with(func(c *catalog.Config) { c.Cluster = "a.*" }).add("t", "n\n1\n")), diag.CatalogName, "a.*")
	made, _ := os.ReadDir(root)
	l.equal(made, "[]")

	var rows []string
	for _, value := range []string{`"../x"`, `"../../../../../../x"`, `".."`, `"a/b"`, `"a.b"`, `"*"`, `""`, `null`, `"<nil>"`, `"a\\b"`, `"%2F"`, `"/"`, `"\u0000"`, `"é =?"`, `"10:30"`} {
		rows = append(rows, `{"../k":`+value+`,"n":1}`)
	}
	l.ok(l.add("null", "["+strings.Join(rows, ",")+"]", "../k"))
	l.ok(l.Compact(t.Context(), "null", catalog.CompactOptions{All: true}))
	l.equal(l.rows("null"), rows)
	for where, want := range map[string]int{`datum['../k'] == ''`: 1, `datum['../k'] == '<nil>'`: 1, `!isValid(datum['../k'])`: 1, `datum['../k'] == 'a/b'`: 1} {
		change, err := l.Count(t.Context(), "null", where)
		l.equal(fmt.Sprint(where, change.Rows, err), fmt.Sprint(where, want, nil))
	}
	l.ok(filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		if inside, _ := filepath.Match(filepath.Join(root, "a/b/store/tables/null/*/*.parquet"), path); !e.IsDir() && !inside && e.Name() != "catalog.db" {
			t.Errorf("%s was written", path)
		}
		if strings.ContainsAny(e.Name(), `<>:"\|?*`) || strings.HasSuffix(e.Name(), ".") {
			t.Errorf("Windows cannot hold %s", path)
		}
		return err
	}))
	l.fails(errOf(l.add("null", `[{"../k":"`+strings.Repeat("/", 100)+`"}]`)), diag.CatalogName, "too long")
	l.fails(errOf(l.add("NULL", "n\n1\n")), diag.CatalogName, "case")
}
