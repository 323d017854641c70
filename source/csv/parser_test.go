package csv

import (
	"strings"
	"testing"

	"github.com/prism/prism/source"
)

func TestStrayQuotes(t *testing.T) {
	const films = "title\tyear\n\"Giliap\t1975\nAlien\t1979\nThe 12\"\t1990\nHeat\t1995\n"
	const dittos = "a,b,c\r\n1,x,1\r\n2,\",2\r\n3,x,3\r\n4,\",4\r\n"
	off := source.Settings{Quote: new("")}
	checkSamples(t, map[string]sample{
		"films":      {text: films, want: "Heat|1995", message: "look like rows, at line 2"},
		"dittos":     {text: dittos, want: "1|x|1", message: "format.quote"},
		"returns":    {text: strings.ReplaceAll(films, "\n", "\r"), want: "Heat|1995", message: "format.quote"},
		"films off":  {text: films, settings: off, want: "\"Giliap|1975\nAlien|1979\nThe 12\"|1990"},
		"dittos off": {text: dittos, settings: off, want: "2|\"|2\n3|x|3\n4|\"|4"},
		"confirmed":  {text: films, settings: source.Settings{Quote: new(`"`)}, want: "Heat|1995"},
		"address":    {text: "name,address\nAl,\"1 Main St\nSalem, OR\"\n", want: "Al|1 Main St\nSalem, OR"},
		"two lines":  {text: "name,note\nAl,\"one\ntwo\"\n", want: "Al|one\ntwo"},
	})
}
