SELECT orderpriority, year(orderdate), returnflag, sum(extendedprice * (1 - discount))
FROM tpch.sf1.lineitem JOIN tpch.sf1.orders USING (orderkey)
GROUP BY 1, 2, 3
