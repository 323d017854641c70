package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestAlerts runs scripts beside a webhook on loopback, at $HOOK. It also serves /rows.csv, and fails for /down/….
// The command "received" waits for its next request, and prints it.
func TestAlerts(t *testing.T) {
	type inbox struct{}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/alerts",
		Setup: func(env *testscript.Env) error {
			requests, routes := make(chan string, 100), http.NewServeMux()
			routes.HandleFunc("GET /rows.csv", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "n\n1\n") })
			routes.HandleFunc("POST /down/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
			routes.HandleFunc("POST /", func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				requests <- fmt.Sprintln(r.URL, r.Header, string(body))
			})
			hook := httptest.NewServer(routes)
			env.Defer(hook.Close)
			env.Setenv("HOOK", hook.URL)
			env.Values[inbox{}] = requests
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status,
			"received": func(ts *testscript.TestScript, _ bool, _ []string) {
				select {
				case request := <-ts.Value(inbox{}).(chan string):
					_, _ = io.WriteString(ts.Stdout(), request)
				case <-time.After(2 * time.Minute):
					ts.Fatalf("the webhook got nothing")
				}
			},
		},
	})
}
