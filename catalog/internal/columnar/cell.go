package columnar

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/table"
)

// fit says how well a value suits a type.
type fit uint8

const (
	exact     fit = iota
	rounded       // it lost digits
	rezoned       // a time gained or lost its zone
	respelled     // a number lost its leading zeros
	doubted       // a decimal came as a float, which has fewer digits
	unfit
)

func fitIf(ok bool, otherwise fit) fit {
	if ok {
		return exact
	}
	return otherwise
}

func floatCell(f float64) Cell { return Cell{Number: int64(math.Float64bits(f))} }

// Float returns the value of a cell of a floating-point type.
func (c Cell) Float() float64 { return math.Float64frombits(uint64(c.Number)) }

// ParseCell reads the text of a partition's value.
func ParseCell(c *stored.Column, text string) (Cell, bool) {
	cell, f := toCell(c, table.String(text))
	return cell, f == exact
}

// toCell converts a value that is not null. Text is read as the type.
func toCell(c *stored.Column, v table.Value) (Cell, fit) {
	switch c.Type {
	case stored.String:
		return Cell{Bytes: v.String()}, exact
	case stored.Bytes:
		return Cell{Bytes: v.String()}, fitIf(v.Kind() != table.KindList && v.Kind() != table.KindObject, unfit)
	case stored.Bool:
		if strings.EqualFold(v.String(), "true") {
			return Cell{Number: 1}, exact
		}
		return Cell{}, fitIf(strings.EqualFold(v.String(), "false"), unfit)
	case stored.Int32, stored.Int64, stored.Port, stored.Protocol, stored.Duration:
		return intCell(c.Type, v)
	case stored.Float32, stored.Float64:
		return realCell(c.Type, v)
	case stored.Decimal:
		return decimalCell(c, v)
	case stored.Date, stored.Timestamp:
		return timeCell(c, v)
	case stored.Vector:
		var raw []byte
		for _, item := range v.Items() {
			if !item.IsNumber() {
				return Cell{}, unfit
			}
			raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(float32(item.Float())))
		}
		return Cell{Bytes: string(raw)}, fitIf(v.Kind() == table.KindList && v.Len() == c.Dimension, unfit)
	default:
		return addressCell(c.Type, v.String())
	}
}

// isCode reports whether a number's spelling has leading zeros, as a postcode has.
func isCode(spelling string) bool {
	return len(spelling) > 1 && spelling[0] == '0' && '0' <= spelling[1] && spelling[1] <= '9'
}

func intCell(t stored.Type, v table.Value) (Cell, fit) {
	n, ok := v.Int(), v.Kind() == table.KindInt
	if !ok {
		var err error
		n, err = strconv.ParseInt(v.String(), 10, 64)
		if ok = err == nil; !ok && v.IsNumber() {
			n, ok = v.Int(), float64(v.Int()) == v.Float() && math.Abs(v.Float()) <= 1<<53
		}
	}
	switch {
	case !ok, t == stored.Int32 && n != int64(int32(n)), t == stored.Port && n != int64(uint16(n)), t == stored.Protocol && n != int64(uint8(n)):
		return Cell{}, unfit
	default:
		return Cell{Number: n}, fitIf(!isCode(v.Spelling()), respelled)
	}
}

func realCell(t stored.Type, v table.Value) (Cell, fit) {
	f := v.Float()
	if !v.IsNumber() {
		var err error
		if f, err = strconv.ParseFloat(v.Str(), 64); err != nil {
			return Cell{}, unfit
		}
	}
	if t == stored.Float32 {
		narrow := float64(float32(f))
		if math.IsInf(narrow, 0) != math.IsInf(f, 0) {
			return Cell{}, unfit
		} else if narrow == f || math.IsNaN(f) {
			return floatCell(narrow), exact
		}
		// 0.1 is no float32, but it is how one is written.
		written, _ := strconv.ParseFloat(strconv.FormatFloat(narrow, 'g', -1, 32), 64)
		return floatCell(narrow), fitIf(written == f, rounded)
	}
	if math.Abs(f) >= 1<<53 && (v.Kind() == table.KindInt || v.Spelling() != "") {
		if digits := v.String(); strings.Trim(digits, "-0123456789") == "" && digits != strconv.FormatFloat(f, 'f', 0, 64) {
			return floatCell(f), rounded
		}
	}
	return floatCell(f), fitIf(!isCode(v.Spelling()), respelled)
}

func decimalCell(c *stored.Column, v table.Value) (Cell, fit) {
	text := v.String()
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && v.IsNumber() { // spelled with separators
		text, f, err = table.Float(v.Float()).String(), v.Float(), nil
	}
	// The float keeps a huge exponent from being worked out digit by digit.
	if err != nil || math.Abs(f) > 1e19 || f == 0 && strings.ContainsAny(text, "eE") {
		return Cell{}, unfit
	}
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return Cell{}, unfit
	}
	r.Mul(r, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.Scale)), nil)))
	ok = r.IsInt() && r.Num().IsInt64() && (c.Precision == 0 || len(strings.TrimPrefix(r.Num().String(), "-")) <= c.Precision)
	return Cell{Number: r.Num().Int64()}, fitIf(ok, unfit)
}

