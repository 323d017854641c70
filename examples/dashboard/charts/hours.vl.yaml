description: Orders by hour of the day, in the shop's time zone.
data: {name: orders}
width: 420
height: 140
mark: {type: bar, tooltip: true}
encoding:
  x: {field: at, timeUnit: hours, title: Hour, axis: {format: "%H:00", grid: false}}
  y: {aggregate: count, title: Orders, axis: {tickMinStep: 1}}
