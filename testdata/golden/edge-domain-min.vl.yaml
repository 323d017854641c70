description: Bars start at zero when domainMin moves a listed domain below it.
data:
  values: [{depth: 40}]
width: 120
mark: bar
encoding:
  x: {field: depth, aggregate: mean, scale: {domain: [10, 60], domainMin: -10}}
