//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/interp"
)

// tools has as much of some everyday programs as the manual uses.
var tools = map[string]func(ctx context.Context, hc interp.HandlerContext, args []string) error{
	"cat": func(_ context.Context, hc interp.HandlerContext, args []string) error {
		text, err := os.ReadFile(filepath.Join(hc.Dir, args[0]))
		if err == nil {
			_, err = hc.Stdout.Write(text)
		}
		return err
	},
	"mkdir": func(_ context.Context, hc interp.HandlerContext, args []string) error {
		return os.Mkdir(filepath.Join(hc.Dir, args[0]), 0o777)
	},
	"cp": cp, "curl": curl,
}

// cp copies files, or with -r folders, to a new name or into a folder.
func cp(_ context.Context, hc interp.HandlerContext, args []string) (err error) {
	folders := args[0] == "-r"
	for _, name := range slices.DeleteFunc(slices.Clone(args[:len(args)-1]), func(arg string) bool { return arg == "-r" }) {
		from, to := filepath.Join(hc.Dir, name), filepath.Join(hc.Dir, args[len(args)-1])
		if stat, err := os.Stat(to); err == nil && stat.IsDir() {
			to = filepath.Join(to, filepath.Base(from))
		}
		text, unread := os.ReadFile(from)
		switch {
		case unread == nil:
			err = errors.Join(err, os.WriteFile(to, text, 0o666))
		case folders:
			err = errors.Join(err, os.CopyFS(to, os.DirFS(from)))
		default:
			return unread
		}
	}
	return err
}

// curl gets a URL on loopback, and fails unless the answer is 200.
func curl(ctx context.Context, hc interp.HandlerContext, args []string) error {
	flags := pflag.NewFlagSet("curl", pflag.ContinueOnError)
	output := flags.StringP("output", "o", "", "")
	if err := flags.Parse(args); err != nil {
		return err
	}
	address := strings.TrimPrefix(flags.Arg(0), "http://")
	if !strings.HasPrefix(address, "127.0.0.1:") {
		return fmt.Errorf("nothing stands in for %s", address)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("%s: %s", response.Status, body)
	case *output != "":
		err = os.WriteFile(filepath.Join(hc.Dir, *output), body, 0o666)
	default:
		_, err = hc.Stdout.Write(body)
	}
	return err
}

// standIns returns the servers that a page may use, by their usual ports. Each starts when it is first named.
func standIns(t *testing.T) map[string]func() string {
	serve := func(handler func() http.Handler) func() string {
		return sync.OnceValue(func() string {
			s := httptest.NewServer(handler())
			t.Cleanup(s.Close)
			return s.Listener.Addr().String()
		})
	}
	return map[string]func() string{
		"4222": sync.OnceValue(func() string { return natsStandIn(t) }),
		"8000": serve(func() http.Handler { return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}) }), // a webhook
		"8181": serve(func() http.Handler { return restStandIn(t) }),
		"9000": serve(func() http.Handler { return s3StandIn(t) }),
	}
}

func natsStandIn(t *testing.T) string {
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	nats.Start()
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	if !nats.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	return nats.Addr().String()
}

// s3StandIn has the examples as the bucket "lake".
func s3StandIn(t *testing.T) http.Handler {
	backend, files := s3mem.New(), os.DirFS(filepath.Join(repository, "examples"))
	put := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err == nil {
			_, err = backend.PutObject("lake", name, map[string]string{"Last-Modified": "Tue, 31 Mar 2026 00:00:00 GMT"}, bytes.NewReader(data), int64(len(data)), nil)
		}
		return err
	}
	if err := errors.Join(backend.CreateBucket("lake"), fs.WalkDir(files, ".", put)); err != nil {
		t.Fatal(err)
	}
	return gofakes3.New(backend).Server()
}

// restStandIn is an Iceberg catalog that has that bucket's table as shop.stores.
func restStandIn(t *testing.T) http.Handler {
	const metadata = "warehouse/stores/metadata/v2.metadata.json"
	answers := map[string]string{
		"/v1/config": "{}", "/v1/namespaces": `{"namespaces": [["shop"]]}`, "/v1/namespaces/shop/tables": `{"identifiers": [{"name": "stores"}]}`,
		"/v1/namespaces/shop/tables/stores": fmt.Sprintf(`{"metadata-location": "s3://lake/%s", "metadata": %s}`, metadata, readText(t, "examples/"+metadata)),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, answers[r.URL.Path]) })
}
