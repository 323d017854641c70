package paimon

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/hamba/avro/v2"
	"github.com/parquet-go/parquet-go"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

type object = map[string]any

// row holds nil, bool, int, float64 and string values in the schema's order. One more value, a rowKind, marks a change.
type row []any

type rowKind int

const (
	updateBefore rowKind = 1
	updateAfter  rowKind = 2
	deletion     rowKind = 3
)

// testTable writes a table in memory, under the name "t", and is the store that it is read from.
type testTable struct {
	t                   testing.TB
	fields              []object
	partition, keys     []string
	options             map[string]string
	schemaID, snapshots int
	sequence, written   int
	rows                int
	manifests           []any
	indexManifest       any
	groupRows           int64
	format              source.Format

	mu        sync.Mutex
	files     fstest.MapFS
	opened    []string
	open, top int // data files now, and at most
	unlisted  bool
	perCaller bool
}

// newTable takes columns as "k INT, v STRING" and options as "name=value". The options key and partition name columns.
func newTable(t testing.TB, columns string, options ...string) *testTable {
	w := &testTable{t: t, files: fstest.MapFS{}, options: map[string]string{}, schemaID: -1, groupRows: 4, format: Format()}
	for _, option := range options {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "key":
			w.keys = strings.Split(value, ",")
		case "partition":
			w.partition = strings.Split(value, ",")
		default:
			w.options[name] = value
		}
	}
	w.alter(columns)
	return w
}

// alter writes a new schema. A column's id is its position, unless it is written as "id:name TYPE".
func (w *testTable) alter(columns string) {
	w.fields = nil
	for id, column := range strings.Split(columns, ", ") {
		name, typ, _ := strings.Cut(column, " ")
		_, _ = fmt.Sscanf(name, "%d:%s", &id, &name)
		w.fields = append(w.fields, object{"id": id, "name": name, "type": typ})
	}
	w.writeSchema()
}

func (w *testTable) writeSchema() {
	w.schemaID++
	w.putJSON(fmt.Sprint("schema/schema-", w.schemaID), object{
		"version": 3, "id": w.schemaID, "fields": w.fields, "partitionKeys": w.partition, "primaryKeys": w.keys, "options": w.options,
	})
}

func (w *testTable) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// put removes the file if there is no data.
func (w *testTable) put(name string, data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.files["t/"+name] = (&fstest.MapFile{Data: data}); data == nil {
		delete(w.files, "t/"+name)
	}
}

func (w *testTable) get(name string) []byte { return w.files["t/"+name].Data }

func (w *testTable) putJSON(name string, v object) {
	data, err := json.Marshal(v)
	w.check(err)
	w.put(name, data)
}

func (w *testTable) Open(ctx context.Context, name string) (source.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f, err := source.FS(w.files).Open(ctx, name)
	if err != nil {
		return nil, err
	}
	w.opened, w.open = append(w.opened, name), w.open+1
	w.top = max(w.top, w.open)
	return countedFile{f, w}, nil
}

func (w *testTable) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.unlisted {
		return nil, errors.ErrUnsupported
	}
	return source.FS(w.files).List(ctx, folder)
}

type countedFile struct {
	source.File
	w *testTable
}

func (f countedFile) Info() source.FileInfo {
	info := f.File.Info()
	info.PerCaller = f.w.perCaller
	return info
}

func (f countedFile) Close() error {
	f.w.mu.Lock()
	defer f.w.mu.Unlock()
	f.w.open--
	return f.File.Close()
}

// takeOpened returns the names opened since it was last called.
func (w *testTable) takeOpened() (names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	names, w.opened, w.top = w.opened, nil, 0
	slices.Sort(names)
	return names
}

func encodeRow(values ...any) []byte {
	header := (len(values) + 71) / 64 * 8
	b := make([]byte, header+8*len(values))
	for i, v := range values {
		slot := b[header+8*i:]
		switch v := v.(type) {
		case nil:
			b[(i+8)/8] |= 1 << (i % 8)
		case bool:
			slot[0] = byte(rank(v))
		case int:
			binary.LittleEndian.PutUint64(slot, uint64(v))
		case float64:
			binary.LittleEndian.PutUint64(slot, math.Float64bits(v))
		case string:
			if len(v) < 8 {
				slot[7] = 0x80 | byte(copy(slot, v))
			} else {
				binary.LittleEndian.PutUint64(slot, uint64(len(b))<<32|uint64(len(v)))
				b = append(b, v...)
			}
		}
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(values))), b...)
}

