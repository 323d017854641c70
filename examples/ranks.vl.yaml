description: Ranks within each quarter, as lines with points.
title: Rank of each region in juice
data: {url: data/sales.csv}
transform:
  - filter: datum.product == 'Juice'
  - {timeUnit: yearquarter, field: month, as: quarter}
  - {aggregate: [{op: sum, field: revenue, as: revenue}], groupby: [quarter, region]}
  - {window: [{op: rank, as: rank}], sort: [{field: revenue, order: descending}], groupby: [quarter]}
mark: {type: line, interpolate: monotone, size: 3, point: {size: 140}}
width: 440
height: 140
encoding:
  x: {field: quarter, timeUnit: yearquarter, type: ordinal, title: null, axis: {labelAngle: 0}}
  y: {field: rank, type: ordinal, title: null}
  color: {field: region, title: null}
