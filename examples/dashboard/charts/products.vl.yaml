description: Revenue by product.
params:
  - name: channel
    value: all
    bind: {input: select, options: [all, shop, web], name: Channel}
data: {name: orders}
transform:
  - filter: channel == 'all' || datum.channel == channel
  - {calculate: datum.cents / 100, as: amount}
width: 360
mark: {type: bar, tooltip: true}
encoding:
  x: {field: amount, aggregate: sum, title: Revenue, axis: {format: "$,.0f", tickCount: 5}}
  y: {field: product, title: null, sort: -x}
  color: {field: channel, title: Channel, scale: {domain: [shop, web]}}
