description: A legend of bins spans the domain that the scale lists.
data:
  values: [{site: east, depth: 12}, {site: north, depth: 45}, {site: west, depth: 78}]
mark: rect
encoding:
  x: {field: site}
  color: {field: depth, bin: {step: 20}, scale: {domain: [0, 100]}}
