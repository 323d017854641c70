package scale

import (
	"slices"
	"sync"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func (s *scale) initDiscrete(def *definition) error {
	declared := def.Domain
	if def.DomainRaw != nil {
		declared = def.DomainRaw
	}
	if err := s.limits.Check(limits.Domain, float64(len(declared)), s.at, "the values of a discrete scale"); err != nil {
		return err
	}
	s.keys = &keys{zone: s.zone, index: make(map[table.Key]int, len(declared)), values: make([]table.Value, 0, len(declared))}
	for _, v := range declared {
		s.keys.add(v)
	}
	s.domain = s.keys.values
	if def.Bins != nil {
		s.bins = slices.Clone(def.Bins.Values)
	}
	// Vega sizes the range by the domain as declared, repeats and all.
	if s.typ != mapping.Ordinal {
		return s.initBands(def, len(declared))
	}
	var err error
	s.values, err = def.rangeValues(def.colorCount(len(declared)))
	s.outputs = s.values
	return err
}

// keys finds values in a discrete domain.
type keys struct {
	zone   *calendar.Zone
	values []table.Value
	index  map[table.Key]int

	textOnce sync.Once
	byText   map[string]int
}

// key makes a time equal to its milliseconds, however either is stored.
func (k *keys) key(v table.Value) table.Key {
	if v.Kind().IsTime() {
		v = table.Float(number(v, k.zone))
	}
	return v.Key()
}

// add appends v unless it is there already, and reports whether it did.
func (k *keys) add(v table.Value) bool {
	key := k.key(v)
	if _, ok := k.index[key]; ok {
		return false
	}
	k.index[key] = len(k.values)
	k.values = append(k.values, v)
	return true
}

// find returns the position of v in the domain, or -1.
//
// Failing an equal value, one with the same text will do. Vega sees text in
// every CSV cell and Prism sees numbers, booleans and dates, so a domain written
// as ["1", "2"] has to find the numbers 1 and 2.
func (k *keys) find(v table.Value) int {
	if i, ok := k.index[k.key(v)]; ok {
		return i
	}
	if v.IsNull() {
		return -1
	}
	k.textOnce.Do(func() {
		k.byText = make(map[string]int, len(k.values))
		for i, v := range slices.Backward(k.values) {
			if !v.IsNull() {
				k.byText[v.String()] = i
			}
		}
	})
	var buffer [32]byte
	if i, ok := k.byText[string(v.AppendString(buffer[:0]))]; ok {
		return i
	}
	if v.Spelling() != "" {
		return k.find(v.Spelled(""))
	}
	return -1
}
