SELECT date_trunc('month', shipdate), shipmode, sum(extendedprice)
FROM tpch.sf1.lineitem
GROUP BY 1, 2
