//go:build integration

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/internal/icetest"
)

var (
	weedPath  = flag.String("weed", "weed", "the `path` of SeaweedFS")
	lakehouse = flag.String("lakehouse", "", "the `folder` that holds the sample tables, in iceberg and paimon")
)

// weed is a SeaweedFS on loopback, with the bucket "warehouse" and the table bucket "lake".
type weed struct{ master, filer, s3, rest string }

// freePort returns a port that is free, as is the one 10000 above it, which SeaweedFS takes for gRPC.
func freePort() string {
	free := func(port int) bool {
		l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && l.Close() == nil
	}
	for {
		if port := 12000 + rand.N(10000); free(port) && free(port+10000) {
			return strconv.Itoa(port)
		}
	}
}

// eventually retries while the server starts.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(300 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func request(method, location string, body []byte) ([]byte, error) {
	req, err := http.NewRequest(method, location, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	r, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer r.Body.Close() //nolint:errcheck // it was only read
	answer, err := io.ReadAll(r.Body)
	if r.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s %s", method, location, r.Status, answer)
	}
	return answer, err
}

func startWeed(t *testing.T) weed {
	dir, w := t.TempDir(), weed{freePort(), freePort(), freePort(), freePort()}
	identities := filepath.Join(dir, "s3.json")
	err := os.WriteFile(identities, []byte(`{"identities": [{"name": "prism", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": "prism", "secretKey": "prismsecret"}]}]}`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	server := exec.CommandContext(t.Context(), *weedPath, "server", "-dir="+dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.port="+w.master, "-volume.port="+freePort(), "-filer.port="+w.filer, "-master.volumeSizeLimitMB=64", "-volume.max=50",
		"-s3", "-s3.port="+w.s3, "-s3.port.iceberg="+w.rest, "-s3.config="+identities)
	var log bytes.Buffer
	server.Dir, server.Stdout, server.Stderr = dir, &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Wait(); t.Failed() { // the context has killed it, if it was still running
			t.Logf("SeaweedFS: %v\n%s", err, log.Bytes()[max(log.Len()-2000, 0):])
		}
	})
	eventually(t, func() error {
		_, err := request(http.MethodGet, "http://127.0.0.1:"+w.rest+"/v1/config", nil)
		return err
	})
	shell := exec.CommandContext(t.Context(), *weedPath, "shell", "-master=127.0.0.1:"+w.master, "-filer=127.0.0.1:"+w.filer)
	shell.Stdin = strings.NewReader("s3.bucket.create -name warehouse\ns3tables.bucket -create -name lake -account admin\n")
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://127.0.0.1:" + w.s3, "AWS_ENDPOINT_URL_S3": "http://127.0.0.1:" + w.s3, "AWS_REGION": "us-east-1", "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "prism", "AWS_SECRET_ACCESS_KEY": "prismsecret", "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	return w
}

func (w weed) put(t *testing.T, location string, data []byte) {
	to := url.URL{Scheme: "http", Host: "127.0.0.1:" + w.filer, Path: "/buckets/" + strings.TrimPrefix(location, "s3://")}
	eventually(t, func() error { _, err := request(http.MethodPut, to.String(), data); return err })
}

