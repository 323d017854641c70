config: {timezone: Europe/Berlin}
data: {table: sales}
transform:
  - filter: {field: at, range: ["2021-03-01", "2021-04-01"]}
  - filter: datum.wall >= '2021-01-01T12:00:00'
mark: rect
encoding:
  x: {field: at, timeUnit: hours, type: ordinal}
  y: {field: day, timeUnit: yearweek, type: ordinal}
  color: {aggregate: count}
