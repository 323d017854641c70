package paimon

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestRevisions(t *testing.T) {
	for _, unlisted := range []bool{false, true} {
		w := newTable(t, "n INT")
		w.unlisted = unlisted
		w.expect("")
		first := w.add(row{1})
		w.put("tag/tag-old", w.get("snapshot/snapshot-1"))
		for _, name := range []string{"schema/schema-0", "snapshot/snapshot-1"} {
			w.put("branch/branch-side/"+name, w.get(name))
		}
		w.add(row{2})
		w.commit("OVERWRITE", first.removed(), w.file(row{3}))
		for range 8 {
			w.commit("ANALYZE")
		}
		w.add(row{4})
		w.put("snapshot/snapshot-1", nil)
		w.put("snapshot/EARLIEST", []byte("2"))
		w.alter("n INT, more INT")
		for _, hint := range [][]byte{[]byte("12"), []byte("3"), []byte("1"), []byte("40"), []byte("?"), nil} {
			w.put("snapshot/LATEST", hint)
			w.expect("2|null 3|null 4|null")
		}
		for at, want := range map[source.Revision]string{
			{Snapshot: "2"}: "1 2", {Snapshot: "12"}: "2 3 4", {Snapshot: "1"}: "error: has no snapshot 1", {Snapshot: "x"}: "error: has no snapshot x",
			{Ref: "old"}: "1", {Ref: "side"}: "1", {Ref: "main"}: "2|null 3|null 4|null", {Ref: "odl"}: `error: no tag or branch "odl"`,
			{Ref: "side", Snapshot: "2"}: "error: not by several",
			{AsOf: time.UnixMilli(2999)}: "1 2", {AsOf: time.UnixMilli(3000)}: "2 3", {AsOf: time.UnixMilli(1500)}: "error: no snapshot as of",
		} {
			w.expectAt(at, want)
		}
	}
}

func TestALostSnapshotIsAWarning(t *testing.T) {
	w := newTable(t, "n INT")
	w.add(row{1})
	w.add(row{2})
	w.put("snapshot/snapshot-2", nil)
	rows, warnings, err := sourcetest.ReadAll(t.Context(), w.source(), limits.Limits{})
	if w.check(err); rows.Len() != 1 || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "t/snapshot/snapshot-2") {
		t.Errorf("got %d rows and %v", rows.Len(), warnings)
	}
}

func TestAFolderIsRecognised(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k")
	w.add(row{1, 1})
	w.add(row{1, 2})
	through := opener.Opener{Stores: map[string]source.Store{"": w}, Formats: []source.Format{w.format}}
	s, err := through.Open(t.Context(), "t", source.Options{})
	w.check(err)
	if got := show(t.Context(), source.NewRead(s)); got != "1|2" {
		t.Errorf("got %s", got)
	}
	if _, err = through.Open(t.Context(), "u", source.Options{Settings: source.Settings{Type: "paimon"}}); !strings.Contains(fmt.Sprint(err), `no Paimon table at "u"`) {
		t.Errorf("got %v", err)
	}
}

func TestDeletionVectorsAndLevels(t *testing.T) {
	for _, bits := range []int{32, 64} {
		for options, want := range map[string]string{
			"key=k": "1|0 3|0 4|0 5|0",
			"key=k deletion-vectors.merge-on-read=true": "1|9 3|0 4|0 5|0",
			"": "1|0 3|0 4|0 5|0 1|9",
		} {
			w := newTable(t, "k INT, v INT", append(strings.Fields(options), "deletion-vectors.enabled=true")...)
			f := w.add(row{1, 0}, row{2, 0}, row{3, 0}, row{4, 0}, row{5, 0}, row{6, 0})
			w.deleteRows(f, bits, 1, 5)
			w.commit("COMPACT", f.at(5), f.removed())
			w.add(row{1, 9})
			w.expect(want)
			w.expect("5|0", is("k", source.Ge, 5)) // positions count the row group that is skipped
		}
	}
	w := newTable(t, "k INT", "key=k", "merge-engine=first-row")
	w.add(row{1})
	w.expect("")

	w = newTable(t, "k INT", "key=k", "bucket=-2")
	f := w.file(row{1})
	f.entry["_BUCKET"] = postponed
	w.commit("APPEND", f)
	w.expect("")
}