func order(a, b any) int {
	switch a := a.(type) {
	case int:
		return cmp.Compare(a, b.(int))
	case float64:
		return cmp.Compare(a, b.(float64))
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// statistics cuts strings to 16 bytes and raises the maximum, and leaves NaN out, as Java's writer does.
func statistics(rows []row, columns []int) object {
	var lows, highs, nulls []any
	for _, at := range columns {
		var values []any
		missing := int64(0)
		for _, r := range rows {
			if f, ok := r[at].(float64); r[at] == nil {
				missing++
			} else if !ok || !math.IsNaN(f) {
				values = append(values, r[at])
			}
		}
		var low, high any
		if len(values) > 0 {
			low, high = slices.MinFunc(values, order), slices.MaxFunc(values, order)
		}
		if s, ok := low.(string); ok {
			low = s[:min(len(s), 16)]
		}
		if s, ok := high.(string); ok && len(s) > 16 {
			high = s[:15] + string(s[15]+1)
		}
		lows, highs, nulls = append(lows, low), append(highs, high), append(nulls, missing)
	}
	return object{"_MIN_VALUES": encodeRow(lows...), "_MAX_VALUES": encodeRow(highs...), "_NULL_COUNTS": nulls}
}

func (w *testTable) positions(names []string) (at []int) {
	for _, name := range names {
		at = append(at, slices.IndexFunc(w.fields, func(f object) bool { return f["name"] == name }))
	}
	return at
}

func pick(r row, columns []int) (values []any) {
	for _, at := range columns {
		values = append(values, r[at])
	}
	return values
}

func parquetNode(typ any) parquet.Node {
	var t dataType
	_ = t.parse(typ.(string))
	return parquet.Optional(map[family]parquet.Node{
		boolType: parquet.Leaf(parquet.BooleanType), intType: parquet.Int(64), floatType: parquet.Leaf(parquet.DoubleType),
		decimalType: parquet.Decimal(t.scale, 18, parquet.Int64Type), stringType: parquet.String(), opaqueType: parquet.String(),
		bytesType: parquet.Leaf(parquet.ByteArrayType), dateType: parquet.Date(), timestampType: parquet.Timestamp(parquet.Millisecond),
	}[t.family])
}

// written is a data file and its manifest entry.
type written struct {
	path        string
	entry, meta object
	rows        []row
}

// removed returns the entry that removes the file.
func (f written) removed() written {
	f.entry = maps.Clone(f.entry)
	f.entry["_KIND"] = 1
	return f
}

// at returns the entry that adds the file at another level.
func (f written) at(level int) written {
	f.entry, f.meta = maps.Clone(f.entry), maps.Clone(f.meta)
	f.entry["_FILE"], f.meta["_LEVEL"] = f.meta, level
	return f
}

// file writes rows of one partition, which must be in order of key, at level 0.
func (w *testTable) file(rows ...row) written {
	key := w.positions(slices.DeleteFunc(slices.Clone(w.keys), func(name string) bool { return slices.Contains(w.partition, name) }))
	group, from, all := parquet.Group{}, map[string]int{}, make([]int, len(w.fields))
	for i, f := range w.fields {
		name := f["name"].(string)
		if group[name], from[name], all[i] = parquetNode(f["type"]), i, i; slices.Contains(key, i) {
			group["_KEY_"+name], from["_KEY_"+name] = group[name], i
		}
	}
	if key != nil {
		group["_SEQUENCE_NUMBER"], group["_VALUE_KIND"] = parquetNode("BIGINT"), parquetNode("TINYINT")
	}
	var data bytes.Buffer
	schema := parquet.NewSchema("table", group)
	out, columns := parquet.NewWriter(&data, schema, parquet.MaxRowsPerRowGroup(w.groupRows), parquet.PageBufferSize(4096)), schema.Fields()
	for _, r := range rows {
		w.sequence++
		values := make(parquet.Row, len(columns))
		for i, column := range columns {
			v := r[from[column.Name()]]
			switch kind, _ := r[len(r)-1].(rowKind); column.Name() {
			case "_SEQUENCE_NUMBER":
				v = w.sequence
			case "_VALUE_KIND":
				v = int(kind)
			}
			if n, ok := v.(int); ok && column.Type().Kind() == parquet.Int32 {
				v = int32(n)
			}
			values[i] = parquet.ValueOf(v).Level(0, rank(v != nil), i)
		}
		_, err := out.WriteRows([]parquet.Row{values})
		w.check(err)
	}
	w.check(out.Close())

	w.written++
	name, partition := fmt.Sprintf("data-%d.parquet", w.written), pick(rows[0], w.positions(w.partition))
	f := written{rows: rows, meta: object{
		"_FILE_NAME": name, "_FILE_SIZE": int64(data.Len()), "_ROW_COUNT": int64(len(rows)), "_SCHEMA_ID": int64(w.schemaID), "_LEVEL": 0, "_EXTERNAL_PATH": "",
		"_MIN_KEY": encodeRow(pick(rows[0], key)...), "_MAX_KEY": encodeRow(pick(rows[len(rows)-1], key)...),
		"_KEY_STATS": statistics(rows, key), "_VALUE_STATS": statistics(rows, all),
	}}
	f.entry = object{"_VERSION": 2, "_KIND": 0, "_PARTITION": encodeRow(partition...), "_BUCKET": 0, "_FILE": f.meta}
	for i, v := range partition {
		f.path += fmt.Sprintf("%s=%v/", w.partition[i], cmp.Or(v, "__DEFAULT_PARTITION__"))
	}
	f.path += "bucket-0/" + name
	w.put(f.path, data.Bytes())
	return f
}

// record returns an Avro schema, from names and types in turn. A type is a name or JSON.
func record(name string, fields ...string) string {
	var parts []string
	for pair := range slices.Chunk(fields, 2) {
		if !strings.HasPrefix(pair[1], "{") {
			pair[1] = `"` + pair[1] + `"`
		}
		parts = append(parts, fmt.Sprintf(`{"name":%q,"type":%s}`, pair[0], pair[1]))
	}
	return fmt.Sprintf(`{"type":"record","name":%q,"fields":[%s]}`, name, strings.Join(parts, ","))
}

var (
	statsRecord = record("stats", "_MIN_VALUES", "bytes", "_MAX_VALUES", "bytes", "_NULL_COUNTS", `{"type":"array","items":"long"}`)
	listRecord  = record("list", "_FILE_NAME", "string", "_NUM_ADDED_FILES", "int", "_NUM_DELETED_FILES", "int", "_PARTITION_STATS", statsRecord)
	entryRecord = record("entry", "_VERSION", "int", "_KIND", "int", "_PARTITION", "bytes", "_BUCKET", "int", "_FILE", record("file",
		"_FILE_NAME", "string", "_FILE_SIZE", "long", "_ROW_COUNT", "long", "_MIN_KEY", "bytes", "_MAX_KEY", "bytes",
		"_KEY_STATS", statsRecord, "_VALUE_STATS", "stats", "_SCHEMA_ID", "long", "_LEVEL", "int", "_EXTERNAL_PATH", "string"))
	indexRecord = record("index", "_KIND", "int", "_PARTITION", "bytes", "_BUCKET", "int", "_INDEX_TYPE", "string", "_FILE_NAME", "string",
		"_DELETIONS_VECTORS_RANGES", `{"type":"array","items":`+record("range", "f0", "string", "f1", "int", "f2", "int")+"}")
	avroSchemas sync.Map
)

const syncMarker = "0123456789abcdef"

// putAvro writes a block for each record.
func (w *testTable) putAvro(name, schema string, records []any) {
	parsed, ok := avroSchemas.Load(schema)
	if !ok {
		parsed, _ = avroSchemas.LoadOrStore(schema, avro.MustParse(schema))
	}
	sized := func(to, data []byte) []byte { return append(binary.AppendVarint(to, int64(len(data))), data...) }
	out := append(sized(sized([]byte("Obj\x01\x02"), []byte("avro.schema")), []byte(schema)), "\x00"+syncMarker...)
	for _, r := range records {
		data, err := avro.Marshal(parsed.(avro.Schema), r)
		w.check(err)
		out = append(sized(append(out, 2), data), syncMarker...)
	}
	w.put("manifest/"+name, out)
}

// commit writes a snapshot, whose time in seconds is its id.
func (w *testTable) commit(kind string, files ...written) {
	w.snapshots++
	id, before := fmt.Sprint(w.snapshots), w.rows
	var entries, delta []any
	var rows []row
	removed := 0
	for _, f := range files {
		entries, rows, removed = append(entries, f.entry), append(rows, f.rows...), removed+f.entry["_KIND"].(int)
		w.rows += len(f.rows) * (1 - 2*f.entry["_KIND"].(int))
	}
	if files != nil {
		w.putAvro("manifest-"+id, entryRecord, entries)
		delta = []any{object{
			"_FILE_NAME": "manifest-" + id, "_NUM_ADDED_FILES": len(files) - removed, "_NUM_DELETED_FILES": removed,
			"_PARTITION_STATS": statistics(rows, w.positions(w.partition)),
		}}
	}
	w.putAvro("list-base-"+id, listRecord, w.manifests)
	w.putAvro("list-delta-"+id, listRecord, delta)
	w.manifests = append(w.manifests, delta...)
	w.putJSON("snapshot/snapshot-"+id, object{
		"version": 3, "id": w.snapshots, "schemaId": w.schemaID, "commitKind": kind, "timeMillis": w.snapshots * 1000, "commitIdentifier": int64(math.MaxInt64),
		"baseManifestList": "list-base-" + id, "baseManifestListSize": len(w.get("manifest/list-base-" + id)), "deltaManifestList": "list-delta-" + id,
		"indexManifest": w.indexManifest, "totalRecordCount": w.rows, "deltaRecordCount": w.rows - before,
	})
	w.put("snapshot/LATEST", []byte(id))
}

// add commits one file.
func (w *testTable) add(rows ...row) written {
	f := w.file(rows...)
	w.commit("APPEND", f)
	return f
}

// deleteRows gives a file the only deletion vector of the commits that follow.
func (w *testTable) deleteRows(f written, bits int, positions ...uint32) (indexEntry object) {
	body := binary.BigEndian.AppendUint32(nil, magic32)
	bitmap, err := roaring.BitmapOf(positions...).ToBytes()
	if bits == 64 {
		body = binary.LittleEndian.AppendUint32(nil, magic64)
		bitmap, err = roaring64.Roaring32AsRoaring64(roaring.BitmapOf(positions...)).ToBytes()
	}
	w.check(err)
	body = append(body, bitmap...)
	data := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(body))), body...)
	w.put("index/index-1", binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(body)))
	w.indexManifest = "index-manifest-1"
	indexEntry = object{
		"_KIND": 0, "_PARTITION": f.entry["_PARTITION"], "_BUCKET": 0, "_INDEX_TYPE": "DELETION_VECTORS", "_FILE_NAME": "index-1",
		"_DELETIONS_VECTORS_RANGES": []any{object{"f0": f.meta["_FILE_NAME"], "f1": 1, "f2": len(body) + 8*rank(bits == 64)}},
	}
	w.putAvro("index-manifest-1", indexRecord, []any{indexEntry})
	return indexEntry
}

