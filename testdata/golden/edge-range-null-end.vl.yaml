description: Where invalid values are shown, a range with a null at either end reaches to zero.
data:
  values: [{site: east, low: 3, high: 8}, {site: north, low: 4, high: null}, {site: west, low: null, high: 6}]
height: 100
mark: {type: bar, invalid: show}
encoding:
  x: {field: site}
  y: {field: low, type: quantitative}
  y2: {field: high}
