package trino

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// column is a column of a result.
type column struct {
	Name, Type    string
	TypeSignature signature
}

// signature is a type, with the types inside it.
type signature struct {
	raw       string
	precision int
	inside    []signature
	fields    []string // of a row
}

func (s *signature) UnmarshalJSON(data []byte) error {
	var sent struct {
		RawType   string
		Arguments []struct {
			Kind  string
			Value json.RawMessage
		}
	}
	err := json.Unmarshal(data, &sent)
	s.raw = sent.RawType
	for i := 0; err == nil && i < len(sent.Arguments); i++ {
		var part struct {
			FieldName     struct{ Name string }
			TypeSignature signature
		}
		switch arg := sent.Arguments[i]; arg.Kind {
		case "LONG":
			err = json.Unmarshal(arg.Value, &s.precision)
			continue
		case "TYPE":
			err = json.Unmarshal(arg.Value, &part.TypeSignature)
		default:
			err = json.Unmarshal(arg.Value, &part)
		}
		if part.FieldName.Name == "" {
			part.FieldName.Name = strconv.Itoa(i)
		}
		s.inside, s.fields = append(s.inside, part.TypeSignature), append(s.fields, part.FieldName.Name)
	}
	return err
}

func (s signature) kind() table.Kind {
	switch s.raw {
	case "boolean":
		return table.KindBool
	case "tinyint", "smallint", "integer", "bigint":
		return table.KindInt
	case "real", "double", "decimal":
		return table.KindFloat
	case "varchar", "char", "uuid", "ipaddress", "time", "time with time zone":
		return table.KindString
	case "date":
		return table.KindDate
	case "timestamp", "timestamp with time zone":
		return table.KindTimestamp
	}
	return table.KindAny
}

// stored returns how a query reads a column of a table.
func (c column) stored() rel.Column {
	s := c.TypeSignature
	as := func(t rel.Type) *rel.Expr { return rel.ColumnOf(c.Name, t) }
	value := as(rel.Opaque)
	switch kind := s.kind(); {
	case kind == table.KindBool:
		value = as(rel.Bool)
	case kind == table.KindInt:
		value = as(rel.Int)
	case s.raw == "double":
		value = as(rel.Float)
	case s.raw == "real":
		value = rel.Apply(rel.ToFloat, rel.Float, as(rel.Float))
	case s.raw == "decimal":
		value = rel.Apply(rel.ToFloat, rel.Float, value)
	case s.raw == "varchar":
		value = as(rel.Text)
	case kind == table.KindString:
		value = rel.Apply(rel.ToText, rel.Text, value)
	case kind == table.KindDate:
		value = as(rel.Date)
	case s.raw == "timestamp" && s.precision > 6:
		value = rel.Apply(rel.CutClock, rel.Clock, value)
	case kind == table.KindTimestamp && s.precision > 6:
		value = rel.Apply(rel.CutInstant, rel.Instant, value)
	case s.raw == "timestamp":
		value = as(rel.Clock)
	case kind == table.KindTimestamp:
		value = as(rel.Instant)
	}
	return rel.Column{Name: c.Name, Value: value, Fine: value.Type.IsTime() && s.precision > 3}
}

// decode reads the rows of a page. It returns nil if there are none.
func decode(columns []column, data []byte) ([]table.Column, error) {
	if len(data) == 0 {
		return nil, nil
	}
	rows, err := table.ParseJSON(data)
	switch {
	case err != nil || !rows.IsNull() && rows.Kind() != table.KindList:
		return nil, errors.New("its rows are not a list")
	case rows.Len() == 0:
		return nil, nil
	}
	for _, row := range rows.Items() {
		if row.Kind() != table.KindList || row.Len() != len(columns) || len(columns) == 0 {
			return nil, fmt.Errorf("a row does not have %d values", len(columns))
		}
	}
	batch := make([]table.Column, len(columns))
	for i, c := range columns {
		b := table.NewBuilder(c.TypeSignature.kind(), rows.Len())
		for _, row := range rows.Items() {
			v, ok := c.TypeSignature.value(row.Index(i))
			if !ok {
				return nil, fmt.Errorf("%.40q is not a %s", row.Index(i).String(), c.Type)
			}
			b.Append(v)
		}
		batch[i] = b.Column()
	}
	return batch, nil
}

// value converts what JSON holds for a value of the type.
func (s signature) value(v table.Value) (table.Value, bool) {
	switch kind := s.kind(); {
	case v.IsNull():
		return v, true
	case kind == table.KindFloat && v.IsNumber():
		return table.Float(v.Float()), true
	case kind == table.KindFloat: // a decimal, NaN or an infinity
		x, err := strconv.ParseFloat(v.Str(), 64)
		return table.Float(x), err == nil
	case kind.IsTime():
		return s.time(v.Str())
	case kind != table.KindAny:
		return v, v.Kind() == kind
	}
	switch s.raw {
	case "varbinary":
		bytes, err := base64.StdEncoding.DecodeString(v.Str())
		return table.String(rawvalue.TextOrHex(string(bytes))), err == nil
	case "json":
		parsed, err := table.ParseJSON([]byte(v.Str()))
		return parsed, err == nil
	case "array", "map", "row":
		return s.nested(v)
	}
	return v, true
}

func (s signature) nested(v table.Value) (table.Value, bool) {
	if len(s.inside) == 0 || s.raw == "row" && v.Len() != len(s.inside) || (v.Kind() == table.KindObject) != (s.raw == "map") {
		return v, false
	}
	items := make([]table.Value, v.Len())
	for i, item := range v.Items() {
		inside, ok := s.inside[len(s.inside)-1], false
		if s.raw == "row" {
			inside = s.inside[i]
		}
		if items[i], ok = inside.value(item); !ok {
			return v, false
		}
	}
	switch s.raw {
	case "row":
		return table.Object(s.fields, items), true
	case "map":
		return table.Object(v.Keys(), items), true
	}
	return table.List(items...), true
}

// time reads "2024-03-31 01:30:00.5 Europe/Berlin", or its first words. A year may have a sign and more digits.
func (s signature) time(text string) (table.Value, bool) {
	day, rest, _ := strings.Cut(text, " ")
	clock, zoneName, _ := strings.Cut(rest, " ")
	cut := max(0, len(day)-len("-01-02"))
	year, err := strconv.Atoi(day[:cut])
	within, err2 := time.Parse("2006-01-02", "2000"+day[cut:])
	const farthest = 270_000 // what a JavaScript date holds
	if err != nil || err2 != nil || year < -farthest || year > farthest {
		return table.Null(), false
	}
	micros := time.Date(year, within.Month(), within.Day(), 0, 0, 0, 0, time.UTC).UnixMicro()
	if s.raw == "date" {
		return table.Date(int32(micros / table.MicrosPerDay)), true
	}
	at, err := time.Parse("2006-01-02 15:04:05", "1970-01-01 "+clock)
	if micros += at.UnixMicro(); s.raw == "timestamp" {
		return table.WallTimestamp(micros), err == nil
	}
	zone, err2 := calendar.LoadZone(zoneName)
	return table.Timestamp(numeric.InstantMicros(micros, zone)), err == nil && err2 == nil
}