func (w *testTable) load(at source.Revision) (source.Source, error) {
	return w.format.OpenTable(w.t.Context(), w, "t", source.Options{Settings: source.Settings{At: at}})
}

func (w *testTable) source() source.Versioned {
	w.t.Helper()
	s, err := w.load(source.Revision{})
	w.check(err)
	return s.(source.Versioned)
}

// lines returns each row with | between its cells.
func lines(t *table.Table) (out []string) {
	for i := range t.Len() {
		var cells []string
		for _, c := range t.Columns() {
			cells = append(cells, c.ValueAt(i).String())
		}
		out = append(out, strings.Join(cells, "|"))
	}
	return out
}

// show returns the rows of a read with spaces between them, or its error.
func show(ctx context.Context, r source.Read) string {
	t, _, err := r.Table(ctx)
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(lines(t), " ")
}

func (w *testTable) show(at source.Revision, where ...source.Predicate) string {
	s, err := w.load(at)
	if err != nil {
		return "error: " + err.Error()
	}
	return show(w.t.Context(), source.NewRead(s).Where(source.Predicate{Args: where}))
}

func (w *testTable) expect(want string, where ...source.Predicate) {
	w.t.Helper()
	w.expectAt(source.Revision{}, want, where...)
}

// expectAt takes rows, or "error: " and a part of the message.
func (w *testTable) expectAt(at source.Revision, want string, where ...source.Predicate) {
	w.t.Helper()
	got := w.show(at, where...)
	part, fails := strings.CutPrefix(want, "error: ")
	if got != want && (!fails || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
		w.t.Errorf("got  %s\nwant %s", got, want)
	}
	if w.open != 0 {
		w.t.Errorf("%d files were left open", w.open)
	}
}