func TestPartitionFolders(t *testing.T) {
	for _, folder := range []string{"d=19724/s=a%3Ab/b=true", "d=2024-01-02/s=a%3Ab/b=true", "d=2024-01-02/s=a:b/b=True", "d=20240102/s=a-b/b=1"} {
		w := newTable(t, "d DATE, s STRING, b BOOLEAN", "partition=d,s,b", "data-file.path-directory=data")
		w.unlisted = !strings.HasSuffix(folder, "b=1")
		f := w.add(row{19724, "a:b", true})
		w.put("data/"+folder+"/bucket-0/data-1.parquet", w.get(f.path))
		w.expect("2024-01-02|a:b|true")
	}
	w := newTable(t, "p STRING, n INT", "partition=p")
	moved := w.file(row{"x", 2})
	w.put("elsewhere/data.parquet", w.get(moved.path))
	w.put(moved.path, nil)
	moved.meta["_EXTERNAL_PATH"] = "file:t/elsewhere/data.parquet"
	w.commit("APPEND", w.file(row{nil, 1}), moved)
	w.expect("null|1 x|2")
}

func TestFilesFromHiveLackThePartitionsColumns(t *testing.T) {
	w, hive := newTable(t, "n INT, city STRING, day DATE", "partition=city,day"), newTable(t, "n INT")
	for _, r := range []row{{1, "Oslo", 1}, {2, nil, nil}} {
		f := w.add(r)
		w.put(f.path, hive.get(hive.file(r[:1]).path))
	}
	w.expect("1|Oslo|1970-01-02 2|null|null")
	w.expect("2|null|null", source.IsNull("city"))
	if got := show(t.Context(), source.NewRead(w.source()).Select("city")); got != "Oslo null" {
		t.Errorf("the partition alone: %s", got)
	}
}

func TestAPartitionFilterOpensOnlyItsFiles(t *testing.T) {
	w := newTable(t, "p INT, n INT", "partition=p")
	for p := range 3 {
		w.add(row{p, p})
	}
	w.expect("1|1", is("p", source.In, 1))
	opened := slices.DeleteFunc(w.takeOpened(), func(name string) bool {
		return !strings.Contains(name, "manifest-") && !strings.Contains(name, "data-")
	})
	if want := []string{"t/manifest/manifest-2", "t/p=1/bucket-0/data-2.parquet"}; !slices.Equal(opened, want) {
		t.Errorf("opened %q", opened)
	}
}

func TestRefusals(t *testing.T) {
	for options, want := range map[string]string{
		"merge-engine=newest": `merge engine "newest"`,
		"merge-engine=aggregation fields.v.aggregate-function=hll_sketch": `"hll_sketch"`,
		"merge-engine=aggregation fields.v.aggregate-function=listagg":    `"listagg" is not supported for the INT column "v"`,
		"merge-engine=partial-update fields.v.aggregate-function=sum":     `"sum"`,
		"fields.v.sequence-group=k":                                       "fields.v.sequence-group",
		"partial-update.remove-record-on-delete=true":                     "partial-update.remove-record-on-delete",
		"aggregation.remove-record-on-delete=true":                        "aggregation.remove-record-on-delete",
		"data-evolution.enabled=true":                                     "data-evolution.enabled",
		"scan.fallback-branch=b":                                          "scan.fallback-branch",
		"encryption.mechanism=envelope":                                   "encryption",
		"type=format-table":                                               "format-table",
		"sequence.field=x":                                                `"x"`,
	} {
		newTable(t, "k INT, v INT", append(strings.Fields(options), "key=k")...).expect("error: " + want)
	}
	for name, want := range map[string]string{"data.orc": "is ORC", "data.avro": "is Avro", "data.csv.gz": "is csv"} {
		w := newTable(t, "n INT")
		other := w.file(row{2})
		other.meta["_FILE_NAME"] = name
		w.commit("APPEND", w.file(row{1}), other)
		w.expect("error: " + want)
	}
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
	}
	for _, c := range []struct {
		file   string
		change func([]byte) []byte
		want   string
	}{
		{"schema/schema-0", replace(`"version":3`, `"version":4`), "format version 4"},
		{"snapshot/snapshot-1", replace(`"version":3`, `"version":4`), "format version 4"},
		{"schema/schema-0", replace("INT", "VARIANT"), "VARIANT"},
		{"manifest/manifest-1", replace("Obj", "ORC"), "is ORC"},
		{"bucket-0/data-1.parquet", replace("PAR1", "PARE"), "encrypted"},
	} {
		w := newTable(t, "n INT")
		w.add(row{1})
		w.put(c.file, c.change(w.get(c.file)))
		w.expect("error: " + c.want)
	}
}

