description: Revenue for each day in the shop's time zone, against its target.
params:
  - {name: target, value: 0} # the service sets it
data: {name: orders}
width: 420
height: 200
layer:
  - transform: [{calculate: datum.cents / 100, as: amount}]
    mark: {type: line, point: true, tooltip: true}
    encoding:
      x: {field: at, timeUnit: yearmonthdate, title: Day, axis: {title: null, format: "%e %b", tickCount: 6}}
      y: {field: amount, aggregate: sum, title: Revenue, axis: {format: "$,.0f"}}
  - data: {values: [{}]}
    mark: {type: rule, strokeDash: [4, 3], color: gray}
    encoding: {y: {datum: {expr: target}, type: quantitative}}
