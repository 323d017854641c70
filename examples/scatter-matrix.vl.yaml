description: "`repeat` draws one view for each pair of fields."
data: {url: data/birds.csv}
repeat: {row: [wing, mass, beak], column: [beak, mass, wing]}
spec:
  mark: {type: circle, size: 16}
  width: 120
  height: 120
  encoding:
    x: {field: {repeat: column}, type: quantitative, scale: {zero: false}}
    y: {field: {repeat: row}, type: quantitative, scale: {zero: false}}
    color: {field: species, title: null}
