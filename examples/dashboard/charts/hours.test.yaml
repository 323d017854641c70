data: {orders: ../data/harbor.json}
timezone: America/New_York
