package source_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
)

func TestPlainFilesHaveNoPastVersions(t *testing.T) {
	files := source.FS(fstest.MapFS{"d/a.csv": {Data: []byte("n\n1\n")}, "d/b.csv": {Data: []byte("n\n2\n")}})
	through := opener.Opener{Stores: map[string]source.Store{"": files}, Formats: []source.Format{csv.Format()}}
	for _, name := range []string{"d/a.csv", "d", "d/*.csv"} {
		_, err := through.Open(t.Context(), name, source.Options{Settings: source.Settings{At: source.Revision{Ref: "q1"}}})
		if !strings.Contains(fmt.Sprint(err), "no ref, snapshot or asOf") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestACallerShowsNoToken(t *testing.T) {
	for _, c := range []source.Caller{{User: "ann", Token: "hush"}, {Token: "hush"}} {
		encoded, err := json.Marshal(c)
		if shown := fmt.Sprintf("%v %+v %#v %s %s", c, c, c, encoded, cachekey.Caller(c)); err != nil || strings.Contains(shown, "hush") {
			t.Errorf("got %s, %v", shown, err)
		}
	}
}
