description: Bins, with a rule at the median.
title: Response times
data: {url: data/requests.csv}
width: 400
height: 200
layer:
  - mark: {type: bar, color: "#7c9fc4"}
    encoding:
      x: {field: ms, bin: {maxbins: 30}, title: Milliseconds}
      y: {aggregate: count, title: Requests}
  - mark: {type: rule, color: "#d1605e", size: 2}
    encoding: {x: {field: ms, aggregate: median}}
