description: Arcs with labels in polar coordinates.
title: Revenue by product
data: {url: data/sales.csv}
width: 260
height: 260
encoding:
  theta: {field: revenue, aggregate: sum, stack: true}
  color: {field: product, title: null, scale: {range: ["#35618f", "#e08e1b", "#3f978b"]}}
layer:
  - mark: {type: arc, innerRadius: 58, outerRadius: 98, padAngle: 0.02, cornerRadius: 4}
  - mark: {type: text, radius: 120, fontWeight: bold}
    encoding: {text: {field: revenue, aggregate: sum, format: $.2s}}
