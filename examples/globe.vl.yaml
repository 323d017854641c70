description: The `sphere` and `graticule` generators, and routes along great circles.
width: 300
height: 300
projection: {type: orthographic, rotate: [25, -30]}
layer:
  - data: {sphere: true}
    mark: {type: geoshape, fill: "#17324d"}
  - data: {graticule: {step: [15, 15]}}
    mark: {type: geoshape, stroke: "#3d5f80", strokeWidth: 0.6}
  - data:
      values:
        - type: MultiLineString
          coordinates: [[[-29, 40], [-85, 20]], [[-29, 40], [35, 55]], [[-29, 40], [15, -10]], [[-29, 40], [-50, -20]]]
    mark: {type: geoshape, filled: false, stroke: "#f2c14e", strokeWidth: 1.5}
  - data: {url: data/islands.json, format: {property: features}}
    mark: {type: geoshape, fill: white}
