package iceberg

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hamba/avro/v2/ocf"
	"github.com/parquet-go/parquet-go"
	"go.uber.org/goleak"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

type object = icetest.Object

type sale struct {
	ID   int64   `parquet:"id,id(1)"`
	City *string `parquet:"city,id(2)"`
}

// sales returns a file of rows in one city, or with "" in none.
func sales(name, city string, ids ...int64) icetest.File {
	rows := make([]sale, len(ids))
	for i, id := range ids {
		if rows[i].ID = id; city != "" {
			rows[i].City = &city
		}
	}
	return icetest.Data(name, rows, parquet.MaxRowsPerRowGroup(3))
}

// fixture is a table that has been moved from S3 to the folder t.
type fixture struct {
	*icetest.Table
	store *icetest.Store
}

func newTable(partitionBy []object, fields ...object) fixture {
	store := new(icetest.Store)
	return fixture{icetest.New("s3://bucket/old", store.Under("t"), partitionBy, fields...), store}
}

func newSales(partitionBy ...object) fixture {
	return newTable(partitionBy, icetest.Field(1, "id", "long"), icetest.Field(2, "city", "string"))
}

func (f fixture) open(ctx context.Context, name string, at source.Revision) (source.Source, error) {
	through := opener.Opener{Stores: map[string]source.Store{"": f.store}, Formats: []source.Format{Format()}}
	return through.Open(ctx, name, source.Options{Settings: source.Settings{Type: "iceberg", At: at}})
}

