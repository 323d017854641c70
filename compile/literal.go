package compile

import (
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// specValue returns a value as if the spec had said it. A time becomes its milliseconds.
func specValue(v table.Value, z *calendar.Zone) spec.Value {
	switch kind := v.Kind(); {
	case kind == table.KindBool:
		return spec.Bool(v.Bool())
	case kind == table.KindInt && math.Abs(v.Float()) >= 1<<53:
		return spec.Value{Kind: spec.KindNumber, Num: v.Float(), Str: v.String()}
	case kind.IsNumber() || kind.IsTime():
		return spec.Number(expr.ToNumber(v, z))
	case kind == table.KindString:
		return spec.String(v.Str())
	case kind == table.KindList:
		return spec.Array(mapped(v.Items(), func(item table.Value) spec.Value { return specValue(item, z) })...)
	case kind == table.KindObject:
		members := make(spec.Dict[spec.Value], v.Len())
		for i, key := range v.Keys() {
			members[i] = spec.Member[spec.Value]{Key: key, Value: specValue(v.Items()[i], z)}
		}
		return spec.Object(members)
	}
	return spec.Value{}
}

func mapped[T, U any](items []T, f func(T) U) []U {
	if items == nil {
		return nil
	}
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
