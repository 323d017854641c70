description: A running sum from a window transform gives each bar its ends.
title: Cash flow, in thousands
data:
  values:
    - {step: Opening, change: 120}
    - {step: Sales, change: 210}
    - {step: Grants, change: 40}
    - {step: Wages, change: -150}
    - {step: Rent, change: -45}
    - {step: Tax, change: -30}
transform:
  - window: [{op: sum, field: change, as: after}]
  - {calculate: datum.after - datum.change, as: before}
  - {calculate: "max(datum.before, datum.after)", as: top}
width: 380
height: 220
encoding:
  x: {field: step, sort: null, title: null, axis: {labelAngle: 0}}
layer:
  - mark: bar
    encoding:
      y: {field: before, type: quantitative, title: null}
      y2: {field: after}
      color: {condition: {test: datum.change < 0, value: "#d1605e"}, value: "#5fb0a5"}
  - mark: {type: text, dy: -8}
    encoding:
      y: {field: top, type: quantitative}
      text: {field: change, format: +d}
