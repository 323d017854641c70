data: {values: [{k: 1, v: 3}, {k: 2, v: 5}, {k: 3, v: null}, {k: 4, v: -2}, {k: 5, v: 4}, {k: null, v: 9}]}
mark: {type: bar, cornerRadiusEnd: 4}
encoding:
  x: {field: k, type: ordinal}
  y: {field: v, type: quantitative, stack: null}
  color: {condition: {test: datum.v < 0, value: firebrick}}
