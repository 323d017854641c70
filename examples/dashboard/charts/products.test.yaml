data: {orders: ../data/harbor.json}
cases:
  - name: all
  - {name: web, params: {channel: web}}
