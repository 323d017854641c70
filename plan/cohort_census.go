package plan

import (
	"cmp"
	"slices"
)

// census counts the members that test each key, and each key for each class of value.
type census struct {
	members int
	counts  map[[2]string]int
	varies  map[string]bool // the keys that several members test, not all for the same values
}

func newCensus(members int, demands []demand) census {
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(a.member, b.member) })
	c, last := census{members, map[[2]string]int{}, map[string]bool{}}, map[[2]string]int{}
	for _, d := range demands {
		for _, t := range d.terms {
			for _, entry := range [...][2]string{{t.id}, {t.id, bucketOf(t)}} {
				if member, seen := last[entry]; !seen || member != d.member {
					last[entry] = d.member
					c.counts[entry]++
				}
			}
		}
	}
	for entry, n := range c.counts {
		if entry[1] != "" && n < members && c.counts[[2]string{entry[0]}] > 1 {
			c.varies[entry[0]] = true
		}
	}
	return c
}

// telling returns the places of the terms to deal by: those that tell members apart. A test that
// all of them make would only set the same rows aside twice, so it counts only if there is no other.
func (c census) telling(terms []term) []int {
	var own, common []int
	for i, t := range terms {
		switch {
		case !c.varies[t.id]:
		case c.counts[[2]string{t.id, bucketOf(t)}] < c.members:
			own = append(own, i)
		default:
			common = append(common, i)
		}
	}
	if own == nil {
		return common
	}
	return own
}

func termsAt(terms []term, places []int) []term {
	picked := make([]term, len(places))
	for i, at := range places {
		picked[i] = terms[at]
	}
	return picked
}