func (f fixture) source(t *testing.T) source.Source {
	t.Helper()
	s, err := f.open(t.Context(), "t", source.Revision{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func printedAll(t *table.Table, _ diag.List, err error) string { return printed(t, err) }

// printed returns rows as "a,b a,b", or an error's text.
func printed(t *table.Table, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	rows := make([]string, t.Len())
	for i := range rows {
		var cells []string
		for _, c := range t.Columns() {
			cells = append(cells, c.ValueAt(i).String())
		}
		rows[i] = strings.Join(cells, ",")
	}
	return strings.Join(rows, " ")
}

func readAll(ctx context.Context, s source.Source, err error) string {
	if err != nil {
		return printed(nil, err)
	}
	return printedAll(source.NewRead(s).Table(ctx))
}

func (f fixture) read(t *testing.T, at source.Revision) string {
	s, err := f.open(t.Context(), "t", at)
	return readAll(t.Context(), s, err)
}

func (f fixture) want(t *testing.T, want string) {
	t.Helper()
	if got := f.read(t, source.Revision{}); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantError(t *testing.T, got string, words ...string) {
	t.Helper()
	for _, word := range append(words, "error: ") {
		if !strings.Contains(got, word) {
			t.Errorf("want an error with %q, got %s", word, got)
		}
	}
}

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

func TestEveryCodec(t *testing.T) {
	f := newSales()
	f.Save()
	f.want(t, "")
	for i, codec := range []ocf.CodecName{ocf.Null, ocf.Deflate, ocf.Snappy, ocf.ZStandard} {
		f.Codec = codec
		f.Commit("append", sales("", "a", int64(i)))
	}
	f.want(t, "0,a 1,a 2,a 3,a")
}

func TestDeletesGoBySequenceNumber(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("a", "x", 1, 2, 3, 4, 5), sales("b", "", 6, 7), f.Positions("a", 4))
	f.want(t, "1,x 2,x 3,x 4,x 6,null 7,null")
	f.Commit("overwrite", sales("", "", 1).Deleting(1), sales("c", "new", 1))
	f.want(t, "2,x 3,x 4,x 6,null 7,null 1,new")
	f.Commit("delete", sales("", "", 6, 2).Deleting(1, 2))
	f.want(t, "2,x 3,x 4,x 7,null 1,new")
	f.Commit("delete", icetest.Vector("a", 1, 3, 1<<33))
	f.want(t, "3,x 5,x 7,null 1,new") // a vector replaces the position deletes
	if got := printedAll(source.NewRead(f.source(t)).Select("city").Table(t.Context())); got != "x x null new" {
		t.Errorf("without the key column: %s", got)
	}
	if rows, _, err := source.NewRead(f.source(t)).Select().Table(t.Context()); err != nil || rows.Len() != 4 {
		t.Errorf("counting: %s", printed(rows, err))
	}
}

func TestEqualityDeletesKeepToTheirPartitionUnlessTheyHaveNone(t *testing.T) {
	f := newSales(icetest.By("identity", 2))
	f.Commit("append", sales("", "x", 1, 2).In("x"), sales("", "y", 1, 2).In("y"), sales("", "", 1, 2).In(nil))
	f.Commit("delete", sales("", "", 1).Deleting(1).In("x"), sales("", "", 1).Deleting(1).In(nil))
	f.want(t, "2,x 1,y 2,y 2,null")
	f.Metadata["partition-specs"], f.Metadata["default-spec-id"] = append(f.Metadata["partition-specs"].([]object), object{"spec-id": 1}), 1
	f.Commit("delete", sales("", "", 2).Deleting(1))
	f.want(t, "1,y")
}

func TestEqualityDeletesAreExact(t *testing.T) {
	type inner struct {
		N int32 `parquet:"n,id(5)"`
	}
	type narrow struct {
		Price int64   `parquet:"price,decimal(0:18),id(1)"`
		At    int64   `parquet:"at,timestamp(nanosecond),id(2)"`
		X     float32 `parquet:"x,id(3)"`
		S     *inner  `parquet:"s,id(4)"`
	}
	type wide struct {
		Price [16]byte `parquet:"price,decimal(0:38),id(1)"`
		X     float64  `parquet:"x,id(3)"`
	}
	f := newTable(nil, icetest.Field(1, "price", "decimal(38, 0)"), icetest.Field(2, "at", "timestamptz_ns"), icetest.Field(3, "x", "double"),
		icetest.Field(4, "s", object{"type": "struct", "fields": []object{icetest.Field(5, "n", "long")}}))
	nan := float32(math.NaN())
	f.Commit("append", icetest.Data("", []narrow{{1 << 60, 1, 0, nil}, {1<<60 + 1, 2, 0, nil}, {3, 3, 0, nil}, {4, 4, nan, nil}, {5, 5, 0, &inner{7}}}))
	f.Commit("delete", icetest.Data("", []wide{{Price: [16]byte{8: 0x10}}}).Deleting(1), icetest.Data("", []narrow{{At: 3}}).Deleting(2),
		icetest.Data("", []wide{{X: math.NaN()}}).Deleting(3), icetest.Data("", []narrow{{S: &inner{7}}}).Deleting(5))
	f.want(t, "1152921504606846977,1970-01-01T00:00:00Z,0,null")
}

func TestSchemaEvolution(t *testing.T) {
	type point struct {
		X int32  `parquet:"x,id(4)"`
		Y string `parquet:"y,id(5)"`
	}
	type old struct {
		Day    int32   `parquet:"day,date,id(1)"`
		Gone   string  `parquet:"again,id(2)"`
		Points []point `parquet:"points,list,id(3)"`
	}
	with := func(field object, value any) object { field["initial-default"] = value; return field }
	f := newTable(nil, icetest.Field(1, "moment", "timestamp"), icetest.Field(9, "again", "string"),
		icetest.Field(3, "renamed", object{"type": "list", "element-id": 8, "element": object{"type": "struct", "fields": []object{
			with(icetest.Field(6, "z", "decimal(9,2)"), "-1.50"), icetest.Field(4, "across", "long"),
		}}}),
		with(icetest.Field(10, "since", "timestamptz"), "2024-02-29T01:00:00+01:00"), with(icetest.Field(11, "clock", "time"), "22:31:08.5"),
		with(icetest.Field(12, "key", "uuid"), "f79c3e09-677c-4bbd-a479-3f349cb785e7"), icetest.Field(13, "nothing", "unknown"))
	f.Commit("append", icetest.Data("", []old{{1, "stale", []point{{1, "a"}}}}))
	f.want(t, `1970-01-02T00:00:00,null,[{"z":-1.5,"across":1}],2024-02-29T00:00:00Z,22:31:08.5,f79c3e09-677c-4bbd-a479-3f349cb785e7,null`)
}

func TestFilesWithNoFieldIDs(t *testing.T) {
	type plain struct {
		Key int32 `parquet:"key"`
	}
	f := newSales(icetest.By("identity", 2))
	f.Metadata["properties"] = object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["id", "key"]}]`}
	f.Commit("append", icetest.Data("", []plain{{1}}).In("x"), icetest.Data("", []plain{{2}}).In(nil))
	f.want(t, "1,x 2,null")
}

func TestTimeTravel(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Commit("append", sales("", "b", 2))
	f.Metadata["schemas"] = append(f.Metadata["schemas"].([]object), object{"schema-id": 1, "fields": []object{icetest.Field(1, "id", "long")}})
	f.Metadata["current-schema-id"], f.Metadata["current-snapshot-id"] = 1, 1
	f.Metadata["snapshot-log"] = append(f.Metadata["snapshot-log"].([]object), object{"snapshot-id": 1, "timestamp-ms": 5000})
	f.Metadata["refs"] = object{"first": object{"snapshot-id": 1, "type": "tag"}, "work": object{"snapshot-id": 2, "type": "branch"}}
	f.Save()
	for at, want := range map[source.Revision]string{
		{}: "1", {Ref: "main"}: "1", {Ref: "first"}: "1,a", {Ref: "work"}: "1 2", {Snapshot: "2"}: "1,a 2,b",
		{AsOf: time.Unix(2, 0)}: "1,a 2,b", {AsOf: time.Unix(6, 0)}: "1,a",
	} {
		if got := f.read(t, at); got != want {
			t.Errorf("%v: got %s, want %s", at, got, want)
		}
	}
	wantError(t, f.read(t, source.Revision{Ref: "firstt"}), `did you mean "first"`)
	wantError(t, f.read(t, source.Revision{Ref: "work", AsOf: time.Unix(1, 0)}), "not by several")
	wantError(t, f.read(t, source.Revision{Snapshot: "9"}), "no snapshot 9")
	wantError(t, f.read(t, source.Revision{AsOf: time.Unix(0, 1)}), "oldest")
	d, err := f.source(t).(source.Versioned).Describe(t.Context())
	if got := fmt.Sprint(d.Format, d.Columns, d.Snapshots[0].Refs, d.Snapshots[0].Current, d.Snapshots[1].Current, err); got != "iceberg 2[{id long}] [first] true false <nil>" {
		t.Errorf("described as %s", got)
	}
}

func TestDescribeHidesCredentials(t *testing.T) {
	f := newSales()
	f.Metadata["properties"] = object{"owner": "ann", "s3.secret-access-key": "hush", "s3.sse.key": "hush"}
	f.Save()
	d, err := f.source(t).(source.Versioned).Describe(t.Context())
	if got := fmt.Sprint(d.Properties, err); got != "map[owner:ann s3.secret-access-key:(hidden) s3.sse.key:(hidden)] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestADroppedTableIsNotReadForItsSuccessor(t *testing.T) {
	f := newSales()
	save := func(name, uuid string, millis int) {
		f.Metadata["table-uuid"], f.Metadata["last-updated-ms"] = uuid, millis
		f.Put("metadata/"+name+".metadata.json", f.JSON())
	}
	save("00000-z", "old", 1)
	f.Commit("append", sales("", "a", 1))
	save("00005-z", "old", 2)
	f.want(t, "1,a")
	save("00000-a", "new", 3)
	wantError(t, f.read(t, source.Revision{}), "00005-z", "00000-a")
	f.Commit("append", sales("", "a", 2))
	save("00006-a", "new", 4)
	f.want(t, "1,a 2,a")
}

func TestFindingTheMetadata(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Commit("append", sales("", "a", 2))
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write(f.JSON()); errors.Join(err, z.Close()) != nil {
		t.Fatal("cannot compress")
	}
	f.Put("metadata/v2.metadata.json", nil)
	f.Put("metadata/00010-x.gz.metadata.json", packed.Bytes())
	through := opener.Opener{Stores: map[string]source.Store{"": f.store}, Formats: []source.Format{Format()}}
	for name, want := range map[string]string{"t": "1,a 2,a", "t/metadata/v1.metadata.json": "1,a"} {
		if s, err := through.Open(t.Context(), name, source.Options{}); readAll(t.Context(), s, err) != want {
			t.Errorf("%s with no format: %s", name, readAll(t.Context(), s, err))
		}
	}
	f.Put("metadata/00010-y.metadata.json", f.JSON())
	wantError(t, f.read(t, source.Revision{}), "00010-x", "00010-y")
	f.Put("metadata/version-hint.text", []byte("00010-y\n"))
	f.want(t, "1,a 2,a")
	_, err := f.open(t.Context(), "other", source.Revision{})
	wantError(t, printed(nil, err), "no Iceberg table")
}

func TestVersionOneWithNoManifestList(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Metadata = object{
		"format-version": 1, "location": "s3a://bucket/old/", "schema": f.Metadata["schemas"].([]object)[0], "partition-spec": []object{},
		"current-snapshot-id": 7, "snapshots": []object{{"snapshot-id": 7, "manifests": []string{"s3://bucket/old/metadata/data-1.avro"}}},
	}
	f.Save()
	f.want(t, "1,a")
}

func TestRefusals(t *testing.T) {
	file := func(change func(*icetest.File)) func(fixture) {
		return func(f fixture) {
			data := sales("odd", "a", 2)
			change(&data)
			f.Commit("append", data)
		}
	}
	for word, spoil := range map[string]func(fixture){
		"ORC":              file(func(f *icetest.File) { f.Format = "orc" }),
		"Avro":             file(func(f *icetest.File) { f.Format, f.Content, f.EqualityIDs = "AVRO", 2, []int{1} }),
		`odd" is encrypte`: file(func(f *icetest.File) { f.Key = []byte{1} }),
		"encryption":       func(f fixture) { f.Metadata["properties"] = object{"encryption.key-id": "k"} },
		"format version 4": func(f fixture) { f.Metadata["format-version"], f.Metadata["schemas"] = 4, "new" },
		"variant":          func(f fixture) { f.Metadata["schemas"].([]object)[0]["fields"].([]object)[1]["type"] = "variant" },
		"does not allow":   func(f fixture) { f.Metadata["schemas"].([]object)[0]["fields"].([]object)[1]["type"] = "long" },
		"gs://":            func(f fixture) { f.Metadata["snapshots"].([]object)[0]["manifest-list"] = "gs://b/snap.avro" },
		"abfss://":         func(f fixture) { f.Metadata["snapshots"].([]object)[0]["manifest-list"] = "abfss://c@a/snap.avro" },
	} {
		f := newSales()
		f.Commit("append", sales("", "a", 1))
		spoil(f)
		f.Save()
		wantError(t, f.read(t, source.Revision{}), word)
	}
}

