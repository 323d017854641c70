params: [{name: who, value: "x'); DROP TABLE sales; --"}]
data: {table: sales}
transform:
  - filter: datum.item != who
  - filter: {field: Item, oneOf: ["it's", "two\nlines", "%s", 'back\slash']}
  - {calculate: "'<' + datum.item", as: '"; --'}
  - aggregate: [{op: count, as: "n' --"}, {op: max, field: '\"; --', as: last}]
    groupby: ["it\\'s\\\"odd\\\""]
mark: text
encoding:
  text: {field: last}
  y: {field: "it\\'s\\\"odd\\\""}
