data: {url: data/orders.csv}
params: [{name: span, value: 5}, {name: tint, value: seagreen}]
transform:
  - window: [{op: mean, field: units, as: smooth}]
    frame: [-4, 0]
  - filter: datum.rating <= span
mark: {type: line, color: {expr: tint}}
encoding:
  x: {field: day, type: temporal}
  y: {field: smooth, type: quantitative}
