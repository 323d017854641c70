// Package render is the stage that turns a positioned scene into the bytes of an
// SVG, PNG or PDF file. Programs use package prism, which calls it.
//
// It knows nothing of specs or tables. The same scene and options give the same
// bytes on every machine and with any number of workers. Whatever can be wrong
// with a scene is found before the first byte is written; after that, only the
// writer or a cancelled context can make a render fail.
package render
