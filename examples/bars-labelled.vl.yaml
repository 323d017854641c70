description: Sorted bars, with a text layer for their values.
title: Days of each kind of weather
data: {url: data/weather.csv}
width: 360
height: {step: 32}
encoding:
  y: {field: sky, sort: -x, title: null, axis: {ticks: false, domain: false, labelPadding: 8}}
  x: {aggregate: count, axis: null}
layer:
  - mark: {type: bar, cornerRadiusEnd: 4, color: "#35618f"}
  - mark: {type: text, align: left, dx: 5}
    encoding: {text: {aggregate: count}}
config: {view: {stroke: null}}
