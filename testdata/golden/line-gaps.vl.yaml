data: {values: [{k: 1, v: 3}, {k: 2, v: 5}, {k: 3, v: null}, {k: 4, v: -2}, {k: 5, v: 4}, {k: null, v: 9}]}
mark: {type: line, point: true, interpolate: monotone}
encoding:
  x: {field: k, type: quantitative}
  y: {field: v, type: quantitative}