func floorDiv(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}

// parseTime reads ISO 8601 text that names at least a day.
func parseTime(text string) (millis int64, kind calendar.Kind, f fit) {
	if len(text) < len("2006-01-02") {
		return 0, calendar.Invalid, unfit
	}
	if millis, kind = calendar.ParseISO(text); kind == calendar.Invalid {
		return 0, kind, unfit
	}
	// JavaScript reads 30 February as a day in March.
	if text[4] == '-' && text[8:10] > "28" {
		if day, _ := calendar.ParseISO(text[:10]); table.Date(int32(day/86_400_000)).String() != text[:10] {
			return 0, calendar.Invalid, unfit
		}
	}
	if _, fraction, ok := strings.Cut(text, "."); ok {
		digits := fraction[:len(fraction)-len(strings.TrimLeft(fraction, "0123456789"))]
		f = fitIf(len(strings.TrimRight(digits, "0")) <= 3, rounded)
	}
	return millis, kind, f
}

func timeCell(c *stored.Column, v table.Value) (Cell, fit) {
	const millisPerDay = table.MicrosPerDay / 1000
	millis, kind, f := floorDiv(v.Micros(), 1000), calendar.Instant, fitIf(v.Micros()%1000 == 0, rounded)
	switch {
	case v.Kind() == table.KindDate:
		kind = calendar.DateOnly
	case v.IsWall():
		kind = calendar.WallClock
	case v.Kind() != table.KindTimestamp:
		millis, kind, f = parseTime(v.Str())
	}
	if c.Type == stored.Date {
		return Cell{Number: millis / millisPerDay}, fitIf(kind == calendar.DateOnly, unfit)
	}
	return Cell{Number: millis}, max(f, fitIf((kind != calendar.Instant) == c.Wall, rezoned))
}

func addressCell(t stored.Type, text string) (Cell, fit) {
	switch t {
	case stored.CIDR:
		_, err := netip.ParsePrefix(text)
		return Cell{Bytes: text}, fitIf(err == nil, unfit)
	case stored.UUID:
		raw, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
		return Cell{Bytes: string(raw)}, fitIf(err == nil && len(raw) == 16, unfit)
	case stored.MAC:
		raw, err := net.ParseMAC(text)
		if err != nil || len(raw) != 6 {
			return Cell{}, unfit
		}
		return Cell{Number: int64(binary.BigEndian.Uint64(append([]byte{0, 0}, raw...)))}, exact
	default:
		address, err := netip.ParseAddr(text)
		raw := address.As16()
		if t == stored.IPv4 {
			return Cell{Number: int64(binary.BigEndian.Uint32(raw[12:]))}, fitIf(address.Is4(), unfit)
		}
		return Cell{Bytes: string(raw[:])}, fitIf(err == nil && address.Zone() == "", unfit)
	}
}

// Value returns a cell of a column that is not nested, as a chart sees it.
func Value(c *stored.Column, cell Cell) table.Value {
	n, raw := cell.Number, cell.Bytes
	switch t := c.Type; {
	case t == stored.Bool:
		return table.Bool(n != 0)
	case IsFloat(t):
		return table.Float(cell.Float())
	case t == stored.Decimal:
		f, _ := strconv.ParseFloat(strconv.FormatInt(n, 10)+"e-"+strconv.Itoa(c.Scale), 64)
		return table.Float(f)
	case t == stored.Date:
		return table.Date(int32(n))
	case t == stored.Timestamp:
		const most = math.MaxInt64 / 1000
		if n = min(max(n, -most), most) * 1000; c.Wall {
			return table.WallTimestamp(n)
		}
		return table.Timestamp(n)
	case t == stored.IPv4:
		return table.String(netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}).String())
	case t == stored.MAC:
		return table.String(net.HardwareAddr(binary.BigEndian.AppendUint64(nil, uint64(n))[2:]).String())
	case !IsBytes(t):
		return table.Int(n)
	case t == stored.IPv6 && len(raw) == 16:
		return table.String(netip.AddrFrom16([16]byte([]byte(raw))).String())
	case t == stored.UUID && len(raw) == 16:
		return table.String(rawvalue.UUID(raw))
	case t == stored.Vector:
		items := make([]table.Value, len(raw)/4)
		for i := range items {
			items[i] = table.Float(float64(math.Float32frombits(binary.LittleEndian.Uint32([]byte(raw[4*i : 4*i+4])))))
		}
		return table.List(items...)
	default:
		return table.String(rawvalue.TextOrHex(raw))
	}
}
