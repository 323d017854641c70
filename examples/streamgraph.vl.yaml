description: Areas stacked about their centre, in the `dark` theme.
usermeta: {embedOptions: {theme: dark}}
title: Revenue by region and product
data: {url: data/sales.csv}
transform:
  - {calculate: "datum.product + ', ' + datum.region", as: line}
mark: {type: area, interpolate: basis}
width: 420
height: 220
encoding:
  x: {field: month, type: temporal, title: null, axis: {grid: false}}
  y: {field: revenue, aggregate: sum, stack: center, axis: null}
  color: {field: line, title: null, scale: {scheme: spectral}}
config: {view: {stroke: null}}
