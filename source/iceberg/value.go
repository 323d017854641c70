package iceberg

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/table"
)

// A value has three spellings in metadata: JSON for a default, Avro for a
// partition, and bytes for a bound. Each is read into lake's exact form.

var errValue = errors.New("it is not a value of the field's type")

func asFloat32(v table.Value) table.Value { return table.Float(float64(float32(v.Float()))) }

func fromJSON(t lake.Type, raw json.RawMessage) (table.Value, error) {
	text := string(raw)
	if text == "" || text == "null" {
		return table.Null(), nil
	}
	if t.Kind >= lake.Struct {
		return nestedFromJSON(t, raw)
	}
	_ = json.Unmarshal(raw, &text) // a number or boolean keeps its own text
	// Some writers give a time as its count of units.
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && (t.Kind == lake.Int || t.Kind >= lake.Date && t.Kind <= lake.Timestamp) {
		return fromAvro(t, table.Int(n)), nil
	}
	switch t.Kind {
	case lake.Bool:
		b, err := strconv.ParseBool(text)
		return table.Bool(b), err
	case lake.Float:
		f, err := strconv.ParseFloat(text, 64)
		return table.Float(f), err
	case lake.Decimal:
		const longestExponent = 3
		if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(exponent) <= longestExponent {
			if r, ok := new(big.Rat).SetString(text); ok && r.Mul(r, powerOfTen(t.Scale)).IsInt() {
				return lake.DecimalOf(r.Num()), nil
			}
		}
	case lake.Date:
		day, err := time.Parse(time.DateOnly, text)
		return table.Int(day.UnixMicro() / table.MicrosPerDay), err
	case lake.Time:
		clock, err := parseTime("1970-01-01T" + text)
		return table.Int(clock.UnixNano()), err
	case lake.Timestamp:
		moment, err := parseTime(text)
		if t.Nanos {
			return table.Int(moment.UnixNano()), err
		}
		return table.Int(moment.UnixMicro()), err
	case lake.String:
		return table.String(text), nil
	case lake.Binary, lake.UUID:
		b, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
		return table.String(string(b)), err
	default:
	}
	return table.Null(), errValue
}

func powerOfTen(n int) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil))
}

// parseTime reads ISO 8601, in which Java leaves out seconds that are zero.
func parseTime(text string) (t time.Time, err error) {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if t, err = time.Parse(layout, text); err == nil {
			break
		}
	}
	return t, err
}

func nestedFromJSON(t lake.Type, raw json.RawMessage) (_ table.Value, err error) {
	var keys []string
	var items []table.Value
	value := func(f lake.Field, raw json.RawMessage) table.Value {
		v, bad := fromJSON(f.Type, raw)
		err = errors.Join(err, bad)
		return v
	}
	switch t.Kind {
	case lake.List:
		var list []json.RawMessage
		err = json.Unmarshal(raw, &list)
		for _, item := range list {
			items = append(items, value(t.Fields[0], item))
		}
		return table.List(items...), err
	case lake.Map:
		var pairs struct{ Keys, Values []json.RawMessage }
		if err = json.Unmarshal(raw, &pairs); len(pairs.Keys) != len(pairs.Values) {
			return table.Null(), errValue
		}
		for i, key := range pairs.Keys {
			keys = append(keys, t.Fields[0].Type.Chart(value(t.Fields[0], key)).String())
			items = append(items, value(t.Fields[1], pairs.Values[i]))
		}
	default:
		var byID map[int]json.RawMessage
		err = json.Unmarshal(raw, &byID)
		for _, f := range t.Fields {
			v := f.Default
			if given, ok := byID[f.ID]; ok {
				v = value(f, given)
			}
			keys, items = append(keys, f.Name), append(items, v)
		}
	}
	return table.Object(keys, items), err
}

func fromAvro(t lake.Type, v table.Value) table.Value {
	const uuidText = 36
	switch {
	case v.IsNull():
	case t.Kind == lake.Decimal:
		return lake.ExactDecimal(v.Str())
	case t.Kind == lake.Time:
		return table.Int(v.Int() * 1000)
	case t.Kind == lake.UUID && len(v.Str()) == uuidText:
		if b, err := hex.DecodeString(strings.ReplaceAll(v.Str(), "-", "")); err == nil {
			return table.String(string(b))
		}
	}
	return v
}

// fromBound returns null for bytes that do not suit the type. Their length shows the type before any promotion.
func fromBound(t lake.Type, raw string) table.Value {
	var n int64
	switch len(raw) {
	case 4:
		n = int64(int32(binary.LittleEndian.Uint32([]byte(raw))))
	case 8:
		n = int64(binary.LittleEndian.Uint64([]byte(raw)))
	}
	switch k := t.Kind; {
	case k == lake.String, k == lake.Binary, k == lake.UUID:
		return table.String(raw)
	case k == lake.Decimal && raw != "":
		return lake.ExactDecimal(raw)
	case k == lake.Bool && len(raw) == 1:
		return table.Bool(raw[0] != 0)
	case len(raw) != 4 && len(raw) != 8:
	case k == lake.Float && len(raw) == 4:
		return table.Float(float64(math.Float32frombits(uint32(n))))
	case k == lake.Float:
		return table.Float(math.Float64frombits(uint64(n)))
	case k == lake.Timestamp && len(raw) == 4 && t.Nanos:
		return table.Int(n * table.MicrosPerDay * 1000)
	case k == lake.Timestamp && len(raw) == 4:
		return table.Int(n * table.MicrosPerDay)
	case k == lake.Int, k >= lake.Date && k <= lake.Timestamp:
		return fromAvro(t, table.Int(n))
	}
	return table.Null()
}

// appendKey appends bytes that are the same for two exact values of a type only if the values are equal.
// Null equals null, and NaN equals NaN.
func appendKey(key []byte, v table.Value) []byte {
	if v.IsNull() {
		return append(key, 0)
	}
	switch key = append(key, 1); v.Kind() {
	case table.KindInt:
		return binary.AppendVarint(key, v.Int())
	case table.KindFloat:
		f := v.Float()
		if math.IsNaN(f) {
			f = math.NaN()
		}
		return binary.LittleEndian.AppendUint64(key, math.Float64bits(f))
	case table.KindList, table.KindObject:
		key = binary.AppendVarint(key, int64(v.Len()))
		for _, item := range v.Items() {
			key = appendKey(key, item)
		}
		return key
	default:
		text := v.String()
		return append(binary.AppendVarint(key, int64(len(text))), text...)
	}
}