func TestAMissingOrTruncatedFileIsNamed(t *testing.T) {
	w := newTable(t, "p INT, k INT", "partition=p", "key=p,k", "deletion-vectors.enabled=true", "deletion-vectors.merge-on-read=true")
	f := w.file(row{1, 1}, row{1, 2})
	w.commit("APPEND", f, w.file(row{2, 1}))
	w.add(row{3, 1})
	w.deleteRows(f, 32, 0)
	w.add(row{1, 2})
	w.expect("1|2 2|1 3|1")
	w.format = NewFormat(FormatConfig{CacheBytes: -1})
	for _, name := range []string{
		"schema/schema-0", "snapshot/snapshot-3", "manifest/list-base-3", "manifest/list-delta-3", "manifest/manifest-1", "manifest/index-manifest-1",
		"index/index-1", f.path, "p=2/bucket-0/data-2.parquet",
	} {
		whole := w.get(name)
		damaged := [][]byte{nil, whole[:0], whole[:len(whole)/2], whole[:len(whole)-1]}
		// Without its last block an Avro file is still valid.
		if end := bytes.LastIndex(whole[:len(whole)-1], []byte(syncMarker)); end > 0 {
			damaged = append(damaged, whole[:end+len(syncMarker)])
		}
		if name == "snapshot/snapshot-3" { // without it, the table is as it was before a commit
			damaged = damaged[1:]
		}
		for _, data := range damaged {
			w.put(name, data)
			w.expect("error: t/" + name)
		}
		w.put(name, whole)
	}
	w.get("index/index-1")[12]++
	w.expect("error: checksum")
}

func TestAnIndexManifestIsEmptyOnlyOnceItsFilesAreGone(t *testing.T) {
	for _, gone := range []bool{false, true} {
		w := newTable(t, "k INT", "deletion-vectors.enabled=true")
		f := w.file(row{1}, row{2})
		w.commit("APPEND", f)
		w.deleteRows(f, 32, 0)
		w.add(row{3})
		w.indexManifest = "index-manifest-2"
		w.putAvro("index-manifest-2", indexRecord, nil)
		if gone {
			w.commit("COMPACT", f.removed())
			w.expect("3")
		} else {
			w.add(row{4})
			w.expect("error: index-manifest-2")
		}
	}
}

func TestAnIndexManifestCutAfterABlockIsAnError(t *testing.T) {
	w := newTable(t, "k INT", "deletion-vectors.enabled=true")
	w.format = NewFormat(FormatConfig{CacheBytes: -1})
	first, second := w.add(row{1}, row{2}), w.add(row{3}, row{4})
	earlier := w.deleteRows(first, 32, 0)
	w.add(row{5})
	w.indexManifest = "index-manifest-2"
	later := maps.Clone(earlier)
	ranged := maps.Clone(earlier["_DELETIONS_VECTORS_RANGES"].([]any)[0].(object))
	ranged["f0"], later["_DELETIONS_VECTORS_RANGES"] = second.meta["_FILE_NAME"], []any{ranged}
	w.putAvro("index-manifest-2", indexRecord, []any{later, earlier})
	w.add(row{6})
	w.expect("2 4 5 6")
	w.putAvro("index-manifest-2", indexRecord, []any{later})
	w.expect("error: index-manifest-2")
}

