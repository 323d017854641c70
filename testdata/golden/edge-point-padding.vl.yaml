description: A point scale with only paddingOuter.
data:
  values: [{site: east}, {site: west}]
mark: point
encoding:
  x: {field: site, scale: {paddingOuter: 0.8}}
