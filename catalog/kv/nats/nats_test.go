package nats

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/catalog/kv/kvtest"
	"github.com/prism/prism/diag"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a server on loopback, with JetStream if it is given a folder.
func serve(t *testing.T, options server.Options) *server.Server {
	options.Host, options.NoSigs, options.JetStream = "127.0.0.1", true, options.StoreDir != ""
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(&options)
	must(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s
}

func open(t *testing.T, url string, config Config) kv.Store {
	config.URL = url
	s, err := New(config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func client(t *testing.T, s *server.Server) jetstream.JetStream {
	conn, err := nats.Connect(s.ClientURL())
	must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(t, err)
	return js
}

// fails checks that an error has a code and text, holds no secret, and is no answer about a key.
func fails(t *testing.T, err error, code diag.Code, text string) {
	t.Helper()
	var d diag.Diagnostic
	if !errors.As(err, &d) || d.Code != code || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "hush") ||
		errors.Is(err, kv.ErrNotFound) || errors.Is(err, kv.ErrConflict) {
		t.Errorf("got the error %v, want %s with %q and no secret", err, code, text)
	}
}

func TestContract(t *testing.T) {
	s := serve(t, server.Options{StoreDir: t.TempDir()})
	var n atomic.Int32
	kvtest.Run(t, func(t *testing.T) kv.Store { return open(t, fmt.Sprint(s.ClientURL(), "/b", n.Add(1)), Config{}) })
}

func TestOtherClientsShareTheBucket(t *testing.T) {
	ctx, s := t.Context(), serve(t, server.Options{StoreDir: t.TempDir()})
	ours, js := open(t, s.ClientURL(), Config{}), client(t, s)
	if _, _, err := ours.Get(ctx, "a"); !errors.Is(err, kv.ErrNotFound) {
		t.Fatal(err)
	}
	if _, err := js.KeyValue(ctx, defaultBucket); !errors.Is(err, jetstream.ErrBucketNotFound) {
		t.Fatalf("a read made the bucket: %v", err)
	}
	for _, key := range []string{"a", "b", "c", "d"} {
		_, err := ours.Put(ctx, key, []byte(key))
		must(t, err)
	}
	theirs, err := js.KeyValue(ctx, defaultBucket)
	must(t, errors.Join(err, theirs.Delete(ctx, "a"), theirs.Purge(ctx, "b"), ours.Delete(ctx, "c", 0)))
	listed, err := ours.List(ctx, "")
	must(t, err)
	if keys, err := theirs.Keys(ctx); !slices.Equal(keys, []string{"d"}) || !slices.Equal(listed, keys) {
		t.Errorf("we list %q and they list %q (%v)", listed, keys, err)
	}
	locks, err := ours.Leases(ctx, 30*time.Second)
	must(t, err)
	_, err = locks.Swap(ctx, "write.a.t", []byte("locked"), 0)
	must(t, err)
	_, err = js.KeyValue(ctx, defaultBucket+"_locks")
	must(t, err)
	_, err = open(t, s.ClientURL()+"/"+defaultBucket+"_locks", Config{}).Put(ctx, "a", nil)
	fails(t, err, diag.RenderBadOption, "has a TTL of 30s")
}

func TestSizes(t *testing.T) {
	ctx, s := t.Context(), serve(t, server.Options{StoreDir: t.TempDir()})
	_, err := client(t, s).CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "capped", MaxValueSize: 40_000})
	must(t, err)
	for bucket, most := range map[string]int{"capped": 40_000, "plain": 1 << 20} {
		store, value := open(t, s.ClientURL()+"/"+bucket, Config{}), bytes.Repeat([]byte("v"), most)
		revision, err := store.Swap(ctx, "k", value[200:], 0)
		must(t, err)
		// The condition travels in the message too.
		if _, err := store.Swap(ctx, "k", value, revision); !errors.Is(err, kv.ErrTooLarge) {
			t.Errorf("%s: got the error %v", bucket, err)
		}
		if got, _, err := store.Get(ctx, "k"); !bytes.Equal(got, value[200:]) {
			t.Errorf("%s: read %d bytes: %v", bucket, len(got), err)
		}
	}
}

func TestAStoreThatWasUnreachableResumes(t *testing.T) {
	ctx, options := t.Context(), server.Options{StoreDir: t.TempDir()}
	s := serve(t, options)
	options.Port = s.Addr().(*net.TCPAddr).Port
	store := open(t, s.ClientURL(), Config{})
	revision, err := store.Put(ctx, "k", []byte("before"))
	must(t, err)
	s.Shutdown()
	s.WaitForShutdown()
	_, _, got := store.Get(ctx, "absent")
	_, listed := store.List(ctx, "")
	_, swapped := store.Swap(ctx, "k", []byte("lost"), revision)
	for _, err := range []error{got, listed, swapped, store.Delete(ctx, "k", 0)} {
		fails(t, err, diag.SourceUnreadable, "cannot reach the catalog at nats://127.0.0.1")
	}
	serve(t, options)
	if value, at, err := store.Get(ctx, "k"); string(value) != "before" || at != revision {
		t.Errorf("got %q at %d: %v", value, at, err)
	}
}

func TestAServerWithoutJetStreamIsNotEmpty(t *testing.T) {
	store := open(t, serve(t, server.Options{}).ClientURL(), Config{})
	_, _, err := store.Get(t.Context(), "k")
	fails(t, err, diag.SourceUnreadable, "nats-server -js")
	_, err = store.List(t.Context(), "")
	fails(t, err, diag.SourceUnreadable, "nats-server -js")
}

func TestSignIn(t *testing.T) {
	host := serve(t, server.Options{StoreDir: t.TempDir(), Username: "ann", Password: "hush/1"}).Addr().String()
	env := map[string]string{"NATS_USER": "ann", "NATS_PASSWORD": "hush/1"}
	for _, store := range []kv.Store{
		open(t, "nats://ann:hush%2F1@"+host+","+host+"/b", Config{}),
		open(t, "nats://"+host, Config{Getenv: func(name string) string { return env[name] }}),
	} {
		_, err := store.Put(t.Context(), "k", nil)
		must(t, err)
	}
	_, _, err := open(t, "nats://ann:hush@"+host, Config{}).Get(t.Context(), "k")
	fails(t, err, diag.SourceDenied, "refuses access")
}

func TestMalformedNames(t *testing.T) {
	for _, url := range []string{"nats://", "nats:///b", "http://127.0.0.1", "nats://127.0.0.1/a.b", "nats://127.0.0.1/a/b", "nats://ann:hush/1@127.0.0.1", "nats://ann:hush", "nats://127.0.0.1?hush"} {
		_, err := New(Config{URL: url})
		fails(t, err, diag.RenderBadOption, "nats://HOST:PORT/BUCKET")
	}
	store := open(t, serve(t, server.Options{StoreDir: t.TempDir()}).ClientURL(), Config{})
	for _, key := range []string{"", "a.*", ">", "a b", "a..b", "é"} {
		_, _, err := store.Get(t.Context(), key)
		fails(t, err, diag.RenderBadOption, "cannot be a key")
		fails(t, store.Delete(t.Context(), key, 0), diag.RenderBadOption, "cannot be a key")
	}
}
