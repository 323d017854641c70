package drawn

import (
	"fmt"
	"slices"
	"strings"
)

// couple is an item as it was and as it is.
type couple struct{ was, now *item }

func (c couple) weight() int {
	if c.was.label != c.now.label {
		return 0
	}
	return 1
}

// maxFields is how many fields of a label are tried as the one that changed.
const maxFields = 6

// pair works out which item became which, and returns those that are left over.
func pair(gone, come []*item) (pairs []couple, _, _ []*item) {
	by := func(key func(*item) string) {
		if len(gone) == 0 || len(come) == 0 {
			return
		}
		waiting := make(map[string][]*item, len(gone))
		for _, it := range gone {
			if k := key(it); k != "" {
				waiting[k] = append(waiting[k], it)
			}
		}
		paired := map[*item]bool{}
		come = slices.DeleteFunc(come, func(it *item) bool {
			k := key(it)
			queue := waiting[k]
			if len(queue) > 0 {
				pairs, waiting[k], paired[queue[0]] = append(pairs, couple{queue[0], it}), queue[1:], true
			}
			return len(queue) > 0
		})
		gone = slices.DeleteFunc(gone, func(it *item) bool { return paired[it] })
	}
	by(func(it *item) string { return it.label + it.content })
	inOrder := func(*item) string { return "any" }
	if slices.EqualFunc(gone, come, func(a, b *item) bool { return a.label != "" && sameNames(a.label, b.label) }) {
		by(inOrder)
	}
	// The same datum with another value. A number is likelier to have changed than a name.
	for _, numeric := range []bool{true, false} {
		for i := range maxFields {
			by(func(it *item) string {
				fields := strings.Split(it.label, "; ")
				if i >= len(fields) || len(fields) < 2 || isNumber(fields[i]) != numeric {
					return ""
				}
				return strings.Join(slices.Delete(fields, i, i+1), "; ")
			})
		}
	}
	by(func(it *item) string {
		b := it.box.Translate(-it.part.origin.X, -it.part.origin.Y)
		return fmt.Sprintf("%.1f %.1f %.1f %.1f", b.X1, b.Y1, b.X2, b.Y2)
	})
	// With nothing else to go by, the order decides. A mark with other names is another mark.
	if len(gone) == len(come) && len(gone) > 0 && (sameNames(gone[0].label, come[0].label) || gone[0].font != "") {
		by(inOrder)
	}
	by(func(it *item) string {
		if it.label == "" && it.content == "" {
			return "unlabelled"
		}
		return ""
	})
	return pairs, gone, come
}

// isNumber reports whether a field of a label, such as "price: $1,200", holds a quantity. A bin, such as "10 – 20", is a name.
func isNumber(field string) bool {
	value := field[strings.LastIndex(field, ": ")+1:]
	return strings.ContainsAny(value, "0123456789") && strings.TrimLeft(value, " 0123456789.,+-−%$€£¥ekMG") == ""
}

// sameNames reports whether two labels differ only in their quantities.
func sameNames(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "; "), strings.Split(b, "; "), func(a, b string) bool { return a == b || isNumber(a) && isNumber(b) })
}

func withoutDigits(label string) string {
	return strings.Join(strings.FieldsFunc(label, func(c rune) bool { return c >= '0' && c <= '9' || c == '.' || c == ',' }), "")
}
