description: Layers with independent y scales.
title: Rain and temperature
data: {url: data/weather.csv}
width: 400
height: 220
encoding:
  x: {field: date, timeUnit: month, type: ordinal, title: null}
layer:
  - mark: {type: bar, color: "#a9c8e4"}
    encoding:
      y: {field: rain, aggregate: sum, title: Rain (mm), axis: {titleColor: "#35618f"}}
  - mark: {type: line, color: "#d1605e", point: {color: "#d1605e"}}
    encoding:
      y: {field: high, aggregate: mean, title: Mean high (°C), axis: {titleColor: "#d1605e"}}
resolve: {scale: {y: independent}}
