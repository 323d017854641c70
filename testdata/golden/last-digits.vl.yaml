description: Results printed in full, so that a last bit which differs between machines changes the file.
data: {sequence: {start: 1, stop: 13, as: i}}
transform:
  - {calculate: datum.i * 0.077, as: x}
  - {calculate: 'exp(datum.x * 3) + sin(datum.i)', as: y}
vconcat:
  - title: Functions
    transform:
      - calculate: >-
          [exp(datum.y), log(datum.x), pow(datum.y, datum.x), hypot(datum.x, datum.y), tan(datum.y) * cos(datum.y),
          asin(datum.x) + atan2(datum.y, 3), cumulativeNormal(datum.x), quantileNormal(datum.x)]
        as: result
      - flatten: [result]
      - {window: [{op: row_number, as: function}], groupby: [i]}
    width: {step: 110}
    height: {step: 12}
    mark: {type: text, fontSize: 9}
    encoding:
      x: {field: function, type: ordinal, axis: null}
      y: {field: i, type: ordinal, axis: null}
      text: {field: result, type: nominal}
  - hconcat:
      - title: Power fit
        transform: [{regression: y, on: x, method: pow, params: true}, {flatten: [coef], as: [result]}]
        mark: &digits {type: text, fontSize: 9}
        encoding: &listed
          y: {field: result, type: ordinal, axis: null}
          text: {field: result, type: nominal}
        width: 200
      - title: Density
        transform: [{density: y, steps: 5, as: [at, result]}]
        mark: *digits
        encoding: *listed
        width: 200
      - title: Cumulative density
        transform: [{density: y, steps: 5, cumulative: true, as: [at, result]}]
        mark: *digits
        encoding: *listed
        width: 200
      - title: Loess
        transform: [{loess: y, on: x, bandwidth: 0.6, as: [at, result]}, {filter: datum.at < 0.5}]
        mark: *digits
        encoding: *listed
        width: 200
