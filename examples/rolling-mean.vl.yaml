description: A window transform smooths daily values.
title: {text: Daily high, subtitle: With the mean of 21 days}
data: {url: data/weather.csv}
transform:
  - {window: [{op: mean, field: high, as: smooth}], frame: [-10, 10]}
width: 460
height: 220
encoding:
  x: {field: date, type: temporal, title: null, axis: {format: "%b"}}
  y: {type: quantitative, title: °C}
layer:
  - mark: {type: circle, size: 14, color: "#9aa5b1"}
    encoding: {y: {field: high}}
  - mark: {type: line, color: "#d1605e", size: 2.5}
    encoding: {y: {field: smooth}}
