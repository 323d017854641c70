package table

import (
	"database/sql/driver"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// converter turns Go values of one type into Values.
type converter struct {
	kind    Kind // of all its values, or KindNull if only they can tell
	convert func(v reflect.Value, depth int) (Value, error)
}

type converterKey struct {
	goType  reflect.Type
	reading reading
}

// converters works out how to convert each type once, so that a row costs no look at methods or tags.
type converters map[converterKey]*converter

// deepestValue is where a value is taken to refer to itself.
const deepestValue = 200

var errTooDeep = errors.New("it is nested too deeply, or refers to itself")

func (cs converters) of(t reflect.Type, r reading) *converter {
	key := converterKey{t, r}
	c := cs[key]
	if c == nil {
		c = new(converter)
		cs[key] = c // before it is filled in, for a type that holds itself
		var ok bool
		if *c, ok = cs.byMethods(t, r); !ok {
			*c = cs.byKind(t, r)
		}
		if r != asIs {
			c.kind = r.kind()
		}
	}
	return c
}

// dynamic converts a value whose type only the value knows.
func (cs converters) dynamic(x any, r reading, depth int) (Value, error) {
	switch x := x.(type) {
	case nil:
		return Null(), nil
	case int64:
		return r.int(x)
	case float64:
		return r.float(x)
	case string:
		return r.text(x)
	case time.Time:
		return r.time(x), nil
	}
	if depth > deepestValue {
		return Null(), errTooDeep
	}
	v := reflect.ValueOf(x)
	return cs.of(v.Type(), r).convert(v, depth+1)
}

// via returns the converter of a type T whose pointer is, or implements, a P.
func via[P any](kind Kind, convert func(p P, depth int) (Value, error)) converter {
	return converter{kind, func(v reflect.Value, depth int) (Value, error) {
		if !v.CanAddr() {
			copied := reflect.New(v.Type()).Elem()
			copied.Set(v)
			v = copied
		}
		return convert(v.Addr().Interface().(P), depth)
	}}
}

// byMethods returns the converter of a type that knows better than its fields what it stands for.
func (cs converters) byMethods(t reflect.Type, r reading) (converter, bool) {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return converter{}, false
	}
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case *Value:
		return via(KindNull, func(v *Value, _ int) (Value, error) { return *v, nil }), true
	case *time.Time:
		return via(KindTimestamp, func(t *time.Time, _ int) (Value, error) { return r.time(*t), nil }), true
	case *big.Rat:
		return via(KindFloat, func(n *big.Rat, _ int) (Value, error) {
			f, _ := n.Float64()
			return Float(f), nil
		}), true
	case *json.Number:
		return via(KindNull, func(n *json.Number, _ int) (Value, error) {
			if *n == "" {
				return Null(), nil
			}
			return asNumber.text(string(*n))
		}), true
	case driver.Valuer:
		return cs.valuer(t, impliedBy(t, r)), true
	case interface{ Float64() float64 }:
		return via(KindFloat, func(n interface{ Float64() float64 }, _ int) (Value, error) { return Float(n.Float64()), nil }), true
	case encoding.TextMarshaler:
		r = impliedBy(t, r)
		return via(r.kind(), func(m encoding.TextMarshaler, _ int) (Value, error) {
			text, err := m.MarshalText()
			if err != nil {
				return Null(), err
			}
			return r.bytes(text)
		}), true
	case json.Marshaler:
		return via(KindNull, func(m json.Marshaler, _ int) (Value, error) {
			text, err := m.MarshalJSON()
			if err != nil {
				return Null(), err
			}
			v, err := ParseJSON(text)
			if v.Kind() == KindString {
				return r.text(v.Str())
			}
			return v, err
		}), true
	}
	return converter{}, false
}

// impliedBy tells the decimal and date types of other packages, which hand over mere text or a time.Time, by their shape.
func impliedBy(t reflect.Type, r reading) reading {
	if r != asIs {
		return r
	}
	_, decimal := reflect.PointerTo(t).MethodByName("Float64")
	_, numeric := reflect.PointerTo(t).MethodByName("Float64Value")
	switch {
	case decimal || numeric:
		return asNumber
	case t.Name() == "Date" && t.Kind() == reflect.Struct:
		return asDate
	}
	return asIs
}

func (cs converters) valuer(t reflect.Type, r reading) converter {
	// The Value method of sql.Null and its like would hide the type of what it wraps.
	if t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).IsExported() && t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool &&
		(t.PkgPath() == "database/sql" || t.Field(0).Type.Implements(reflect.TypeFor[driver.Valuer]())) {
		inner := cs.of(t.Field(0).Type, r)
		return converter{inner.kind, func(v reflect.Value, depth int) (Value, error) {
			if !v.Field(1).Bool() {
				return Null(), nil
			}
			return inner.convert(v.Field(0), depth)
		}}
	}
	return via(r.kind(), func(v driver.Valuer, depth int) (Value, error) {
		x, err := v.Value()
		if err != nil {
			return Null(), err
		}
		return cs.dynamic(x, r, depth)
	})
}

