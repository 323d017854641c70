description: An offset channel puts bars side by side.
title: Revenue in 2025
data: {url: data/sales.csv}
transform:
  - filter: {field: month, timeUnit: year, equal: 2025}
mark: bar
width: 360
height: 220
encoding:
  x: {field: region, title: null, axis: {labelAngle: 0}}
  xOffset: {field: product}
  y: {field: revenue, aggregate: sum, title: null, axis: {format: $~s}}
  color: {field: product, title: null, scale: {scheme: set2}}
