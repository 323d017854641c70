package calendar

import (
	"strings"
	"testing"
)

// spellings gives the ways to write each time, in a column that puts the day first. Those under "" are not dates.
var spellings = map[string]string{
	"2024-03-01": "2024-03|202403|03/2024|3.2024|2024/03|2024M03|Mar 2024|März 2024|mars 2024|Mar-24|2024年3月",
	"2024-03-15": "15/03/2024| 15.3.2024 |15. 3. 2024|15-03-24|Fri 15/03/2024|2024.03.15|2024. 03. 15.|20240315|15-Mar-24|15MAR2024|" +
		"March 15th, 2024|Friday, March 15, 2024|15. MÄRZ 2024|mardi 15 mars 2024|15 de marzo de 2024|2024年3月15日|2024년 3월 15일",
	"2024-04-01":              "2024-Q2|2024Q2|2024 Q2|Q2 2024|Q2/2024|2024-W14|2024W14|1 avr. 2024",
	"2024-12-30":              "2025-W01",
	"2024-02-29":              "2024-02-29|29/02/2024",
	"2024-03-15T21:30":        "15/03/2024 9:30 PM|15/03/2024 9:30:00 p.m.|21:30 15/03/2024|15MAR2024:21:30:00|20240315213000|20240315 213000|15 Mar 2024 - 21:30|March 15, 2024 at 9:30pm",
	"2024-03-15T21:30:00.123": "2024-03-15 21:30:00,123|2024-03-15T21:30:00.123456",
	"2024-03-15T20:30Z": "20240315T203000Z|15/Mar/2024:21:30:00 +0100|2024-03-15 21:30:00 CET|2024-03-15 21:30:00 +0100 CET|2024-03-15 21:30:00+01|" +
		"2024-03-15T21:30:00+01:00[Europe/Paris]|Fri Mar 15 20:30:00 UTC 2024|Fri, 15 Mar 2024 15:30:00 EST|2024-03-15 15:30:00 -05:00|" +
		"Fri Mar 15 2024 21:30:00 GMT+0100 (Central European Standard Time)",
	"": "|2023-02-29|2024-04-31T10:00|31/04/2024|03/15/2024|0000-00-00|45296|1705311000|Week 5|Store 1|marraskuu 2024|Q5 2024|09:30|n/a|20241301|2023/24",
}

func TestCellsAsWritten(t *testing.T) {
	for iso, texts := range spellings {
		want, wantKind := Parse(iso)
		for text := range strings.SplitSeq(texts, "|") {
			if got, kind, _ := ReadCell(text, true); got != want || kind != wantKind {
				t.Errorf("%q: got %d of kind %d, want %s", text, got, kind, iso)
			}
		}
	}
}

func TestCellsThatNeedAnAssumption(t *testing.T) {
	for text, want := range map[string]Clues{"Jan 5": NoYear, "5-Jan": NoYear, "1/5": NoYear, "Jan-24": MonthAndYear, "Jan 2024": 0, "Week 5": 0} {
		if _, _, got := ReadCell(text, false); got != want {
			t.Errorf("%q: got %b, want %b", text, got, want)
		}
	}
}

func FuzzReadCell(f *testing.F) {
	for _, texts := range spellings {
		for text := range strings.SplitSeq(texts, "|") {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		monthFirst, kind, clues := ReadCell(text, false)
		if dayFirst, other, _ := ReadCell(text, true); kind != Invalid && other != Invalid && monthFirst != dayFirst && !clues.Assumed() {
			t.Errorf("%q reads two ways, and its clues %b do not say so", text, clues)
		}
	})
}
