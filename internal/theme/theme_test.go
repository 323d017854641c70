package theme_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/theme"
)

func TestEveryThemeLoads(t *testing.T) {
	if n := len(theme.Names()); n != 14 {
		t.Errorf("got %d themes, want 14", n)
	}
	for _, name := range theme.Names() {
		if config, err := theme.Config(name, compile.Vocabulary(), ""); err != nil || config.Axis == nil && config.AxisX == nil {
			t.Errorf("%s: got %v, %v", name, config, err)
		}
	}
	dark, _ := theme.Config("dark", compile.Vocabulary(), "")
	if got := dark.MarkStyle("guide-label").Fill.V.Color; got != "#fff" {
		t.Errorf("dark labels are %q", got)
	}
}

func TestOtherNames(t *testing.T) {
	if config, err := theme.Config("default", compile.Vocabulary(), ""); config != nil || err != nil {
		t.Errorf("default: got %v, %v", config, err)
	}
	for name, hint := range map[string]string{"drak": `did you mean "dark"?`, "../configs/dark": "use one of carbong10, "} {
		var d diag.Diagnostic
		if _, err := theme.Config(name, compile.Vocabulary(), "/here"); !errors.As(err, &d) || d.Pointer != "/here" || !strings.HasPrefix(d.Hint, hint) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
