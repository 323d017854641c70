description: Rectangles with labels whose colour follows a condition.
title: Median response time (ms)
data: {url: data/requests.csv}
transform:
  - {aggregate: [{op: median, field: ms, as: ms}], groupby: [service, hour]}
width: {step: 36}
height: {step: 36}
encoding:
  x: {field: hour, type: ordinal, title: Hour, axis: {labelAngle: 0}}
  y: {field: service, title: null}
layer:
  - mark: rect
    encoding: {color: {field: ms, type: quantitative, legend: null}}
  - mark: text
    encoding:
      text: {field: ms}
      color: {condition: {test: datum.ms > 260, value: white}, value: black}
