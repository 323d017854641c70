package scale

import (
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// number reads v as JavaScript's unary plus does, except that null is NaN.
func number(v table.Value, zone *calendar.Zone) float64 {
	switch v.Kind() {
	case table.KindInt, table.KindFloat:
		return v.Float()
	case table.KindDate:
		return dateMillis(v.Days(), zone)
	case table.KindTimestamp:
		return timestampMillis(v.Micros(), v.IsWall(), zone)
	case table.KindString:
		return parseNumber(v.Str())
	case table.KindBool:
		if v.Bool() {
			return 1
		}
		return 0
	}
	return math.NaN()
}

func numbers(values []table.Value, zone *calendar.Zone) []float64 {
	xs := make([]float64, len(values))
	for i, v := range values {
		xs[i] = number(v, zone)
	}
	return xs
}

func dateMillis(days int32, zone *calendar.Zone) float64 {
	return float64(zone.Instant(int64(days) * calendar.MsPerDay))
}

func timestampMillis(micros int64, wall bool, zone *calendar.Zone) float64 {
	if wall {
		return float64(zone.Instant(micros/1000)) + float64(micros%1000)/1000
	}
	return float64(micros/1000) + float64(micros%1000)/1000
}

func parseNumber(text string) float64 {
	text = strings.TrimSpace(text)
	switch text {
	case "":
		return 0
	case "Infinity", "+Infinity":
		return math.Inf(1)
	case "-Infinity":
		return math.Inf(-1)
	}
	// Go also reads "inf", "nan" and hexadecimal fractions.
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}

func (s *scale) TickValue(x float64) table.Value {
	if s.typ.Temporal() {
		if ms, ok := calendar.Millis(ticks.Round(x)); ok {
			return table.Timestamp(ms * 1000)
		}
	}
	return table.Float(x)
}

// upperBound returns how many of the ascending xs are at or below x.
func upperBound(xs []float64, x float64) int {
	lo, hi := 0, len(xs)
	for lo < hi {
		if mid := (lo + hi) / 2; xs[mid] <= x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// lerp is exact at both ends.
func lerp(a, b, t float64) float64 { return float64(a*(1-t)) + float64(b*t) }

func valueOr(p *float64, fallback float64) float64 {
	if p == nil {
		return fallback
	}
	return *p
}
