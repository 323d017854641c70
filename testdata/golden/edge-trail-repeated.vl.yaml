description: A trail with a repeated point keeps its outline in one stroke.
data:
  values: [{day: 1, depth: 2}, {day: 2, depth: 5}, {day: 2, depth: 5}, {day: 3, depth: 4}]
width: 120
height: 60
mark: {type: trail, size: 6}
encoding:
  x: {field: day, type: quantitative}
  y: {field: depth, type: quantitative}
