package compile

import (
	"cmp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/portable"
)

// localeOf returns the locale that a config names or spells out. It is nil for the default one.
func (c *compiler) localeOf(l *lang.Locale) *format.Locale {
	if l == nil {
		return nil
	}
	base := c.namedLocale(l.Name, l.At)
	var number *format.NumberLocale
	var time *format.TimeLocale
	if n := l.Number; n != nil {
		named, _ := lang.First(c.namedLocale(n.Name, n.At), base).Definitions()
		def := *named
		def.Decimal, def.Thousands = n.Decimal.Or(def.Decimal), n.Thousands.Or(def.Thousands)
		def.Percent, def.Minus, def.NaN = n.Percent.Or(def.Percent), n.Minus.Or(def.Minus), n.NaN.Or(def.NaN)
		if n.Grouping != nil {
			def.Grouping = make([]int, len(n.Grouping))
			for i, digits := range n.Grouping {
				def.Grouping[i] = portable.Int(digits)
			}
		}
		def.Currency, def.Numerals = listOr(n.Currency, def.Currency), listOr(n.Numerals, def.Numerals)
		number = &def
	}
	if t := l.Time; t != nil {
		_, named := lang.First(c.namedLocale(t.Name, t.At), base).Definitions()
		def := *named
		def.DateTime, def.Date, def.Time = cmp.Or(t.DateTime, def.DateTime), cmp.Or(t.Date, def.Date), cmp.Or(t.Time, def.Time)
		def.Periods, def.Days, def.ShortDays = listOr(t.Periods, def.Periods), listOr(t.Days, def.Days), listOr(t.ShortDays, def.ShortDays)
		def.Months, def.ShortMonths = listOr(t.Months, def.Months), listOr(t.ShortMonths, def.ShortMonths)
		time = &def
	}
	locale, err := base.With(number, time)
	c.fail(err, diag.SpecBadValue, l.At)
	return locale
}

func (c *compiler) namedLocale(name string, at diag.Pointer) *format.Locale {
	if name == "" {
		return nil
	}
	locale, err := format.LoadLocale(name)
	c.badName(err, at)
	return locale
}

func listOr(list, fallback []string) []string {
	if list == nil {
		return fallback
	}
	return list
}
