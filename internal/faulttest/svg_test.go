package faulttest

import "testing"

func TestCheckSVG(t *testing.T) {
	if err := CheckSVG([]byte(`<svg><a href="../a:b"><path d="M1,-2.5h3Z" fill="url(#a)"/></a><text>NaN</text></svg>`)); err != nil {
		t.Error(err)
	}
	for _, inside := range []string{
		`<g>`, `</svg><svg>`, `<script/>`, `<!-- -->`, "<text>\x1b</text>", `<g onload=""/>`, `<g x="1" x="1"/>`, `<path d="MNaN,1"/>`,
		`<rect width="+Inf"/>`, `<a href=" Java&#10;Script:0"/>`, `<a href="data:image/svg+xml,"/>`, `<g fill="URL(a.svg)"/>`, `<g style="a:b"/>`,
	} {
		if CheckSVG([]byte("<svg>"+inside+"</svg>")) == nil {
			t.Errorf("%q passes", inside)
		}
	}
}
