description: A density estimate in each of twelve overlapping rows.
title: Daily highs, month by month
data: {url: data/weather.csv}
transform:
  - {timeUnit: month, field: date, as: month}
  - {joinaggregate: [{op: mean, field: high, as: mean}], groupby: [month]}
  - {density: high, groupby: [month, mean], extent: [-5, 35], bandwidth: 1.3, steps: 80}
mark: {type: area, stroke: white, strokeWidth: 0.8, fillOpacity: 0.9}
width: 380
height: 22
bounds: flush
spacing: 0
encoding:
  row: {field: month, type: temporal, title: null, header: {format: "%B", labelAngle: 0, labelAlign: left}}
  x: {field: value, type: quantitative, title: °C, axis: {grid: false}}
  y: {field: density, type: quantitative, axis: null, scale: {range: [22, -22]}}
  fill: {field: mean, type: quantitative, legend: null, scale: {scheme: redyellowblue, reverse: true}}
config: {view: {stroke: null}}
