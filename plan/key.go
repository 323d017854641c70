package plan

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// entryKey returns the cache's key for the result of v, or "" if it must not be kept.
func (x *Executor) entryKey(ctx context.Context, v *vertex) (string, error) {
	key, err := x.keyOf(ctx, v)
	if key == "" || err != nil {
		return "", err
	}
	o := &x.opts
	b := append(make([]byte, 0, len(key)+128), key...)
	b = appendPart(b, o.Zone.Name())
	for _, name := range []limits.Name{limits.Rows, limits.Memory, limits.Domain, limits.Expansion, limits.Depth} {
		b = binary.AppendVarint(b, o.Limits.Get(name))
	}
	b = appendPart(b, strconv.FormatBool(v.need.all))
	if !v.need.all {
		for _, w := range v.need.wants {
			b = strconv.AppendBool(appendPart(b, w.name), w.numeric)
		}
	}
	if v.feed == nil || v.held || v.feed.node.Inline != nil {
		return string(b), nil
	}
	// The rows of a source that only feeds filters depend on those filters.
	s, err := x.open(ctx, v)
	if err != nil || extra.TableOf(s) != nil {
		return string(b), err
	}
	return string(appendPredicate(b, x.wholeRequest(ctx, v, s).Where)), nil
}

// keyOf spells all that the rows of v depend on, or gives "" if some of that has no name.
func (x *Executor) keyOf(ctx context.Context, v *vertex) (string, error) {
	key, err := v.key.Get(ctx, func(ctx context.Context) (string, error) {
		if v.feed != nil {
			key, err := x.sourceKey(ctx, v)
			if err != nil {
				return "", err
			}
			return x.appendShare(ctx, key, v)
		}
		b := appendPart(appendPart(make([]byte, 0, 256), v.Kind), v.Text)
		for _, in := range v.in {
			key, err := x.keyOf(ctx, in)
			if key == "" || err != nil {
				return "", err
			}
			b = appendPart(b, key)
		}
		b, err := x.appendSettings(ctx, b, v)
		const longest = 1024
		if len(b) > longest {
			digest := sha256.Sum256(b)
			b = appendPart(appendPart(nil, "digest"), digest[:])
		}
		if err != nil {
			return "", err
		}
		return x.appendShare(ctx, string(b), v)
	})
	return key, explainCycle(err, v)
}

func (x *Executor) sourceKey(ctx context.Context, v *vertex) (string, error) {
	n := v.feed.node
	if n.Inline != nil {
		digest := sha256.Sum256(n.Inline)
		return string(appendPart(appendPart(appendPart(nil, "inline"), v.Text), digest[:])), nil
	}
	s, err := x.open(ctx, v)
	if err != nil {
		return "", err
	}
	info := s.Info()
	if info.Version == "" {
		info.Version = x.opts.Cohort.version(s)
	}
	if info.Version == "" {
		return "", nil
	}
	b := appendPart(appendPart(appendPart(nil, "source"), info.Name), info.Version)
	if info.PerCaller {
		b = appendPart(b, cachekey.Caller(source.CallerOf(ctx)))
	}
	return string(b), nil
}

// appendSettings adds the options and named values that v reads. It returns nil if v reads something with no key.
func (x *Executor) appendSettings(ctx context.Context, b []byte, v *vertex) ([]byte, error) {
	o := &x.opts
	resolve, _ := v.node.(*dag.Resolve)
	seeded := v.Seeded
	localised := resolve != nil && slices.ContainsFunc(resolve.Parses, func(p dag.Parse) bool { return p.Format != "" })
	for _, p := range v.Programs {
		if p.ReadsScope() || len(p.Uses.Names) > 0 && o.Scope == nil {
			return nil, nil
		}
		for _, name := range p.Uses.Names {
			value, ok, err := o.Scope(ctx).Value(name)
			if !ok || err != nil {
				return nil, err
			}
			b = appendValue(b, value)
		}
		if p.Uses.Now {
			b = appendValue(b, table.Float(o.Now))
		}
		seeded, localised = seeded || p.Uses.Random, localised || p.Uses.Locale
	}
	if seeded {
		b = binary.AppendUvarint(b, o.Seed)
	}
	if localised {
		b = appendPart(b, o.Locale.Key())
	}
	return b, nil
}

// appendPart adds text after its length, so that no two lists of parts read the same.
func appendPart[T string | []byte](b []byte, part T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(part))), part...)
}

func appendValue(b []byte, v table.Value) []byte {
	b = append(b, byte(v.Kind()))
	switch v.Kind() {
	case table.KindList, table.KindObject:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		for _, key := range v.Keys() {
			b = appendPart(b, key)
		}
		for _, item := range v.Items() {
			b = appendValue(b, item)
		}
		return b
	case table.KindFloat:
		b = binary.AppendUvarint(b, math.Float64bits(v.Float()))
	case table.KindTimestamp:
		b = binary.AppendVarint(b, v.Micros())
	default:
	}
	return appendPart(b, v.String())
}

func appendPredicate(b []byte, p source.Predicate) []byte {
	b = appendPart(append(b, byte(p.Op)), p.Column)
	b = appendValue(b, table.List(append([]table.Value{table.Bool(p.Null), table.Bool(p.NaN)}, p.Values...)...))
	b = binary.AppendUvarint(binary.AppendVarint(b, int64(p.Drift)), uint64(len(p.Args)))
	for _, arg := range p.Args {
		b = appendPredicate(b, arg)
	}
	return b
}
