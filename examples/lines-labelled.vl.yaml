description: "`argmax` finds the end of each line for its label."
title: Revenue by product
data: {url: data/sales.csv}
transform:
  - {aggregate: [{op: sum, field: revenue, as: revenue}], groupby: [month, product]}
width: 420
height: 220
encoding:
  color: {field: product, legend: null, scale: {scheme: dark2}}
layer:
  - mark: {type: line, interpolate: monotone}
    encoding:
      x: {field: month, type: temporal, title: null, axis: {grid: false}}
      y: {field: revenue, type: quantitative, title: null, axis: {format: $~s}}
  - mark: {type: text, align: left, dx: 6, fontWeight: bold}
    encoding:
      x: {field: month, aggregate: max, type: temporal}
      y: {field: revenue, aggregate: {argmax: month}, type: quantitative}
      text: {field: product}
config: {view: {stroke: null}}
