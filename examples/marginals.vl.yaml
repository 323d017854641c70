description: Nested concatenation puts a histogram beside each axis.
data: {url: data/weather.csv}
spacing: 6
bounds: flush
vconcat:
  - mark: bar
    width: 260
    height: 50
    encoding:
      x: {field: low, bin: &lows {step: 2, extent: [-10, 22]}, axis: null}
      y: {aggregate: count, axis: null}
  - spacing: 6
    bounds: flush
    hconcat:
      - mark: rect
        width: 260
        height: 260
        encoding:
          x: {field: low, bin: *lows, title: Low (°C)}
          y: {field: high, bin: &highs {step: 2, extent: [-2, 34]}, title: High (°C)}
          color: {aggregate: count, title: Days, scale: {scheme: blues}}
      - mark: bar
        width: 50
        height: 260
        encoding:
          y: {field: high, bin: *highs, axis: null}
          x: {aggregate: count, axis: null}
config: {view: {stroke: null}, bar: {color: "#a9c8e4"}}
