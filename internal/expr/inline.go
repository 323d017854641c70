package expr

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// Lookup returns a function that is defined outside the language. For a name that it lacks, the error wraps fs.ErrNotExist.
type Lookup func(name string) (params []string, body string, err error)

// A call is replaced by its function's body, so a few short functions can make a huge expression.
const mostCalls, mostNodes = 1000, 20_000

// inliner is shared by the parsers of an expression and of the bodies that it calls.
type inliner struct {
	lookup Lookup
	open   []string // the functions being expanded, outermost first
	calls  int
}

// ParseWith is Parse that asks lookup, which may be nil, for each function that the language lacks, and puts its body in place of the call.
func ParseWith(text string, at diag.Pointer, lim limits.Limits, lookup Lookup) (*Expr, error) {
	if lookup == nil {
		return parse(text, at, lim, nil)
	}
	return parse(text, at, lim, &inliner{lookup: lookup})
}

// inline returns nil, and no error, if there is no such function.
func (in *inliner) inline(call *Expr, at diag.Pointer, lim limits.Limits) (*Expr, error) {
	name := call.name
	params, text, err := in.lookup(name)
	tooLarge := diag.Errorf(diag.LimitExceeded, at, "the stored function %q makes the expression too large", name).WithHint("compute its parts in calculate transforms")
	switch in.calls++; {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		d := diag.From(err, diag.SourceUnreadable, at)[0]
		d.Pointer, d.Message = at, "looking for the function "+name+": "+d.Message
		return nil, d
	case slices.Contains(in.open, name):
		return nil, diag.Errorf(diag.PlanCycle, at, "the stored function %q calls itself", name).WithHint("stored functions cannot be recursive")
	case len(call.args) != len(params):
		return nil, diag.Errorf(diag.ExprArgument, at, "%s takes %d arguments, not %d", name, len(params), len(call.args)).WithHint("its parameters are %q", params)
	case in.calls > mostCalls:
		return nil, tooLarge
	}
	in.open = append(in.open, name)
	body, err := parse(text, at, lim, in)
	if in.open = in.open[:len(in.open)-1]; err != nil {
		return nil, err
	}
	reads := body.Reads()
	free := slices.DeleteFunc(reads.Names, func(name string) bool { return slices.Contains(params, name) })
	if reads.Datum || len(reads.Fields) > 0 {
		free = append(free, "datum")
	}
	if len(free) > 0 {
		return nil, diag.Errorf(diag.ExprUnknownName, at, "the stored function %q reads %s, which is not one of its parameters", name, free[0]).WithHint("pass it as an argument")
	}
	e, nodes := body.Substitute(func(name string) *Expr { return call.args[slices.Index(params, name)] }), 0
	if e.Walk(func(*Expr) bool { nodes++; return nodes <= mostNodes }); nodes > mostNodes {
		return nil, tooLarge
	}
	return e, nil
}
