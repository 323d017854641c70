description: GeoJSON shapes coloured through a `lookup`, with labels placed by longitude and latitude.
title: People per km²
width: 440
height: 260
projection: {type: mercator}
view: {fill: "#e6f1f7"}
layer:
  - data: {url: data/islands.json, format: {property: features}}
    transform:
      - {lookup: properties.name, from: {data: {url: data/towns.csv}, key: island, fields: [density]}}
    mark: {type: geoshape, stroke: "#8a7a5c", strokeWidth: 0.7}
    encoding:
      color: {field: density, type: quantitative, title: null, scale: {range: ["#fdf3d0", "#e8894a"]}}
  - data: {url: data/towns.csv}
    mark: text
    encoding:
      longitude: {field: lon}
      latitude: {field: lat}
      text: {field: island}
