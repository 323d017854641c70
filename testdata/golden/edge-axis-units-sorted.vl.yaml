description: Days that are sorted by another channel keep all their labels, since none can be inferred.
data: {sequence: {start: 1, stop: 9, as: day}}
transform:
  - {calculate: "datetime(2024, 2, datum.day)", as: date}
  - {calculate: "datum.day * 5 % 8", as: visits}
width: 120
height: 64
mark: bar
encoding:
  x: {field: visits, type: quantitative}
  y: {field: date, timeUnit: monthdate, type: ordinal, sort: -x}
