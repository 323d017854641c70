data: {orders: ../data/harbor.json}
params: {target: 1000} # above every day, so the axis has to reach it