func TestARemoteTableCannotNameLocalFiles(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Metadata["snapshots"].([]object)[0]["manifest-list"] = "file:/t/metadata/snap-1.avro"
	f.store.Put("mem://host/t/metadata/v1.metadata.json", f.JSON())
	through := opener.Opener{Stores: map[string]source.Store{"": f.store, "mem": f.store}, Formats: []source.Format{Format()}}
	s, err := through.Open(t.Context(), "mem://host/t", source.Options{})
	wantError(t, readAll(t.Context(), s, err), string(diag.SourceDenied), "on this machine")
}

func damageable() fixture {
	f := newSales()
	f.Codec = ocf.Null
	f.Commit("append", sales("a", "x", 1, 2, 3), sales("b", "y", 4, 5), f.Positions("a", 0), icetest.Vector("b", 0), sales("", "", 2).Deleting(1))
	f.Commit("delete", sales("", "", 3).Deleting(1))
	f.Put("metadata/v1.metadata.json", nil)
	f.Put("metadata/snap-1.avro", nil)
	return f
}

func TestAMissingOrTruncatedFileIsNamed(t *testing.T) {
	f := damageable()
	f.want(t, "2,x 5,y")
	for name, whole := range f.store.Files() {
		sizes := []int{0, 3, len(whole) / 2, len(whole) - 1}
		if strings.HasSuffix(name, ".avro") { // cut after the header, the file is valid Avro
			marker := whole[len(whole)-16:]
			sizes = append(sizes, bytes.Index(whole, marker)+len(marker))
		}
		for _, size := range sizes {
			f.store.Put(name, whole[:size])
			wantError(t, f.read(t, source.Revision{}), name)
		}
		if f.store.Put(name, nil); !strings.HasSuffix(name, ".json") {
			wantError(t, f.read(t, source.Revision{}), name, "missing")
		}
		f.store.Put(name, whole)
	}
}

