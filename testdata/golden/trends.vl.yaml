description: A cubic, a loess and a density of the same points.
data: {sequence: {start: 0, stop: 24, as: x}}
transform:
  - {calculate: "10 * sin(datum.x / 4) + datum.x * 7 % 5", as: y}
hconcat:
  - width: 160
    height: 100
    encoding:
      x: {field: x, type: quantitative}
      y: {field: y, type: quantitative}
    layer:
      - mark: point
      - {mark: {type: line, color: firebrick}, transform: [{regression: y, on: x, method: poly}]}
      - {mark: {type: line, color: black}, transform: [{loess: y, on: x}]}
  - width: 100
    height: 100
    transform: [{density: y, resolve: independent}]
    mark: area
    encoding:
      x: {field: value, type: quantitative}
      y: {field: density, type: quantitative}
