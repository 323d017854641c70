WITH extent AS (SELECT min(extendedprice) AS lo, max(extendedprice) AS hi FROM tpch.sf1.lineitem)
SELECT width_bucket(extendedprice, lo, hi, 40), count(*)
FROM tpch.sf1.lineitem CROSS JOIN extent
GROUP BY 1