func TestRendersShareWhatIsUnchanged(t *testing.T) {
	for _, cache := range []int64{0, 1 << 20} {
		w := newTable(t, "k STRING, v INT", "key=k")
		w.add(row{"apple", 1}, row{"pear", 2})
		w.add(row{"pear", 30})
		var views []string
		for i := range 12 {
			views = append(views, fmt.Sprintf(`{"data": {"url": "t", "format": {"type": "paimon"}}, "transform": [{"filter": "datum.v > %d"}],
				"mark": "bar", "encoding": {"x": {"field": "k"}, "y": {"field": "v", "aggregate": "sum"}}}`, i))
		}
		engine := prism.New(prism.WithStore("", w), prism.WithFormat(NewFormat(FormatConfig{CacheBytes: cmp.Or(cache, -1)})), prism.WithCache(cache))
		chart, err := engine.Compile([]byte(`{"concat": [` + strings.Join(views, ",") + `]}`))
		w.check(err)
		render := func(mentions, wantMetadata string) (data int) {
			t.Helper()
			var svg strings.Builder
			_, err := chart.Render(t.Context(), &svg)
			w.check(err)
			opened := w.takeOpened()
			metadata := slices.DeleteFunc(slices.Clone(opened), func(name string) bool { return strings.HasSuffix(name, ".parquet") })
			got := strings.NewReplacer("t/manifest/", "", "t/schema/", "", "t/snapshot/", "").Replace(strings.Join(metadata, " "))
			if got != wantMetadata || !strings.Contains(svg.String(), mentions) || w.open != 0 {
				t.Errorf("opened %s, want %s; or the chart lacks %q; or %d files are open", got, wantMetadata, mentions, w.open)
			}
			return len(opened) - len(metadata)
		}
		render("pear", "list-base-2 list-delta-2 manifest-1 manifest-2 schema-0 LATEST snapshot-2")
		if cache == 0 {
			continue
		}
		if data := render("pear", "schema-0 LATEST snapshot-2"); data > 0 {
			t.Errorf("the second render opened %d data files", data)
		}
		w.add(row{"quince", 40})
		render("quince", "list-base-3 list-delta-3 manifest-3 schema-0 LATEST snapshot-3")
	}
}

func TestCallersDoNotShareACache(t *testing.T) {
	w := newTable(t, "n INT")
	w.add(row{1})
	w.perCaller = true
	for i, user := range []string{"ann", "bob", "ann"} {
		ctx := source.WithCaller(t.Context(), source.Caller{User: user})
		s, err := w.format.OpenTable(ctx, w, "t", source.Options{})
		w.check(err)
		show(ctx, source.NewRead(s))
		if read := slices.Contains(w.takeOpened(), "t/manifest/manifest-1"); read != (i < 2) || !s.Info().PerCaller {
			t.Errorf("read %d, by %s: the manifest was fetched: %t", i, user, read)
		}
	}
}

