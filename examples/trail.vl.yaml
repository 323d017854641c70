description: A line whose width carries a second field.
title: Temperature, widened by rain
data: {url: data/weather.csv}
mark: {type: trail, color: "#4a86b8"}
width: 400
height: 200
encoding:
  x: {field: date, timeUnit: month, title: null}
  y: {field: high, aggregate: mean, title: Mean high (°C)}
  size: {field: rain, aggregate: sum, title: Rain (mm), scale: {range: [1, 16]}, legend: {values: [20, 80, 140]}}
