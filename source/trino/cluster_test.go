//go:build integration

package trino

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

var (
	home    = flag.String("trino", "", "the `folder` of Trino's server, which holds lib and plugin")
	running = flag.String("address", "", "use the scratch server at this `HOST:PORT`, and start none")
	binary  = flag.String("prism", "../../bin/prism", "the `path` of the command")
)

// The server.
var (
	address    string
	stopServer = func() {}
)

func TestMain(m *testing.M) {
	flag.Parse()
	if address = *running; address == "" {
		var err error
		if stopServer, err = startServer(); err != nil {
			stopServer()
			log.Fatal(err)
		}
	}
	defer stopServer()
	m.Run()
}

// startServer starts one node on loopback, with the catalogs tpch, memory and iceberg.
func startServer() (stop func(), err error) {
	dir, err := os.MkdirTemp("", "prism-trino")
	stop = func() { _ = os.RemoveAll(dir) }
	l, err2 := net.Listen("tcp", "127.0.0.1:0")
	if err = errors.Join(err, err2); err != nil {
		return stop, err
	}
	address = l.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	err = errors.Join(l.Close(), os.MkdirAll(filepath.Join(dir, "etc", "catalog"), 0o755), os.Mkdir(filepath.Join(dir, "plugin"), 0o755))
	for name, lines := range map[string]string{
		"config":          "coordinator=true node-scheduler.include-coordinator=true web-ui.enabled=false query.max-length=20000000 http-server.http.port=" + port + " discovery.uri=http://" + address,
		"catalog/tpch":    "connector.name=tpch tpch.splits-per-node=2",
		"catalog/memory":  "connector.name=memory",
		"catalog/iceberg": "connector.name=iceberg iceberg.catalog.type=TESTING_FILE_METASTORE iceberg.file-format=PARQUET hive.metastore.catalog.dir=file://" + dir + "/metastore",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "etc", name+".properties"), []byte(strings.ReplaceAll(lines, " ", "\n")), 0o644))
		if plugin, ok := strings.CutPrefix(name, "catalog/"); ok {
			err = errors.Join(err, os.Symlink(filepath.Join(*home, "plugin", plugin), filepath.Join(dir, "plugin", plugin)))
		}
	}
	output, err2 := os.Create(filepath.Join(dir, "server.log"))
	server := exec.Command("java", "-cp", filepath.Join(*home, "lib", "*"), "-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError",
		"-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Dconfig=etc/config.properties", "-Dplugin.dir="+filepath.Join(dir, "plugin"),
		"-Dnode.environment=test", "-Dnode.id=test", "-Dnode.bind-ip=127.0.0.1", "-Dnode.internal-address=127.0.0.1", "io.trino.server.TrinoServer")
	server.Dir, server.Stdout, server.Stderr, server.Env = dir, output, output, append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
	dieWithParent(server)
	if err = errors.Join(err, err2); err == nil {
		err = server.Start()
	}
	if err != nil {
		return stop, err
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // it is killed
		close(exited)
	}()
	stop = func() {
		_ = server.Process.Kill()
		<-exited
		_ = os.RemoveAll(dir)
	}
	// The server says that it has started before it can run a query.
	for deadline := time.After(5 * time.Minute); ; {
		if _, err = cluster("tpch", "tiny").client.texts(context.Background(), "SELECT count(*) FROM tpch.tiny.nation"); err == nil {
			return stop, nil
		}
		select {
		case <-time.After(time.Second):
			continue
		case <-exited:
		case <-deadline:
		}
		said, _ := os.ReadFile(output.Name())
		return stop, fmt.Errorf("%w\n%s", err, said[max(0, len(said)-4000):])
	}
}

func cluster(catalog, schema string) *Catalog {
	c, err := NewCatalog(Config{URL: "http://" + address, Catalog: catalog, Schema: schema})
	if err != nil {
		panic(err)
	}
	return c
}

func execute(t *testing.T, sql string) [][]string {
	t.Helper()
	rows, err := cluster("", "").client.texts(t.Context(), sql)
	if err != nil {
		t.Fatalf("%.200s: %v", sql, err)
	}
	return rows
}

// remembering asks for the columns of each table only once, which halves the queries of a test.
type remembering struct {
	*Catalog
	opened sync.Map
}

func (c *remembering) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	open, _ := c.opened.LoadOrStore(ref, sync.OnceValues(func() (source.Source, error) { return c.Catalog.Open(ctx, ref) }))
	return open.(func() (source.Source, error))()
}

// tables is a catalog in memory, which holds what has been loaded into the server.
type tables map[string]*table.Table

func (ts tables) Open(_ context.Context, ref source.TableRef) (source.Source, error) {
	if ts[ref.Name] == nil {
		return nil, fs.ErrNotExist
	}
	return source.FromTable(ref.Name, ts[ref.Name]), nil
}

func (tables) Tables(context.Context, string) ([]string, error) { return nil, nil }

// load copies rows to the memory catalog, and returns the table's name. They go as one
// JSON text, which the server casts, so that nothing but that text passes through the dialect.
func (ts tables) load(t *testing.T, rows *table.Table) string {
	t.Helper()
	name := fmt.Sprintf("t%x", rows.Hash())
	if ts[name] != nil {
		return name
	}
	ts[name] = rows
	cells, casts := make([][]*string, rows.Len()), make([]string, len(rows.Columns()))
	for j, col := range rows.Columns() {
		sqlType := map[table.Kind]string{table.KindBool: "boolean", table.KindInt: "bigint", table.KindFloat: "double", table.KindString: "varchar", table.KindDate: "date"}[col.Kind()]
		spell := func(v table.Value) string {
			if v.Kind() == table.KindFloat && v.Float() == 0 {
				return fmt.Sprint(v.Float()) // with its sign
			}
			return v.String()
		}
		if times, ok := col.(*table.TimestampColumn); ok {
			layout := "2006-01-02 15:04:05.000000"
			if sqlType = "timestamp(6)"; !times.Wall {
				sqlType, layout = sqlType+" with time zone", layout+" MST"
			}
			spell = func(v table.Value) string { return v.Time().Format(layout) }
		}
		casts[j] = fmt.Sprintf(`CAST(r[%d] AS %s) AS "%s"`, j+1, sqlType, strings.ReplaceAll(rows.Schema()[j].Name, `"`, `""`))
		for i := range cells {
			if cells[i] = append(cells[i], nil); !col.IsNull(i) {
				cells[i][j] = new(spell(col.ValueAt(i)))
			}
		}
	}
	data, err := json.Marshal(cells)
	if err != nil {
		t.Fatal(err)
	}
	execute(t, fmt.Sprintf("CREATE TABLE IF NOT EXISTS memory.default.%s AS SELECT %s FROM UNNEST(CAST(json_parse('%s') AS array(array(varchar)))) AS u(r)",
		name, strings.Join(casts, ", "), strings.ReplaceAll(string(data), "'", "''")))
	return name
}
