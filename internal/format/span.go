package format

import (
	"cmp"
	"math"
)

// SpanNumber compiles the format of a linear axis with about count ticks from start to stop.
// A specifier with no precision gets just enough to tell the ticks apart, and type "s" then
// gives every tick the same prefix. The empty specifier stands for none, which is ",f".
func (l *Locale) SpanNumber(start, stop, count float64, spec string) (*Number, error) {
	s, err := parseSpecifier(cmp.Or(spec, ",f"))
	if err != nil {
		return nil, err
	}
	if s.precision >= 0 {
		return l.compile(s), nil
	}
	// A span with no width has no step, and keeps the type's default precision.
	step, stepExp, stepped := tickStep(math.Abs(stop-start) / count)
	if stepped && count >= 0.5 && count < 2 && math.Ceil(min(start, stop)/step) > max(start, stop)/step {
		return l.SpanNumber(start, stop, 2*count, spec) // a lone tick missed the span, so the scale asks for two
	}
	largest := max(math.Abs(start), math.Abs(stop))
	switch s.kind {
	case 's':
		exp, _ := exponent(largest)
		power := siPower(exp)
		if s.kind = 'f'; stepped {
			s.precision = max(power-stepExp, 0)
		}
		n := l.compile(s)
		n.scale, n.suffix, n.bare = math.Pow10(-power), siPrefix(power)+n.suffix, false
		return n, nil
	case 0, 'e', 'g', 'p', 'r':
		if exp, ok := exponent(largest - step); ok && stepped {
			s.precision = max(exp-stepExp, 0)
			if s.kind != 'e' {
				s.precision++
			}
		}
	case 'f':
		if stepped {
			s.precision = max(-stepExp, 0)
		}
	case '%':
		if stepped {
			s.precision = max(-stepExp-2, 0)
		}
	}
	return l.compile(s), nil
}

// tickStep rounds a step to 1, 2 or 5 times ten to the power exp, by ratio.
func tickStep(raw float64) (step float64, exp int, ok bool) {
	if exp, ok = exponent(raw); !ok || raw < 0 {
		return 0, 0, false
	}
	factor := 1.0
	switch r := raw / math.Pow10(exp); {
	case r >= math.Sqrt(50):
		exp++
	case r >= math.Sqrt(10):
		factor = 5
	case r >= math.Sqrt2:
		factor = 2
	}
	if exp < 0 {
		return factor / math.Pow10(-exp), exp, true
	}
	return float64(factor * math.Pow10(exp)), exp, true
}

// FloatNumber compiles the format of log axes and of legends whose values have no common
// step. A specifier with no precision gets about twelve digits, less the zeros that end a
// fraction. The empty specifier stands for ",".
func (l *Locale) FloatNumber(spec string) (*Number, error) {
	s, err := parseSpecifier(cmp.Or(spec, ","))
	if err != nil {
		return nil, err
	}
	if s.precision < 0 {
		s.precision, s.trim = 12, true
		switch s.kind {
		case '%':
			s.precision = 10
		case 'e':
			s.precision = 11
		}
	}
	return l.compile(s), nil
}
