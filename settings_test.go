package prism

import (
	"reflect"
	"testing"
)

// A fingerprint prints the settings, and an address would say nothing of what it points to.
func TestEverySettingCanBeFingerprinted(t *testing.T) {
	var s settings
	fields := reflect.ValueOf(&s).Elem()
	for field, value := range fields.Fields() {
		if field.Type.Kind() == reflect.Pointer {
			reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem().Set(reflect.New(field.Type.Elem()))
		} else if field.Type.Kind() == reflect.Func {
			reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem().Set(reflect.MakeFunc(field.Type, nil))
		}
	}
	for field, value := range reflect.ValueOf(s.plainSettings()).Fields() {
		if !value.IsZero() {
			t.Errorf("clear the setting %s in plainSettings, and describe it in fingerprint if it changes the result", field.Name)
		}
	}
}
