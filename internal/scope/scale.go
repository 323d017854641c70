package scope

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/scale"
	"github.com/prism/prism/table"
)

// Scale returns a scale as the panel has it. After a failure it is one that maps nothing.
func (p *Panel) Scale(s *view.Scale) mapping.Scale {
	owner := p.at(s.Depth)
	built, err := owner.scales.get(owner, s, func(p *Panel) (mapping.Scale, error) { return p.buildScale(s) })
	if p.Fail(err, s.At) {
		built, _ = scale.New(mapping.Def{Type: mapping.Band, Domain: []table.Value{}, Range: mapping.Numbers(0, 0)})
	}
	return built
}

func (p *Panel) buildScale(s *view.Scale) (mapping.Scale, error) {
	def := s.Def
	switch parts := s.Domain.Parts; {
	case len(parts) == 0: // the bins are the domain
	case len(parts) == 1 && parts[0].Values != nil:
		def.Domain = append([]table.Value{}, parts[0].Values(p)...)
	case def.Type.Discrete():
		def.Domain, _ = p.distinct(s.Domain, s.At)
	case def.Type == mapping.Quantile:
		def.Domain = []table.Value{}
		p.eachNumbers(s, func(numbers []float64) { def.Domain = append(def.Domain, mapping.Numbers(numbers...)...) })
	default:
		def.Domain = p.extent(s)
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	if size := p.resizedSteps(s); size != nil {
		def.Range = mapping.Numbers(0, p.resized[size])
	} else if s.Within != nil && p.resizedSteps(s.Within) != nil {
		// An offset that has a step inside a position which has lost its own fills the position's bands.
		def.Range = mapping.Numbers(0, p.Scale(s.Within).Bandwidth())
	}
	for _, rest := range s.Rest {
		rest(p, &def)
	}
	return scale.New(def)
}

// resizedSteps returns the size that followed a scale's steps until it was given in pixels, or nil.
func (p *Panel) resizedSteps(s *view.Scale) *view.Size {
	var found *view.Size
	for size, pixels := range p.resized {
		if size.Steps == s && (found == nil || pixels < p.resized[found]) {
			found = size
		}
	}
	return found
}

// eachNumbers visits the parts of a continuous domain, in which NaN stands for no value.
func (p *Panel) eachNumbers(s *view.Scale, visit func([]float64)) {
	zone := p.chart.Zone
	if s.Def.Type == mapping.UTC {
		zone = calendar.UTC
	}
	for _, part := range s.Domain.Parts {
		if column, _ := p.partColumns(part); column != nil {
			for _, numbers := range numeric.Runs(column, zone) {
				visit(numbers)
			}
		}
	}
}

func (p *Panel) partColumns(part view.DomainPart) (values, keys table.Column) {
	if part.Values != nil {
		return table.ColumnOf(part.Values(p)...), nil
	}
	rows := p.Rows(part.Data)
	return rows.Column(part.Field), rows.Column(part.Key)
}

func (p *Panel) extent(s *view.Scale) []table.Value {
	lo, hi, least := math.Inf(1), math.Inf(-1), math.Inf(1)
	p.eachNumbers(s, func(numbers []float64) {
		for _, x := range numbers {
			if x < lo && x >= -math.MaxFloat64 {
				lo = x
			}
			if x > hi && x <= math.MaxFloat64 {
				hi = x
			}
			if x > 0 && x < least {
				least = x
			}
		}
	})
	if s.Def.Type == mapping.Log && lo <= 0 && hi > 0 {
		// Such rows are gone already, so this is the foot of a stack or the start of a bin.
		p.Report(diag.Warnf(diag.ScaleNotPositive, s.At, "a log scale has no zero, so the marks of %q start at its least value", s.Field).
			WithHint(`their lengths cannot be compared; use points, or a "symlog" scale`))
		lo = least
	}
	if lo > hi && len(s.Domain.Parts) == 1 {
		return []table.Value{table.Null(), table.Null()}
	}
	return mapping.Numbers(lo, hi)
}
