package prism_test

import (
	"context"
	"io"
	"log"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

func textLogger(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == "took" {
			return slog.Attr{}
		}
		return a
	}}))
}

func TestLogging(t *testing.T) {
	files := fstest.MapFS{"fruit.csv": {Data: []byte("fruit,sold\nfig,3\n")}}
	ctx := source.WithCaller(t.Context(), source.Caller{User: "ann", Token: "secret"})
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for _, c := range []struct {
		ctx        context.Context
		level      slog.Level
		spec, want string
	}{
		{ctx, slog.LevelDebug, "data: {url: fruit.csv}\n" + bars,
			`level=DEBUG msg="source opened" user=ann source=fruit.csv format=csv cacheable=true` + "\n" + `level=DEBUG msg="chart done" user=ann`},
		{ctx, slog.LevelInfo, fruit + bars, ""},
		{ctx, slog.LevelInfo, fruit + "mark: bar\nencoding: {x: {field: price}}",
			`level=ERROR msg="chart failed" user=ann code=PRISM_RESOLVE_UNKNOWN_FIELD pointer=/encoding/x/field detail="the data has no field \"price\""`},
		{ctx, slog.LevelInfo, fruit + "mark: bar\nencoding: {tooltip: {field: price}}",
			`level=WARN msg="chart warning" user=ann code=PRISM_RESOLVE_UNKNOWN_FIELD pointer=/encoding/tooltip/field detail="the data has no field \"price\""`},
		{cancelled, slog.LevelDebug, fruit + bars, `level=DEBUG msg="chart cancelled" user=ann`},
	} {
		var got strings.Builder
		_, _, _ = render(c.ctx, prism.New(prism.WithFS(files), prism.WithLogger(textLogger(&got, c.level))), c.spec)
		if strings.TrimSpace(got.String()) != c.want {
			t.Errorf("got\n%swant\n%s", &got, c.want)
		}
	}
}

func TestNothingIsLoggedByDefault(t *testing.T) {
	var got strings.Builder
	log.SetOutput(&got) // where slog's default logger writes
	defer log.SetOutput(os.Stderr)
	if _, _, err := render(t.Context(), prism.New(), fruit+"mark: bar\nencoding: {x: {field: price}}"); err == nil || got.Len() > 0 {
		t.Errorf("logged %q for %v", &got, err)
	}
}
