description: A stacked area for each region.
title: Monthly revenue
data: {url: data/sales.csv}
mark: area
width: 210
height: 170
encoding:
  column: {field: region, title: null}
  x: {field: month, type: temporal, title: null, axis: {tickCount: year, format: "%Y"}}
  y: {field: revenue, aggregate: sum, title: null, axis: {format: $~s}}
  color: {field: product, title: null, scale: {range: ["#35618f", "#f2a541", "#5fb0a5"]}}
