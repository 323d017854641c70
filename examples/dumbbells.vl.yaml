description: "`pivot` puts two years on one row, and `fold` takes them apart again."
title: Revenue in the West
data: {url: data/sales.csv}
transform:
  - filter: datum.region == 'West'
  - {calculate: year(datum.month), as: year}
  - {pivot: year, value: revenue, groupby: [product]}
width: 380
height: {step: 36}
encoding:
  y: {field: product, title: null}
  x: {type: quantitative, title: null, axis: {format: $~s, tickCount: 6}}
layer:
  - mark: {type: rule, color: "#c4c9d0", size: 3}
    encoding: {x: {field: "2024"}, x2: {field: "2025"}}
  - transform: [{fold: ["2024", "2025"]}]
    mark: {type: circle, size: 150, opacity: 1}
    encoding:
      x: {field: value}
      color: {field: key, title: null, scale: {range: ["#9aa5b1", "#35618f"]}}
