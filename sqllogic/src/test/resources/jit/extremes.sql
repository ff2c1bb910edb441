-- DuckDB makes these rows. Their count is no multiple of a batch or of a vector register.
-- The floats are multiples of 1/8, so their sums are exact in any order.
CREATE TABLE extremes AS
SELECT
  n AS id,
  CAST(h % 7 AS INT) AS few,
  CAST(h % 3001 AS INT) - 1500 AS dense,
  CASE WHEN n % 13 > 0 THEN (h % 100003) * 46116860184273 - 2305843009213693952 END AS sparse,
  CAST(CASE n % 1009 WHEN 0 THEN -2147483648 WHEN 1 THEN 2147483647 ELSE h % 4294967296 - 2147483648 END AS INT) AS i,
  CASE n % 1013 WHEN 0 THEN -9223372036854775808 WHEN 1 THEN 9223372036854775807 WHEN 2 THEN NULL ELSE h * (1 - n % 2 * 2) END AS l,
  CASE WHEN n % 5 > 0 THEN CAST(h % 2000000001 - 1000000000 AS DECIMAL(10, 0)) * 0.01 END AS money,
  CAST(h AS DECIMAL(19, 0)) * 1000.0001 * (1 - n % 3) AS wide,
  CASE WHEN n % 4099 > 70 THEN CAST(h % 8000001 - 4000000 AS DOUBLE) / 8 END AS d,
  CAST(CAST(h % 80001 - 40000 AS DOUBLE) / 8 AS REAL) AS r,
  DATE '1900-01-01' + CAST(h % 73000 AS INT) AS dt,
  CASE WHEN n % 11 > 0 THEN h % 3 = 0 END AS flag,
  ['', 'a', 'é', 'twelve bytes', 'a text past twelve bytes', NULL][1 + h % 6] AS word,
  repeat('ü', n % 4) || CAST(h >> (n % 60) AS VARCHAR) AS code
FROM (SELECT n, CAST(hash(n) >> 1 AS BIGINT) AS h FROM range(200003) AS t(n))
