package theme

import (
	"errors"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
)

func TestEveryThemeLoads(t *testing.T) {
	if n := len(Names()); n != 14 {
		t.Errorf("got %d themes, want 14", n)
	}
	for _, name := range Names() {
		if config, err := Config(name, ""); err != nil || config.Axis == nil && config.AxisX == nil {
			t.Errorf("%s: got %v, %v", name, config, err)
		}
	}
	dark, _ := Config("dark", "")
	if got := dark.MarkStyle("guide-label").Fill.V.Color; got != "#fff" {
		t.Errorf("dark labels are %q", got)
	}
}

func TestOtherNames(t *testing.T) {
	if config, err := Config("default", ""); config != nil || err != nil {
		t.Errorf("default: got %v, %v", config, err)
	}
	for name, hint := range map[string]string{"drak": `did you mean "dark"?`, "../configs/dark": "use one of carbong10, "} {
		var d diag.Diagnostic
		if _, err := Config(name, "/here"); !errors.As(err, &d) || d.Pointer != "/here" || !strings.HasPrefix(d.Hint, hint) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
