package source_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/source"
)

func TestACallerShowsNoToken(t *testing.T) {
	for _, c := range []source.Caller{{User: "ann", Token: "hush"}, {Token: "hush"}} {
		encoded, err := json.Marshal(c)
		if shown := fmt.Sprintf("%v %+v %#v %s %s", c, c, c, encoded, c.Key()); err != nil || strings.Contains(shown, "hush") {
			t.Errorf("got %s, %v", shown, err)
		}
	}
}
