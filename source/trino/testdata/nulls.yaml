data: {table: sales}
transform:
  - filter: datum.amount < 5 && isValid(datum.price)
  - {calculate: datum.store / 2, as: half}
  - {calculate: "datum.paid ? round(datum.price) : null", as: due}
  - aggregate:
      - {op: mean, field: half, as: a}
      - {op: sum, field: due, as: b}
      - {op: distinct, field: item, as: c}
      - {op: missing, field: item, as: d}
    groupby: [paid]
mark: point
encoding:
  tooltip: [{field: a}, {field: b}, {field: c}, {field: d}]
