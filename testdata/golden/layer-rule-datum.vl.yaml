data: {url: data/orders.csv}
layer:
  - mark: trail
    encoding:
      x: {field: day, type: temporal}
      y: {field: units, type: quantitative}
      size: {field: rating, type: quantitative}
  - mark: {type: rule, strokeDash: [4, 2]}
    encoding: {x: {datum: {year: 2025, month: jul}}}
