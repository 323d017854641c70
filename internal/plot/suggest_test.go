package plot

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestSuggestions(t *testing.T) {
	start := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct{ name, content, want string }{
		{"orders", orders, "-x day -y amount --color region | -x sum(amount) -y region | -x price -y amount --color region"},
		{"events are grouped", csv("at,ms", 600, func(i int) string {
			return fmt.Sprint(start.Add(time.Duration(i)*97*time.Minute).Format(time.RFC3339), ",", i*i%101)
		}), "-x yearmonthdate(at) -y mean(ms) | -x hours(at) -y day(at) --color mean(ms) | -x ms"},
		{"names beat codes, and equal counts are not drawn", csv("item_id,item,share", 100, func(i int) string {
			return fmt.Sprintf("x%d,thing %[1]d,0.%d", i%4, i*7)
		}), "-x mean(share) -y item | -x share | -x share -y item --mark boxplot"},
		{"a fact about each name is not added up", csv("state,total", 60, func(i int) string { return fmt.Sprint("s", i%30, ",", 100+i%30*i%30+i%30*31) }),
			"-x mean(total) -y state | -x total | -x total --mark boxplot"},
		{"places", csv("x,y,lat,lon", 30, func(i int) string { return fmt.Sprintf("%d.5,%d.5,5%[1]d.1,%[2]d.2", i%9, i) }), "-x lon -y lat | -x x -y y | -x x"},
		{"one column of text", "fruit\nfig\nfig\nplum\n", "-y fruit | -x fruit --mark arc | -y fruit --sort ascending"},
		{"awkward names", awkward, "-x unit price -y a:b | -x ms [p50] -y unit price | -x unit price"},
		{"no values", "a,b\n,\n", ""},
	} {
		f := open(t, c.content)
		columns, err := Describe(t.Context(), f.data, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, args := range Suggest(columns) {
			f.draw(args...)
			got = append(got, strings.Join(args, " "))
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestCommandsCanBePasted(t *testing.T) {
	got := Commands("https://example.com/a.csv?key=secret", []string{"--theme", "dark"}, [][]string{{"-x", "it's", "-y", "a\x1b[2J"}})
	if want := `  prism plot "$URL" -x 'it'\''s' -y $'a\033[2J' --theme=dark` + "\n"; !strings.HasSuffix(got, want) || strings.Contains(got, "key=") {
		t.Errorf("got %s", got)
	}
}
