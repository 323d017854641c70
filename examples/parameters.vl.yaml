description: One spec for any region and target. Try `--param region=West --param target=70000`.
params:
  - {name: region, value: South, bind: {input: select, options: [North, South, West], name: Region}}
  - {name: target, value: 60000, bind: {input: range, min: 0, max: 100000, step: 5000, name: Target}}
title: {text: {expr: "region + ': months above ' + format(target, '$,')"}}
data: {url: data/sales.csv}
transform:
  - filter: datum.region == region
  - {aggregate: [{op: sum, field: revenue, as: revenue}], groupby: [month]}
width: 420
height: 200
layer:
  - mark: bar
    encoding:
      x: {field: month, timeUnit: yearmonth, title: null, axis: {grid: false}}
      y: {field: revenue, type: quantitative, title: null, axis: {format: $~s}}
      color: {condition: {test: datum.revenue > target, value: "#2a9d8f"}, value: "#c4c9d0"}
  - data: {values: [{}]}
    mark: {type: rule, strokeDash: [4, 3]}
    encoding: {y: {datum: {expr: target}, type: quantitative}}