func (cs converters) byKind(t reflect.Type, r reading) converter {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return converter{KindBool, func(v reflect.Value, _ int) (Value, error) { return Bool(v.Bool()), nil }}
	case zero.CanInt():
		return converter{KindInt, func(v reflect.Value, _ int) (Value, error) { return r.int(v.Int()) }}
	case zero.CanUint():
		return converter{KindInt, func(v reflect.Value, _ int) (Value, error) {
			if n := v.Uint(); n > math.MaxInt64 {
				return Float(float64(n)).Spelled(strconv.FormatUint(n, 10)), nil
			}
			return r.int(int64(v.Uint()))
		}}
	case zero.CanFloat():
		if t.Kind() == reflect.Float32 && (r == asIs || r == asNumber) {
			r = asSingle
		}
		return converter{KindFloat, func(v reflect.Value, _ int) (Value, error) { return r.float(v.Float()) }}
	case t.Kind() == reflect.String:
		return converter{KindString, func(v reflect.Value, _ int) (Value, error) { return r.text(v.String()) }}
	case t.Kind() == reflect.Interface:
		return converter{KindNull, func(v reflect.Value, depth int) (Value, error) { return cs.dynamic(v.Interface(), r, depth) }}
	case t.Kind() == reflect.Pointer:
		inner := cs.of(t.Elem(), r)
		return nested(inner.kind, func(v reflect.Value, depth int) (Value, error) { return inner.convert(v.Elem(), depth) })
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return nested(KindString, func(v reflect.Value, _ int) (Value, error) { return r.bytes(v.Bytes()) })
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return cs.list(t, r)
	case t.Kind() == reflect.Map:
		return cs.mapping(t, r)
	case t.Kind() == reflect.Struct:
		return cs.object(t)
	}
	return refusal(fmt.Errorf("a %s cannot be charted", t))
}

func refusal(err error) converter {
	return converter{KindNull, func(reflect.Value, int) (Value, error) { return Null(), err }}
}

// nested returns the converter of a type that holds other values, and may be nil.
func nested(kind Kind, convert func(reflect.Value, int) (Value, error)) converter {
	return converter{kind, func(v reflect.Value, depth int) (Value, error) {
		switch k := v.Kind(); {
		case k != reflect.Struct && k != reflect.Array && v.IsNil():
			return Null(), nil
		case depth > deepestValue:
			return Null(), errTooDeep
		}
		return convert(v, depth+1)
	}}
}

func (cs converters) list(t reflect.Type, r reading) converter {
	item := cs.of(t.Elem(), r)
	return nested(KindAny, func(v reflect.Value, depth int) (_ Value, err error) {
		items := make([]Value, v.Len())
		for i := range items {
			if items[i], err = item.convert(v.Index(i), depth); err != nil {
				return Null(), err
			}
		}
		return List(items...), nil
	})
}

func (cs converters) mapping(t reflect.Type, r reading) converter {
	key, item := cs.of(t.Key(), asIs), cs.of(t.Elem(), r)
	type pair struct {
		key   string
		value Value
	}
	return nested(KindAny, func(v reflect.Value, depth int) (Value, error) {
		pairs := make([]pair, 0, v.Len())
		for k, x := range v.Seq2() {
			name, err := key.convert(k, depth)
			if err != nil {
				return Null(), err
			}
			value, err := item.convert(x, depth)
			if err != nil {
				return Null(), err
			}
			pairs = append(pairs, pair{name.String(), value})
		}
		slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
		keys, values := make([]string, len(pairs)), make([]Value, len(pairs))
		for i, p := range pairs {
			if keys[i], values[i] = p.key, p.value; i > 0 && p.key == keys[i-1] {
				return Null(), fmt.Errorf("two keys of a %s are both written %q", t, p.key)
			}
		}
		return Object(keys, values), nil
	})
}

func (cs converters) object(t reflect.Type) converter {
	fields, err := cs.fieldsOf(t)
	if err != nil {
		return refusal(err)
	}
	keys := namesOf(fields)
	return nested(KindAny, func(v reflect.Value, depth int) (_ Value, err error) {
		values := make([]Value, len(fields))
		for i, f := range fields {
			if values[i], err = f.valueIn(v, depth); err != nil {
				return Null(), err
			}
		}
		return Object(keys, values), nil
	})
}
