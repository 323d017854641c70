package catalog_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
)

// undoing returns the condition in an append's one warning, which must be of a repeat.
func (l lake) undoing(change catalog.Change, err error) string {
	l.t.Helper()
	if l.ok(err); len(change.Warnings) != 1 || change.Warnings[0].Code != diag.CatalogRepeated {
		l.t.Fatalf("got the warnings %v", change.Warnings)
	}
	return regexp.MustCompile(`--where '(.*)'`).FindStringSubmatch(change.Warnings[0].Hint)[1]
}

func (l lake) quiet(change catalog.Change, err error) {
	l.t.Helper()
	l.ok(err)
	l.equal(change.Warnings.Error(), "")
}

func TestARepeatedAppendWarnsAndCanBeUndone(t *testing.T) {
	jan := "k,n\n" + strings.Repeat("a,1\nb,2\n", 9000) + "a,3\n"
	for _, keys := range [][]string{nil, {"k"}} {
		l, ctx := inMemory(t), t.Context()
		l.quiet(l.add("t", jan, keys...))
		l.quiet(l.add("t", strings.Replace(jan, "a,1\nb,2", "a,2\nb,1", 1)))
		l.ok(l.Delete(ctx, "t", "n == 3"))
		want := l.rows("t")
		for _, compact := range []bool{false, true, true} {
			where := l.undoing(l.add("t", jan))
			if compact {
				l.ok(l.compact())
			}
			l.ok(l.Delete(ctx, "t", where))
			l.equal(l.rows("t"), want)
		}
		l.ok(l.compact())
		l.equal(l.undoing(l.add("t", jan)), "_append == 6") // no number is given twice
		l.ok(l.Delete(ctx, "t", "true"))
		l.quiet(l.add("t", jan))
	}
}

func TestASourceNamedTwice(t *testing.T) {
	l, a := inMemory(t), `[{"_append":[1,2]},{"_append":[3]}]`
	where := l.undoing(l.Append(t.Context(), "t", catalog.AddOptions{}, l.text(a), l.text(`[{"_append":[1]},{"_append":[2,3]}]`), l.text(a)))
	l.ok(l.Delete(t.Context(), "t", where))
	l.equal(l.rows("t"), "[[1,2] [3] [1] [2,3]]")
}

func TestCompactionForgetsOldAppends(t *testing.T) {
	l := inMemory(t)
	l.quiet(l.add("t", "k,n\nlone,0\na,0\n", "k"))
	l.quiet(l.add("t", "k,n\na,1\n"))
	l.edit("local.manifest.t", `"append":2`, `"append":300`)
	l.ok(l.compact())
	for where, want := range map[string]int{"_append == 1": 0, "_append == 300": 1, "!isValid(_append)": 2, "_append != 300": 0} {
		change, err := l.Count(t.Context(), "t", where)
		l.equal(fmt.Sprint(where, change.Rows, err), fmt.Sprint(where, want, nil))
	}
}
