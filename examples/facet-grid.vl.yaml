description: Rows and columns of panels, in the `vox` theme.
usermeta: {embedOptions: {theme: vox}}
data: {url: data/sales.csv}
facet:
  row: {field: product, title: null}
  column: {field: region, title: null}
spec:
  mark: {type: area, line: true, opacity: 0.25}
  width: 150
  height: 70
  encoding:
    x: {field: month, type: temporal, title: null, axis: {tickCount: year, format: "%Y"}}
    y: {field: revenue, type: quantitative, title: null, axis: {format: $~s, tickCount: 3}}
