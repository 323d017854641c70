package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
)

// Function is a named expression that any spec can call.
type Function struct {
	Name   string   `json:"name"`
	Params []string `json:"params"`
	// Body sees only the parameters, and may call other stored functions.
	Body string `json:"body"`
	// Owner is who last set the function: the user of [source.CallerOf]. SetFunction ignores this field.
	Owner string `json:"owner"`
	// Locked lets only the owner change or drop it.
	Locked bool `json:"locked"`
}

// function returns a zero revision if there is none of that name.
func (c *Catalog) function(ctx context.Context, name string) (f Function, text []byte, revision kv.Revision, err error) {
	if !stored.IsWord(name) || !stored.IsWord(c.cfg.Cluster) {
		return f, nil, 0, nil
	}
	if text, revision, err = c.get(ctx, c.key(functionKey, name)); err == nil && revision != 0 {
		if err = json.Unmarshal(text, &f); err != nil {
			err = broken(c.key(functionKey, name), err)
		}
	}
	return f, text, revision, err
}

func noFunction(name string) error {
	return diag.Errorf(diag.ExprUnknownFunction, "", "the catalog has no function %q", name).WithHint("prism catalog function list names them").WithCause(fs.ErrNotExist)
}

// Function returns a function's parameters and body, for a chart that calls it.
func (c *Catalog) Function(ctx context.Context, name string) (params []string, body string, err error) {
	f, _, revision, err := c.function(ctx, name)
	if err == nil && revision == 0 {
		err = noFunction(name)
	}
	return f.Params, f.Body, err
}

// Functions lists the cluster's functions in order of name. Wadjet's SQL functions are not among them.
func (c *Catalog) Functions(ctx context.Context) (functions []Function, err error) {
	if err := checkName("cluster", c.cfg.Cluster); err != nil {
		return nil, err
	}
	keys, err := c.list(ctx, c.key(functionKey, ""))
	for _, key := range keys {
		f, _, revision, err := c.function(ctx, strings.TrimPrefix(key, c.key(functionKey, "")))
		if err != nil {
			return nil, err
		} else if revision != 0 {
			functions = append(functions, f)
		}
	}
	return functions, err
}

func (f Function) checkLock(ctx context.Context) error {
	if user := source.CallerOf(ctx).User; f.Locked && f.Owner != user {
		return diag.Errorf(diag.CatalogLocked, "", "the function %q is locked by %q", f.Name, f.Owner).WithHint("only its owner may change or drop it").WithCause(fs.ErrPermission)
	}
	return nil
}

// SetFunction checks a function and stores it, in place of any of that name.
func (c *Catalog) SetFunction(ctx context.Context, f Function) error {
	for i, name := range append([]string{f.Name}, f.Params...) {
		e, err := expr.Parse(name, "", c.cfg.Limits)
		if err != nil || e.Op() != expr.OpName || e.Name() != name || !stored.IsWord(name) || i == 0 && slices.Contains(expr.FunctionNames(), name) || i > 0 && slices.Contains(f.Params[i:], name) {
			return diag.Errorf(diag.CatalogName, "", "a function or a parameter cannot be named %q", name).
				WithHint("use letters, digits and _, and a name that neither the language nor another parameter has")
		}
	}
	// Compiling a call finds what is wrong with the body, and any cycle that it would close.
	call := fmt.Sprintf("%s(%s)", f.Name, strings.Join(f.Params, ", "))
	if _, err := expr.ParseWith(call, "", c.cfg.Limits, func(name string) ([]string, string, error) {
		if name == f.Name {
			return f.Params, f.Body, nil
		}
		return c.Function(ctx, name)
	}); err != nil {
		return err
	}
	if err := c.Init(ctx, InitOptions{}); err != nil {
		return err
	}
	f.Owner, f.Params = source.CallerOf(ctx).User, append([]string{}, f.Params...)
	return retry(ctx, func() error {
		old, text, revision, err := c.function(ctx, f.Name)
		if err == nil {
			err = old.checkLock(ctx)
		}
		if err == nil {
			text, err = stored.Overlay(text, f)
		}
		if err == nil {
			_, err = c.cfg.Keys.Swap(ctx, c.key(functionKey, f.Name), text, revision)
			err = doubtful(err)
		}
		return err
	})
}

// DropFunction removes a function. Charts that call it then fail.
func (c *Catalog) DropFunction(ctx context.Context, name string) error {
	return retry(ctx, func() error {
		old, _, revision, err := c.function(ctx, name)
		if err == nil && revision == 0 {
			return noFunction(name)
		}
		if err == nil {
			err = old.checkLock(ctx)
		} else if hasCode(err, diag.CatalogBroken) {
			err = nil
		}
		if err != nil {
			return err
		}
		return doubtful(c.cfg.Keys.Delete(ctx, c.key(functionKey, name), revision))
	})
}

// doubtful describes the failure of a write that is harmless to repeat.
func doubtful(err error) error {
	if err = unreachable(err); hasCode(err, diag.CatalogUnreachable) {
		d := diag.From(err, diag.CatalogUnreachable, "")[0]
		return diag.Errorf(diag.CatalogUncertain, "", "the change may or may not have been made: %s", d.Message).WithHint("run the command again")
	}
	return err
}
