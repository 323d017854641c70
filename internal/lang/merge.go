package lang

import "reflect"

// Merge returns the struct base with every field that is set in over laid on top.
// It is shallow: a nested struct of over replaces that of base. Neither argument
// is changed, and when one is nil the other is returned as it is.
func Merge[T any](base, over *T) *T {
	if base == nil {
		return over
	}
	if over == nil {
		return base
	}
	out := *base
	overlay(reflect.ValueOf(&out).Elem(), reflect.ValueOf(over).Elem())
	return &out
}

func overlay(dst, src reflect.Value) {
	for i := range src.NumField() {
		switch f := src.Field(i); f.Kind() {
		case reflect.Pointer, reflect.Slice:
			if f.IsNil() {
				continue
			}
			if f.Type() == reflect.TypeFor[MarkDefs]() { // each is a property of the struct
				defs := dst.Field(i).Addr().Interface().(*MarkDefs)
				for _, m := range *f.Addr().Interface().(*MarkDefs) {
					*defs = defs.With(m.Key, m.Value)
				}
			} else {
				dst.Field(i).Set(f)
			}
		case reflect.Struct: // embedded
			overlay(dst.Field(i), f)
		default:
			if !f.IsZero() {
				dst.Field(i).Set(f)
			}
		}
	}
}
