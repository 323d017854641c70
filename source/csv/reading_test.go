package csv

import (
	"testing"

	"github.com/prism/prism/source"
)

func TestTotals(t *testing.T) {
	const rows, total = "A,1\nB,2\nC,3\n", "looks like a total"
	checkSamples(t, map[string]sample{
		"footnote":         {text: "k,v\n" + rows + "Total,6\n\nSource: ONS,\n", want: "Total|6", message: total},
		"dated note":       {text: "k,v\r\nA,1\r\nB,5\r\nTotal,6\r\n,\r\nYear,2024\r\n", want: "Total|6", message: total},
		"remark":           {text: "k,v\n" + rows + "Total (3 rows),6\n", want: "A|1", message: total},
		"first":            {text: "k,v\nTotal,6\n" + rows, want: "Total|6", message: total},
		"category":         {text: "k,v\nTotal,6\n" + rows + "Total,6\n", want: "Total|6"},
		"among others":     {text: "k,v\n" + rows + "Total,6\nShell,7\n", want: "Total|6"},
		"unlabelled":       {text: "k,v\n" + rows + ",6\n", want: "|6", message: total},
		"with a mean":      {text: "k;v;rate\nA;1.000,5;2\nB;2.000,25;4\n;3.000,75;3\n", want: "|3000.75|3", message: total},
		"under years":      {text: "year,v\n2023,-1\n2024,7\n2025,-2\n,4\n", want: "|4", message: total},
		"no label":         {text: "k,v\n" + rows + ",5\n", want: "|5"},
		"a sum by chance":  {text: "k,v\n" + rows + "D,6\n", want: "D|6"},
		"one sum of three": {text: "k,a,b,c\nA,1,1,1\nB,2,2,2\n,3,9,9\n", want: "|3|9|9"},
		"film":             {text: "k,v\n" + rows + "Total Recall (1990),6\n", want: "A|1"},
	})
}

func TestDoubtfulHeaders(t *testing.T) {
	checkSamples(t, map[string]sample{
		"title over months": {text: "Sales by month,,,\nRegion,1,2,3\nA,1,2,3\nB,9,5,6\n", want: "Region:string|1:int|2:int|3:int", message: "format.skip to 1"},
		"title or name":     {text: "Sales,,\nname,Q1,5\nA,1,2\nB,2,3\n", want: "name|Q1|5", message: "only the first of 3 columns"},
		"name confirmed":    {text: "name,,\nA,7,2\n", settings: source.Settings{Skip: new(0)}, want: "A|7|2"},
		"dates":             {text: "2024-01-01,1999\n2024-01-02,2050\n", want: "2024-01-02|2050", message: "format.header"},
		"dates and words":   {text: "1.2.2024;rain\n2.2.2024;sun\n", want: "2.2.2024|sun", message: "format.header"},
		"years in rows":     {text: "Alien,1979\nHeat,1995\nUp,2009\n", want: "Heat|1995", message: "format.header"},
		"a year as a name":  {text: "land,2019\nNO,1900\nSE,7\n", want: "land:string|2019:int"},
		"dates as names":    {text: "land,2024-01-01\nNO,1\nSE,7\n", want: "NO|1"},
	})
}
