package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/prism/prism/internal/icetest"
)

type visit struct {
	City string `parquet:"city,id(1)"`
}

// TestIceberg runs scripts beside the table wh/visits, which the catalog at $REST has as db.visits.
func TestIceberg(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts interrupt a process")
	}
	type tableKey struct{}
	testscript.Run(t, testscript.Params{Dir: "testdata/iceberg", Setup: func(env *testscript.Env) error {
		folder := filepath.Join(env.WorkDir, "wh", "visits")
		table := icetest.New("file:"+folder, icetest.Folder(folder), nil, icetest.Field(1, "city", "string"))
		table.Commit("append", icetest.Data("", []visit{{"Oslo"}}))
		answers := map[string]string{
			"/v1/config": "{}", "/v1/p/namespaces": `{"namespaces": [["db"]]}`, "/v1/p/namespaces/db/tables": `{"identifiers": [{"name": "visits"}]}`,
			"/v1/p/namespaces/db/tables/visits": fmt.Sprintf(`{"metadata": %s}`, table.JSON()),
		}
		rest := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer hush" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = fmt.Fprint(w, answers[r.URL.Path])
		}))
		env.Defer(rest.Close)
		env.Setenv("REST", "iceberg+"+rest.URL+"?prefix=p")
		env.Values[tableKey{}] = table
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"status": status, "await": await,
		"commit": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Value(tableKey{}).(*icetest.Table).Commit(args[0], icetest.Data("", []visit{{args[1]}}))
		},
	}})
}

// await waits until a file holds some text: await out.svg Oslo.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		text, err := os.ReadFile(ts.MkAbs(args[0]))
		if strings.Contains(string(text), args[1]) {
			return
		} else if time.Now().After(deadline) {
			ts.Fatalf("%s never held %q: %v\n%s", args[0], args[1], err, text)
		}
	}
}
