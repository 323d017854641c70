data: {values: [{label: "<b>&\"quoted\"", n: 1}, {label: [two, lines], n: 2}]}
title: "</text><script>"
mark: {type: text, tooltip: {content: data}}
encoding:
  x: {field: n, type: ordinal}
  text: {field: label}
width: 200
height: 50
