package plan

import (
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
)

func TestAJoinWarnsOfKeysThatOnlyPaddingKeepsApart(t *testing.T) {
	for _, c := range []struct{ left, right, says string }{
		{`'07', '01', '10'`, `1, 7, 10`, `"01" is not "1"`},
		{`1, 10`, `'001', '010'`, `"1" is not "001"`},
		{`'7.0'`, `7`, `"7.0" is not "7"`},
		{`'000'`, `'0.00'`, `"000" is not "0.00"`},
		{`'0.50'`, `0.5`, `"0.50" is not "0.5"`},
		{`'Oslo '`, `'Oslo'`, `"Oslo " is not "Oslo"`},
		{`'007', 7`, `'007', 7`, ""},
		{`70, 'A01', '1.2.0', null, ''`, `7, 'A1', '1.2', 0`, ""},
	} {
		for _, kind := range []dag.JoinKind{dag.JoinInner, dag.JoinLeft, dag.JoinLookup} {
			key := dag.JoinKey{Left: field("data"), Right: field("data")}
			join := &dag.Join{In: inline("[" + c.left + "]"), From: inline("[" + c.right + "]"), At: "/join", Kind: kind, On: []dag.JoinKey{key}}
			if _, warnings := run(t, join, Options{}); c.says != "" {
				expectOne(t, warnings, diag.PlanJoinKeys, "/join", c.says)
			} else if len(warnings) > 0 {
				t.Errorf("%s to %s: %v", c.left, c.right, warnings)
			}
		}
	}
}
