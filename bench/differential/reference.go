package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// server reads a spec a line and answers with a line of JSON. Vega logs most of its failures and draws on, so a logged error is a failure.
const server = `
import {createInterface} from 'node:readline';
import {pathToFileURL} from 'node:url';
const {draw} = await import(pathToFileURL(process.env.REFERENCE_SCRIPT));
let error;
console.warn = console.log = console.info = () => {};
console.error = (...parts) => { error ??= parts.join(' '); };
process.on('unhandledRejection', console.error);
process.stdout.write('{}\n');
for await (const line of createInterface({input: process.stdin})) {
  error = undefined;
  const svg = await draw(JSON.parse(line), '.').catch(console.error);
  process.stdout.write(JSON.stringify({svg, error}) + '\n');
}`

// drawLimit is how long either side may take over one spec.
const drawLimit = time.Minute

// reference is Vega-Lite, running in one node process for as long as that lives.
type reference struct {
	folder string
	node   *exec.Cmd
	in     io.Writer
	out    *bufio.Reader
}

// drawing is a picture, or why there is none.
type drawing struct {
	SVG   string `json:"svg"`
	Error string `json:"error"`
}

func (r *reference) start() error {
	script, err := filepath.Abs(filepath.Join(r.folder, "reference.js"))
	if err != nil {
		return err
	}
	node := exec.Command("node", "--max-old-space-size=1024", "--input-type=module", "--eval", server)
	node.Env, node.Stderr = append(node.Environ(), "TZ=UTC", "REFERENCE_SCRIPT="+script), os.Stderr
	in, inErr := node.StdinPipe()
	out, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := node.Start(); err != nil {
		return err
	}
	r.node, r.in, r.out = node, in, bufio.NewReader(out)
	if _, err := r.out.ReadBytes('\n'); err != nil {
		r.stop()
		return fmt.Errorf("node could not load %s: %w", script, err)
	}
	return nil
}

func (r *reference) stop() {
	if r.node != nil {
		_ = r.node.Process.Kill() // it may have ended by itself
		_ = r.node.Wait()         // which reports the kill
		r.node = nil
	}
}

// draw takes a spec on one line. If that hangs or crashes node, the drawing says so, and the next gets a new process.
func (r *reference) draw(spec []byte) (drawing, error) {
	if r.node == nil {
		if err := r.start(); err != nil {
			return drawing{}, err
		}
	}
	process := r.node.Process
	defer time.AfterFunc(drawLimit, func() { _ = process.Kill() }).Stop()
	_, writeErr := fmt.Fprintf(r.in, "%s\n", spec)
	line, readErr := r.out.ReadBytes('\n')
	if err := errors.Join(writeErr, readErr); err != nil {
		r.stop()
		return drawing{Error: "node ended: " + err.Error()}, nil
	}
	var d drawing
	err := json.Unmarshal(line, &d)
	return d, err
}
