//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestServeReadsTablesAndNotTheirFiles(t *testing.T) {
	dir := t.TempDir()
	prism := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "prism", append(args, "--catalog", "lake", "--store", "bucket")...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), tokenVariable+"=open-sesame")
		return cmd
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(filepath.Join(dir, "fruit.csv"), []byte("fruit\npear\n"), 0o666))
	check(prism("table", "append", "stock", "fruit.csv").Run())
	cmd := prism("serve", ".", "--listen", "127.0.0.1:0", "--allow-post", "--limit", "spec=200")
	stderr, err := cmd.StderrPipe()
	check(err)
	check(cmd.Start())
	line, err := bufio.NewReader(stderr).ReadString('\n')
	check(err)
	address := strings.TrimPrefix(strings.TrimSpace(line), "serving . at ")

	for _, c := range []struct {
		data, token string
		status      int
	}{
		{"table: stock", "open-sesame", 200}, {"url: fruit.csv", "open-sesame", 200}, {"table: stock", "open", 401},
		{"url: bucket", "open-sesame", 403}, {"url: lake/catalog.db", "open-sesame", 403}, {"url: ../" + filepath.Base(dir) + "/fruit.csv", "open-sesame", 403},
		{"url: " + strings.Repeat("x", 200), "open-sesame", 413},
	} {
		req, err := http.NewRequest(http.MethodPost, address+"render", strings.NewReader("data: {"+c.data+"}\nmark: bar\nencoding: {x: {field: fruit}}"))
		check(err)
		req.Header.Set("Authorization", "Bearer "+c.token)
		r, err := http.DefaultClient.Do(req)
		check(err)
		body, _ := io.ReadAll(r.Body)
		if check(r.Body.Close()); r.StatusCode != c.status || strings.Contains(string(body), "pear") != (c.status == http.StatusOK) {
			t.Errorf("%s: %s\n%.300s", c.data, r.Status, body)
		}
	}
	check(cmd.Process.Signal(syscall.SIGTERM))
	check(cmd.Wait())
}