// runPrism returns the output and errors of a command, which gets the input.
func runPrism(t *testing.T, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "prism", args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestIntegration(t *testing.T) {
	w := startWeed(t)
	t.Run("REST", func(t *testing.T) { testRESTCatalog(t, w) })
	for _, format := range []string{"iceberg", "paimon"} {
		t.Run(format, func(t *testing.T) { testSamplesInS3(t, w, format) })
	}
}

// testSamplesInS3 reads each sample table from S3 and from its folder.
func testSamplesInS3(t *testing.T, w weed, format string) {
	var cases []struct{ Name, Path string }
	root := filepath.Join(*lakehouse, format)
	text, err := os.ReadFile(filepath.Join(root, "cases.json"))
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	var same, refused int
	for _, c := range cases {
		if c.Path == "" {
			c.Path = c.Name
		}
		folder, location := filepath.Join(root, c.Path), "s3://warehouse/"+format+"/"+c.Path
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(folder, name))
			w.put(t, location+"/"+name, data)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		read := func(url string) (string, error) {
			return runPrism(t, fmt.Sprintf(`{"data": {"url": %q, "format": {"type": %q}}}`, url, format), "data", "-", "--format", "json")
		}
		want, wantErr := read(folder)
		switch got, err := read(location); {
		case wantErr != nil && err != nil && strings.Contains(got, "ORC"):
			refused++
		case err != nil || got != want:
			t.Errorf("%s: %v\ngot  %.500s\nwant %.500s", c.Name, err, got, want)
		default:
			same++
		}
	}
	t.Logf("%d tables read the same from S3, and %d are refused as ORC", same, refused)
}

func testRESTCatalog(t *testing.T, w weed) {
	type object = icetest.Object
	post := func(path string, body object) []byte {
		text, _ := json.Marshal(body) // maps of strings and numbers
		answer, err := request(http.MethodPost, "http://127.0.0.1:"+w.rest+"/v1/lake/namespaces"+path, text)
		if err != nil {
			t.Fatal(err)
		}
		return answer
	}
	city := icetest.Field(1, "city", "string")
	post("", object{"namespace": []string{"db"}})
	var created struct{ Metadata struct{ Location string } }
	answer := post("/db/tables", object{"name": "visits", "schema": object{"type": "struct", "schema-id": 0, "fields": []object{city}}})
	if err := json.Unmarshal(answer, &created); err != nil {
		t.Fatal(err)
	}
	location := created.Metadata.Location
	// A table bucket serves only files that are named as Iceberg's own writers name them.
	const uuid = "00000000-0000-4000-8000-000000000000"
	names := strings.NewReplacer("snap-1", "snap-1-0-"+uuid, "snap-2", "snap-2-0-"+uuid, "data-", uuid+"-m", "deletes-", uuid+"-m")
	table := icetest.New(location, func(name string, data []byte) {
		if !strings.HasSuffix(name, ".json") { // the catalog writes those
			w.put(t, location+"/"+names.Replace(name), data)
		}
	}, nil, city)
	table.Rename = names.Replace
	commit := func(operation string, file icetest.File) {
		table.Commit(operation, file)
		snapshots := table.Metadata["snapshots"].([]object)
		last := snapshots[len(snapshots)-1]
		last["timestamp-ms"] = time.Now().UnixMilli()
		post("/db/tables/visits", object{"requirements": []object{}, "updates": []object{
			{"action": "add-snapshot", "snapshot": last},
			{"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": last["snapshot-id"]},
		}})
	}
	want := func(want, input string, args ...string) {
		t.Helper()
		got, _ := runPrism(t, input, append(args, "--catalog", "iceberg+http://127.0.0.1:"+w.rest+"?warehouse=s3://lake/&prefix=lake")...)
		if !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", args, got, want)
		}
	}
	commit("append", icetest.Data("a.parquet", []visit{{"Oslo"}, {"Rome"}, {"Lima"}}))
	deletes := table.Positions("a.parquet", 1)
	deletes.Name = "b.parquet"
	commit("delete", deletes)
	want("db.visits", "", "table", "list")
	want("2 snapshots", "", "table", "describe", "db.visits")
	want("city\nOslo\nLima\n", "data: {table: db.visits}", "data", "-", "--format", "csv")
	want("city\nOslo\nRome\nLima\n", `data: {table: db.visits, snapshot: "1"}`, "data", "-", "--format", "csv")
	want(">Lima<", "{data: {table: db.visits}, mark: point, encoding: {x: {field: city}}}", "render", "-")
	want(`did you mean "db.visits"`, "data: {table: db.visit}", "data", "-")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	want("PRISM_SOURCE_DENIED", "data: {table: db.visits}", "data", "-")
}
