package main

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestStores runs scripts against an S3 and a NATS server on loopback. The bucket "lake" starts with a file of each optional format.
func TestStores(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/stores", Setup: func(env *testscript.Env) error {
		backend := s3mem.New()
		if err := backend.CreateBucket("lake"); err != nil {
			return err
		}
		for _, path := range []string{"../../source/arrow/testdata/pandas.feather", "../../source/xlsx/testdata/openpyxl.xlsx"} {
			if err := upload(backend, path); err != nil {
				return err
			}
		}
		s3 := httptest.NewServer(gofakes3.New(backend).Server())
		env.Defer(s3.Close)
		env.Setenv("AWS_ENDPOINT_URL", s3.URL)
		env.Setenv("AWS_ACCESS_KEY_ID", "test")
		env.Setenv("AWS_SECRET_ACCESS_KEY", "test")

		nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir()})
		if err != nil {
			return err
		}
		nats.Start()
		env.Defer(func() { nats.Shutdown(); nats.WaitForShutdown() })
		if !nats.ReadyForConnections(time.Minute) {
			return errors.New("the NATS server did not start")
		}
		env.Setenv("NATS", nats.ClientURL())
		return nil
	}})
}

func upload(backend gofakes3.Backend, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // it was only read
	stat, err := f.Stat()
	if err == nil {
		_, err = backend.PutObject("lake", filepath.Base(path), map[string]string{"Last-Modified": "Tue, 31 Mar 2026 00:00:00 GMT"}, f, stat.Size(), nil)
	}
	return err
}
