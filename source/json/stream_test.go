package json

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

func openText(text string, streamFrom, splitSize int64, lim limits.Limits) (source.Source, error) {
	r := reader{streamFrom: streamFrom, splitSize: splitSize}
	return r.open(context.Background(), source.BytesFile(source.FileInfo{Name: "t.json"}, []byte(text)), source.Options{Limits: lim})
}

// awkwardRows bring new fields and wider kinds late.
var awkwardRows = []string{
	`{"n":1,"s":"a\"}\\","none":null}`, `{}`, `{"s":"é", "n" : -2 ,}`, `{"n":9007199254740993,"nested":{"n":[1,{"x":"]"}],"y":[]}}`,
	"{\"s\":\"K\xf6ln\"}", `{"\u006e":0.5,"mixed":true}`, `{"mixed":"x","long":18446744073709551615,"z":-0,"nan":NaN}`,
}

func TestStreamsGiveTheRowsOfAWholeRead(t *testing.T) {
	for name, text := range map[string]string{
		"lines":       strings.Join(awkwardRows, "\n") + "\n",
		"CRLF":        "\ufeff" + strings.Join(awkwardRows, "\r\n\r\n"),
		"CR":          strings.Join(awkwardRows, "\r"),
		"over lines":  strings.ReplaceAll(strings.Join(awkwardRows, ""), ",", ",\n"),
		"array":       "[" + strings.Join(awkwardRows, ",") + "]",
		"loose array": "\ufeff [\n" + strings.Join(awkwardRows, " ,\n") + ",\n]\n",
	} {
		want, wantMessage := sourcetest.Print(openText(text, streamFrom, splitSize, limits.Limits{}))
		if !strings.HasPrefix(want, "n:float|s:string|none:any|nested:any|mixed:any|long:float|z:float|nan:float\n1|") {
			t.Fatalf("%s: read whole, got\n%s\n%s", name, want, wantMessage)
		}
		for _, size := range []int64{1, 7, 50, 1000} {
			s, err := openText(text, 0, size, limits.Limits{})
			if _, streamed := s.(*stream); !streamed {
				t.Fatalf("%s in splits of %d: not streamed: %v", name, size, err)
			}
			if got, message := sourcetest.Print(s, err); got != want || message != wantMessage {
				t.Errorf("%s in splits of %d: got\n%s\n%s\nwant\n%s", name, size, got, message, want)
			}
		}
	}
}

func TestWhatCannotBeStreamedIsReadWhole(t *testing.T) {
	for text, want := range map[string]string{
		"[{\"a\":1}, // one\n{\"a\":2}]": "a:int\n1\n2",
		"[1,2]":                          "data:int\n1\n2",
		"{\"a\":1}\n{\"a\":2}\n{\"a\":":  "line 3",
		"[{\"a\":1}\n{\"a\":2}]":         "line 2",
		"{\"a\":1}\n{\"a\":1.2.3}":       "invalid JSON at line 2:",
	} {
		if got, message := sourcetest.Print(openText(text, 0, 4, limits.Limits{})); !strings.Contains(got+message, want) {
			t.Errorf("%s: got %s%s", text, got, message)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	var lim limits.Limits
	if err := lim.Set(limits.Memory, "1MiB"); err != nil {
		t.Fatal(err)
	}
	rows := strings.Repeat(`{"a":1},`, 200_000)
	s, err := openText("["+rows+"]", streamFrom, 1<<14, lim)
	if err != nil {
		t.Fatal(err)
	}
	if got := count(t, s, "a"); got != 200_000 {
		t.Errorf("got %d rows", got)
	}
	if _, err := openText(`{"rows":[`+rows[:200_000]+"]}", streamFrom, 1<<14, lim); err == nil || !strings.Contains(err.Error(), "--limit memory") {
		t.Errorf("one large document gave %v", err)
	}
}

func count(tb testing.TB, s source.Source, columns ...string) (rows int) {
	scan, err := s.Scan(tb.Context(), source.Request{Columns: columns})
	for i := 0; err == nil && i < len(scan.Splits); i++ {
		err = scan.Splits[i](tb.Context(), func(b *source.Batch) error {
			rows += b.Rows
			return nil
		})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return rows
}

func FuzzStreamsAgree(f *testing.F) {
	f.Add(strings.Join(awkwardRows, "\n"), uint8(9))
	f.Add("["+strings.Join(awkwardRows, ",")+"]", uint8(30))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		// A key that a row repeats can widen a streamed kind, so the fields' line is left out.
		rowsOf := func(from int64) string {
			printed, _ := sourcetest.Print(openText(text, from, int64(size)+1, limits.Limits{}))
			_, rows, _ := strings.Cut(printed, "\n")
			return rows
		}
		if got, want := rowsOf(0), rowsOf(streamFrom); want != "" && strings.Count(got, "\n") != strings.Count(want, "\n") {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func BenchmarkLines(b *testing.B) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, `{"at":"2026-01-01T00:00:%06d","region":"region-%d","store":%d,"amount":%d.%02d}`+"\n", i, i*7%12, i%5000, i%500, i%97)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		s, err := openText(text.String(), streamFrom, splitSize, limits.Limits{})
		if err != nil {
			b.Fatal(err)
		}
		count(b, s, "region", "amount")
	}
}
