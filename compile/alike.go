package compile

import (
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/listed"
)

// alike reports whether two nodes, or parts of nodes, differ only in where the spec says them.
func alike[T any](a, b T) bool {
	return alikeValues(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem())
}

func alikeValues(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface:
		return a.IsNil() == b.IsNil() && (a.IsNil() || a.Elem().Type() == b.Elem().Type() && alikeValues(a.Elem(), b.Elem()))
	case reflect.Pointer:
		if a.IsNil() || b.IsNil() || a.Pointer() == b.Pointer() {
			return a.Pointer() == b.Pointer()
		}
		if a.Type() == reflect.TypeFor[*expr.Expr]() {
			p, _ := reflect.TypeAssert[*expr.Expr](a)
			q, _ := reflect.TypeAssert[*expr.Expr](b)
			return p.Key() == q.Key()
		}
		return alikeValues(a.Elem(), b.Elem())
	case reflect.Struct:
		if a.NumField() > 0 && !a.Type().Field(0).IsExported() {
			return reflect.DeepEqual(a.Interface(), b.Interface())
		}
		for i := range a.NumField() {
			if a.Field(i).Type() != reflect.TypeFor[diag.Pointer]() && !alikeValues(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Array:
		if a.Type() == reflect.TypeFor[[]byte]() {
			return slices.Equal(a.Bytes(), b.Bytes())
		}
		for i := range min(a.Len(), b.Len()) {
			if !alikeValues(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	default:
		return a.Comparable() && a.Equal(b)
	}
}

// likeness returns a hash that is the same for all values that are [alike].
func likeness[T any](seed maphash.Seed, v T) uint64 {
	// Nodes may lead on to long chains of others, and those that differ do so near the top.
	const depth = 12
	var h maphash.Hash
	h.SetSeed(seed)
	hashValue(&h, reflect.ValueOf(&v).Elem(), depth)
	return h.Sum64()
}

func hashValue(h *maphash.Hash, v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth == 0 || !v.IsValid() || !v.CanInterface() || v.Type() == reflect.TypeFor[diag.Pointer]():
	case v.Type() == reflect.TypeFor[*expr.Expr]() && !v.IsNil():
		e, _ := reflect.TypeAssert[*expr.Expr](v)
		maphash.WriteComparable(h, e.Key())
	case v.Type() == reflect.TypeFor[[]byte]():
		_, _ = h.Write(v.Bytes()) // it cannot fail
	case kind == reflect.Interface || kind == reflect.Pointer:
		hashValue(h, v.Elem(), depth-1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			hashValue(h, v.Field(i), depth-1)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			hashValue(h, v.Index(i), depth-1)
		}
	case kind == reflect.String:
		maphash.WriteComparable(h, v.String())
	case kind == reflect.Bool:
		maphash.WriteComparable(h, v.Bool())
	case v.CanInt():
		maphash.WriteComparable(h, v.Int())
	case v.CanFloat():
		maphash.WriteComparable(h, v.Float())
	}
}

// lookalikes narrows the search of a growing list of steps, which has one for each of a chart's layers.
type lookalikes struct {
	seed   maphash.Seed
	byHash map[uint64][]*step
	known  int // how many steps it covers
}

// among returns, in order, those of the steps that may be alike to the node.
func (l *lookalikes) among(steps []*step, node dag.Node) []*step {
	if len(steps) <= listed.Short {
		return steps
	}
	if l.byHash == nil {
		l.seed, l.byHash = maphash.MakeSeed(), map[uint64][]*step{}
	}
	for _, s := range steps[l.known:] {
		hash := likeness(l.seed, s.node)
		l.byHash[hash] = append(l.byHash[hash], s)
	}
	l.known = len(steps)
	return l.byHash[likeness(l.seed, node)]
}
