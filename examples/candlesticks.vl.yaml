description: A rule and a bar share one encoding.
title: Share price
data: {url: data/prices.csv}
width: 460
height: 220
encoding:
  x: {field: date, type: temporal, title: null, axis: {format: "%b %-d", tickCount: 8}}
  y: {type: quantitative, title: null, scale: {zero: false}, axis: {format: $d}}
  color: {condition: {test: datum.open < datum.close, value: "#2a9d8f"}, value: "#d1605e"}
layer:
  - mark: rule
    encoding: {y: {field: low}, y2: {field: high}}
  - mark: bar
    encoding: {y: {field: open}, y2: {field: close}}
