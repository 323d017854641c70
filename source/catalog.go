package source

import (
	"context"
	"fmt"
	"time"
)

// Catalog finds tables by name. It is safe for concurrent use, and learns who
// is asking from [CallerOf].
type Catalog interface {
	// Open pins the table's current version, or the one that ref asks for. For
	// a table that does not exist, the error wraps fs.ErrNotExist.
	Open(ctx context.Context, ref TableRef) (Source, error)
	// Tables lists the names that Open accepts in a cluster, in order. The
	// empty cluster is the catalog's own.
	Tables(ctx context.Context, cluster string) ([]string, error)
}

// TableRef names a table in a catalog.
type TableRef struct {
	Name    string // "sales", or "db.sales" where there are namespaces
	Cluster string
	At      Revision
}

// Revision picks a past version of a table. At most one field is set, and the
// zero Revision is the current version.
type Revision struct {
	Ref      string // a tag or branch
	Snapshot string
	AsOf     time.Time
}

// Caller is who a render is for. The zero Caller is the program itself.
type Caller struct {
	// User is a stable, unique name. Without one, callers are told apart by their tokens.
	User string
	// Token is a credential that a store or catalog may pass on. It is never
	// printed or cached.
	Token string `json:"-"`
}

// GoString leaves out the token, as String does.
func (c Caller) GoString() string { return fmt.Sprintf("source.Caller{User:%q}", c.User) }

// String returns the user's name, so that printing a Caller shows no secret.
func (c Caller) String() string { return c.User }

type callerKey struct{}

// WithCaller returns a context that tells stores and catalogs who is asking.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller given to [WithCaller], or the zero Caller.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Functions is a [Catalog] that stores expression functions for specs to call.
type Functions interface {
	// Function returns the names of a function's parameters, and its body in the
	// expression language. For one that does not exist, the error wraps fs.ErrNotExist.
	Function(ctx context.Context, name string) (params []string, body string, err error)
}
