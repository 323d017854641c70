package prism_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism"
)

// Each parameter reads the one before twice, so working any out more than once would never end.
func TestLateParametersAreWorkedOutOnce(t *testing.T) {
	spec := "width: 1\ndata: {values: [{}]}\nmark: {type: text, text: {expr: p50}}\nparams:\n- {name: p0, expr: width}\n"
	for i := range 50 {
		spec += fmt.Sprintf("- {name: p%d, expr: p%d + p%[2]d}\n", i+1, i)
	}
	var svg strings.Builder
	if _, err := prism.Render(t.Context(), &svg, []byte(spec)); err != nil || !strings.Contains(svg.String(), fmt.Sprintf(">%d<", int64(1)<<50)) {
		t.Errorf("got %s, %v", &svg, err)
	}
}
