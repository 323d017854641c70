description: The middle half of each hour's values, in the `fivethirtyeight` theme.
usermeta: {embedOptions: {theme: fivethirtyeight}}
title: Afternoons are slow
data: {url: data/requests.csv}
width: 380
height: 220
encoding:
  x: {field: hour, type: quantitative, title: Hour}
  y: {field: ms, type: quantitative, title: Milliseconds}
  color: {field: service, title: null}
layer:
  - mark: {type: errorband, extent: iqr, interpolate: monotone}
  - mark: {type: line, interpolate: monotone}
    encoding: {y: {field: ms, aggregate: median}}
