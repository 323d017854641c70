description: The functional title of a count with no field is the one that Vega-Lite writes.
data:
  values: [{site: east}, {site: east}, {site: west}]
config: {fieldTitle: functional}
width: 120
mark: bar
encoding:
  x: {aggregate: count}
  y: {field: site}