func TestAListCutBetweenBlocksIsToldFromAMiscount(t *testing.T) {
	const name = "t/metadata/snap-2.avro"
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Commit("append", sales("", "b", 2))
	whole := f.store.Files()[name]
	marker := whole[len(whole)-16:]
	f.store.Put(name, whole[:bytes.LastIndex(whole[:len(whole)-1], marker)+len(marker)])
	wantError(t, f.read(t, source.Revision{}), name, "cut short", "1 files")

	f.store.Put(name, whole)
	summary := f.Metadata["snapshots"].([]object)[1]["summary"].(object)
	summary["total-data-files"] = "3"
	f.Save()
	rows, warnings, err := sourcetest.ReadAll(t.Context(), f.source(t), limits.Limits{})
	if err != nil || rows.Len() != 2 || len(warnings) != 1 {
		t.Errorf("a wrong total gave %v and %v", warnings, err)
	}
	summary["added-data-files"] = "2"
	f.Save()
	wantError(t, f.read(t, source.Revision{}), name, "cut short")
}

func TestACutListIsAnErrorOnceItsParentHasExpired(t *testing.T) {
	const name = "t/metadata/snap-2.avro"
	f := newSales()
	f.Commit("append", sales("", "a", 1))
	f.Commit("append", sales("", "b", 2))
	kept := f.Metadata["snapshots"].([]object)[1:]
	f.Metadata["snapshots"] = kept
	summary := kept[0]["summary"].(object)
	summary["total-data-files"], summary["total-records"] = "3", "2"
	f.Save()
	rows, warnings, err := sourcetest.ReadAll(t.Context(), f.source(t), limits.Limits{})
	if err != nil || rows.Len() != 2 || len(warnings) != 1 {
		t.Errorf("a wrong total of files beside a right one of rows gave %v and %v", warnings, err)
	}

	summary["total-data-files"] = "2"
	f.Save()
	whole := f.store.Files()[name]
	marker := whole[len(whole)-16:]
	f.store.Put(name, whole[:bytes.LastIndex(whole[:len(whole)-1], marker)+len(marker)])
	wantError(t, f.read(t, source.Revision{}), name, "cut short")
}

