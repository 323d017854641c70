// Command warm is Prism's side of bench/warm.py. For each line of input, a JSON array of spec texts,
// it draws every spec from its text, and prints a line with the seconds that took and the last SVG.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"github.com/prism/prism"
)

type round struct {
	Seconds float64 `json:"seconds"`
	SVG     string  `json:"svg"`
}

func main() {
	log.SetFlags(0)
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var specs []string
		if err := in.Decode(&specs); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var svg bytes.Buffer
		start := time.Now()
		for _, spec := range specs {
			svg.Reset()
			if _, err := prism.Render(context.Background(), &svg, []byte(spec)); err != nil {
				log.Fatal(err)
			}
		}
		if err := out.Encode(round{time.Since(start).Seconds(), svg.String()}); err != nil {
			log.Fatal(err)
		}
	}
}
