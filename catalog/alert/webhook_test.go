package alert_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/diag"
)

func secretHook(base string) alert.Webhook {
	return alert.Webhook{URL: strings.Replace(base, "://", "://hush:hush@", 1) + "/hush?key=hush#hush", Headers: map[string]string{"X-Hush": "hush"}}
}

// discreet checks that no way of printing some values gives a secret away.
func discreet(t *testing.T, values ...any) {
	t.Helper()
	for _, v := range values {
		var out strings.Builder
		text, _ := json.Marshal(v)
		fmt.Fprintf(&out, "%s %v %+v %#v", text, v, v, v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", v)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", v)
		if strings.Contains(strings.ToLower(out.String()), "hush") {
			t.Errorf("a secret shows in %s", &out)
		}
	}
}

func TestSecretsReachOnlyTheWebhook(t *testing.T) {
	w := newWorld(t)
	a := w.low()
	a.Webhook = secretHook(w.hook.URL)
	w.ok(w.Create(t.Context(), a))
	w.equal(w.due(), "[fired]")
	p := w.received()[0]
	user, password, _ := p.request.BasicAuth()
	w.equal([]string{p.request.RequestURI, user, password, p.request.Header.Get("X-Hush")}, "[/hush?key=hush hush hush hush]")
	w.equal(w.status().Webhook, w.hook.URL)
	preview, _, err := w.Preview(t.Context(), "low")
	w.equal([]any{len(w.received()), err}, "[1 <nil>]")
	discreet(t, a, &a, a.Webhook, w.status(), p.body, string(preview))
}

func TestBadWebhooksAreNotQuoted(t *testing.T) {
	w := newWorld(t)
	hooks := []alert.Webhook{{URL: "hush"}, {URL: "ftp://hush"}, {URL: "http://127.0.0.1/%hush"}, {URL: "http://u:hush/x@127.0.0.1"}, {URL: "http:///hush"}}
	for _, headers := range []map[string]string{{"Bearer hush": "x"}, {"A": "hush\r\nB: 1"}, {"host": "hush"}, {"hush": "1", "Hush": "2"}} {
		hooks = append(hooks, alert.Webhook{URL: w.hook.URL, Headers: headers})
	}
	for _, hook := range hooks {
		a := w.low()
		a.Webhook = hook
		_, err := w.Create(t.Context(), a)
		w.fails(err, diag.AlertInvalid, "webhook")
		discreet(t, err, hook)
	}
}

// stopper keeps a log, and ends a context at its first line.
type stopper struct {
	strings.Builder
	stop context.CancelFunc
}

func (s *stopper) Write(p []byte) (int, error) {
	s.stop()
	return s.Builder.Write(p)
}

func TestFailuresAreToldWithoutSecrets(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	raw := func(text string) http.HandlerFunc {
		return func(out http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(out).Hijack(); err == nil {
				_, _ = conn.Write([]byte(text))
				_ = conn.Close()
			}
		}
	}
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	untrusted.StartTLS()
	defer untrusted.Close()
	for want, arrange := range map[string]func(*world, *alert.Config){
		"answered 401 Unauthorized": func(w *world, _ *alert.Config) { w.answerWith(raw("HTTP/1.1 401 hush\r\n\r\nhush")) },
		"gave no HTTP answer":       func(w *world, _ *alert.Config) { w.answerWith(raw("POST /hush HTTP/1.1\r\n\r\n")) },
		"answered 307": func(w *world, _ *alert.Config) {
			w.answerWith(http.RedirectHandler(elsewhere.URL+"/hush", http.StatusTemporaryRedirect).ServeHTTP)
		},
		"cannot be reached": func(w *world, _ *alert.Config) { w.hook.Close() },
		"is not trusted":    func(w *world, _ *alert.Config) { w.hook.URL = untrusted.URL },
		"did not answer in time": func(w *world, cfg *alert.Config) {
			w.answerWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			cfg.Timeout = time.Second
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			ctx, stop := context.WithCancel(t.Context())
			log := &stopper{stop: stop}
			cfg := alert.Config{Logger: slog.New(slog.NewTextHandler(log, nil)), Poll: time.Hour}
			arrange(w, &cfg)
			w.create(func(a *alert.Alert) { a.Webhook, a.Table = secretHook(w.hook.URL), "" })
			w.runner(cfg).Serve(ctx)
			o := w.runner(cfg).Run(t.Context(), "low")
			w.fails(o.Err, diag.AlertUndelivered, want)
			w.equal(strings.Contains(log.String(), want), true)
			discreet(t, o, o.Err, log.String(), w.status())
		})
	}
}

func TestOfflineLeavesWebhooksToOthers(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.fails(w.runner(alert.Config{Offline: true}).Run(t.Context(), "low").Err, diag.SourceDenied, "needs the network")
	w.equal([]any{len(w.received()), w.due()}, "[0 [fired]]")
}
