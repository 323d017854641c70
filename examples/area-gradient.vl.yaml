description: A gradient fill under a line.
title: Closing price
data: {url: data/prices.csv}
mark:
  type: area
  line: {color: "#2a7f76"}
  color:
    {gradient: linear, x1: 0, x2: 0, y1: 1, y2: 0, stops: [{offset: 0, color: white}, {offset: 1, color: "#5fb0a5"}]}
width: 420
height: 200
encoding:
  x: {field: date, type: temporal, title: null, axis: {grid: false, format: "%b %-d", tickCount: 8}}
  y: {field: close, type: quantitative, title: null, stack: null, scale: {zero: false}, axis: {format: $d}}
