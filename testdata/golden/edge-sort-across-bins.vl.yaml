description: Views that differ only in their bins read the same rows, so their shared scale keeps its sort.
data:
  values: [{site: east, depth: 1, flow: 20}, {site: west, depth: 8, flow: 70}]
repeat: [depth, flow]
spec:
  width: 100
  height: 60
  mark: bar
  encoding:
    x: {field: {repeat: repeat}, bin: {maxbins: 3}}
    y: {aggregate: count}
    color: {field: site, sort: {field: depth, op: mean, order: descending}}