func TestDamagedMetadataNeverPanics(t *testing.T) {
	f := damageable()
	for name, whole := range f.store.Files() {
		for at := len(whole) - 1; at >= 0 && strings.Contains(name, "metadata"); at -= 1 + (len(whole)-at)/12 {
			damaged := bytes.Clone(whole)
			damaged[at] ^= byte(1) << (at % 8)
			f.store.Put(name, damaged)
			if got := f.read(t, source.Revision{}); strings.Contains(got, string(diag.InternalError)) {
				t.Errorf("%s at %d: %s", name, at, got)
			}
		}
		f.store.Put(name, whole)
	}
}

func TestStream(t *testing.T) {
	f := newSales()
	f.Commit("append", sales("a", "x", 1, 2))
	read := source.NewRead(f.source(t)).Select("id").Where(source.Compare("city", source.In, table.String("x")))
	follow := func(ctx context.Context, from source.Follow) *source.Stream {
		from.Poll = time.Millisecond
		s, err := read.Follow(ctx, from)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
	next := func(s *source.Stream, want, snapshot string) {
		t.Helper()
		if got := printed(s.Next()); got != want || s.Snapshot() != snapshot {
			t.Errorf("got %s at %s, want %s at %s", got, s.Snapshot(), want, snapshot)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	latest, earliest := follow(ctx, source.Follow{}), follow(t.Context(), source.Follow{Earliest: true})
	f.Commit("overwrite", sales("", "x", 3), f.Positions("a", 0))
	f.Commit("append", sales("", "y", 4))
	f.Commit("append", sales("", "x", 5, 6, 7, 8))
	next(earliest, "1 2", "1")
	next(latest, "5 6 7", "3")
	next(latest, "8", "4")

	f.Metadata["current-snapshot-id"] = 3 // a rollback
	f.Commit("append", sales("", "x", 9))
	next(latest, "9", "5")
	cancel()
	next(latest, "error: context canceled", "5")

	f.Metadata["snapshots"] = f.Metadata["snapshots"].([]object)[4:]
	f.Save()
	next(follow(t.Context(), source.Follow{After: "3"}), "9", "5")
	wantError(t, printed(follow(t.Context(), source.Follow{After: "1"}).Next()), "expired")
	read = read.Limit(1)
	limited := follow(t.Context(), source.Follow{Earliest: true})
	next(limited, "9", "5")
	next(limited, "error: EOF", "5")
}