func TestStream(t *testing.T) {
	w := newTable(t, "k INT, v INT", "key=k", "deletion-vectors.enabled=true")
	f := w.add(row{1, 10}, row{2, 20})
	w.commit("COMPACT", f.removed(), f.at(5))
	w.commit("APPEND")
	w.commit("OVERWRITE", w.file(row{3, 30}))
	w.add(row{1, 99, deletion}, row{4, 40}, row{5, 0})

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	read := source.NewRead(w.source()).Select("k").Where(is("v", source.Gt, 10))
	follow := func(from source.Follow) *source.Stream {
		from.Poll = time.Millisecond
		s, err := read.Follow(ctx, from)
		w.check(err)
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
	expect := func(s *source.Stream, want string) {
		t.Helper()
		rows, err := s.Next()
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(lines(rows), " ") + " @" + s.Snapshot()
		}
		if got != want && (err == nil || errors.Is(err, io.EOF) || !strings.Contains(got, want)) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	earliest, latest := follow(source.Follow{Earliest: true}), follow(source.Follow{})
	expect(earliest, "2 @1")
	expect(earliest, "4 @5")
	w.alter("0:k INT, 2:v STRING, 1:renamed INT")
	w.add(row{6, "new", 60})
	expect(earliest, "6 @6")
	expect(latest, "6 @6")

	w.put("snapshot/snapshot-1", nil)
	w.put("snapshot/snapshot-2", nil)
	expect(follow(source.Follow{Earliest: true}), "4 @5")
	expect(follow(source.Follow{After: "1"}), "no longer has snapshot 2")
	expect(follow(source.Follow{After: "9"}), "has no snapshot 9")
	cancel()
	expect(latest, "context canceled")
}

func TestDescribe(t *testing.T) {
	w := newTable(t, "p STRING NOT NULL, k DECIMAL(9,2)", "key=p,k", "partition=p", "bucket=1", "s3.secret-key=hush")
	f := w.add(row{"a", 1})
	w.put("tag/tag-old", w.get("snapshot/snapshot-1"))
	w.add(row{"a", 2})
	w.commit("COMPACT", f.removed())
	w.put("snapshot/snapshot-1", nil)
	d, err := w.source().Describe(t.Context())
	w.check(err)
	got := fmt.Sprint(d.Format, d.Columns, d.PartitionBy, d.PrimaryKey, d.Properties)
	for _, s := range d.Snapshots {
		got += fmt.Sprint(" ", []any{s.ID, s.Time.Unix(), s.Operation, s.Rows, s.Refs, s.Current})
	}
	const want = "paimon 3[{p STRING} {k DECIMAL(9,2)}] [p] [p k] map[bucket:1 s3.secret-key:(hidden)]" +
		" [1 1 append 1 [old] false] [2 2 append 2 [] false] [3 3 compact 1 [main] true]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSchemaEvolution(t *testing.T) {
	for _, key := range []string{"key=k", "bucket=-1"} {
		w := newTable(t, "k INT, a INT, b STRING, c DOUBLE, gone INT", key)
		w.add(row{1, 10, "7", 2.9, 5}, row{3, 30, "8", -2.9, 5})
		w.alter("0:k INT, 2:a INT, 1:b BIGINT, 3:c INT, 5:gone TIMESTAMP(3)")
		w.add(row{2, 9, 20, 0, nil})
		w.expect("1|7|10|2|null", is("c", source.In, 2))
		w.expect("3|8|30|-2|null", is("b", source.Gt, 20), source.IsNull("gone"))
		w.expect("", source.Compare("gone", source.Gt, table.Timestamp(0)))
		w.add(row{4, 0, 0, 0, 0})
		w.alter("0:k INT, 2:a BOOLEAN")
		w.expect(`error: "7" is not a value of the type BOOLEAN`)
		w.alter("0:k INT, 3:c DATE")
		w.expect("error: from DOUBLE to DATE")
	}
}

func TestFarDatesSurviveAChangeToNanoseconds(t *testing.T) {
	w := newTable(t, "k INT, until DATE", "key=k", "merge-engine=aggregation", "fields.until.aggregate-function=max")
	w.add(row{1, 2932896})
	w.add(row{1, 0})
	w.alter("k INT, until TIMESTAMP(9)")
	w.expect("1|9999-12-31T00:00:00")
}

func TestOptionsNeedNotBeQuoted(t *testing.T) {
	w := newTable(t, "k INT", "key=k", "ignore-delete=true")
	w.add(row{1})
	w.add(row{1, deletion})
	w.put("schema/schema-0", bytes.ReplaceAll(w.get("schema/schema-0"), []byte(`"true"`), []byte("true")))
	w.expect("1")
}
