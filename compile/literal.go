package compile

import (
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// specValue returns a value as if the spec had said it. A time becomes its milliseconds.
func specValue(v table.Value, z *calendar.Zone) lang.Value {
	switch kind := v.Kind(); {
	case kind == table.KindBool:
		return lang.Bool(v.Bool())
	case kind == table.KindInt && math.Abs(v.Float()) >= 1<<53:
		return lang.Value{Kind: lang.KindNumber, Num: v.Float(), Str: v.String()}
	case kind.IsNumber() || kind.IsTime():
		return lang.Number(expr.ToNumber(v, z))
	case kind == table.KindString:
		return lang.String(v.Str())
	case kind == table.KindList:
		return lang.Array(mapped(v.Items(), func(item table.Value) lang.Value { return specValue(item, z) })...)
	case kind == table.KindObject:
		members := make(lang.Dict[lang.Value], v.Len())
		for i, key := range v.Keys() {
			members[i] = lang.Member[lang.Value]{Key: key, Value: specValue(v.Items()[i], z)}
		}
		return lang.Object(members)
	}
	return lang.Value{}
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
