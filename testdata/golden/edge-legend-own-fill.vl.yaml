description: The symbols of a second legend take the mark's own fill.
data:
  values: [{site: east, crop: oats}, {site: west, crop: rye}]
mark: {type: bar, fill: teal}
encoding:
  x: {field: site}
  color: {field: site}
  opacity: {field: crop}
