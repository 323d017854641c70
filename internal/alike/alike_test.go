package alike

import "testing"

func TestNames(t *testing.T) {
	for name, want := range map[string]bool{
		"CITY NAME": true, " city name ": true, "city  name": true, "city\r\nname": true, "city\u00a0name": true,
		"\ufeffcity name\u200b": true, "ｃｉｔｙ name": true, "cityname": false, "city_name": false, "cíty name": false,
	} {
		if got := Names("city name", name); got != want {
			t.Errorf("%+q: got %t", name, got)
		}
	}
	if !Names("Köln", "KO\u0308LN") {
		t.Error("a letter differs from its decomposed form")
	}
}
