//go:build integration

package trino

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestIntegrationInterrupt(t *testing.T) {
	output := filepath.Join(t.TempDir(), "chart.svg")
	cmd := command("render", "monthly", "sf1000", "-o", output)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Process.Kill() //nolint:errcheck // it should have ended
	const others = `SELECT state FROM system.runtime.queries WHERE query LIKE '%"sf' || '1000"%GROUP BY%' AND state NOT IN ('FINISHED', 'FAILED')`
	for deadline := time.Now().Add(2 * time.Minute); len(execute(t, others+" AND state = 'RUNNING'")) == 0; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the query never ran")
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("the command ended with %v", err)
	}
	if left := execute(t, others); len(left) > 0 {
		t.Errorf("queries are left: %v", left)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("a chart was written")
	}
}

// TestIntegrationServerStops kills the server once its first rows have come, and so must be the last test that needs it.
func TestIntegrationServerStops(t *testing.T) {
	if *running != "" {
		t.Skip("the server is not this test's to stop")
	}
	var once sync.Once
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.ModifyResponse = func(r *http.Response) error {
		page, err := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(page)); len(page) > 50_000 {
			once.Do(stopServer)
		}
		return err
	}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	front := httptest.NewServer(proxy)
	defer front.Close()

	output := filepath.Join(t.TempDir(), "chart.svg")
	cmd := exec.Command(*binary, "render", "-", "-o", output, "--catalog", strings.Replace(front.URL, "http", "trino", 1)+"/tpch/sf1")
	cmd.Stdin = strings.NewReader(`{data: {table: orders}, mark: tick, encoding: {x: {field: totalprice, type: quantitative}}}`)
	said, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "was cut short") {
		t.Errorf("the command ended with %v, and said %s", err, said)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("a chart was written")
	}
}
