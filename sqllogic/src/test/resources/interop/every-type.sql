CREATE TABLE seed AS
SELECT n AS id, n % 2 = 0 AS flag, (n - 4) * 1000 AS small, CAST(n - 4 AS BIGINT) * 3000000000 AS big,
  CAST((n - 4) / 4.0 AS REAL) AS single, CAST(CASE n WHEN 3 THEN 'NaN' WHEN 6 THEN '-Infinity' ELSE n || '.125' END AS DOUBLE) AS wide,
  CAST((n - 4) * 1.25 AS DECIMAL(9, 2)) AS cents, CAST((n - 4) * 123456789012.345 AS DECIMAL(18, 3)) AS mills,
  CAST((n - 4) || '234567890123456789012345.6789' AS DECIMAL(38, 10)) AS huge,
  CASE n WHEN 1 THEN '' ELSE n || '🐦새/''é' || repeat('z', n * 5) END AS word,
  CAST('b' || n || 'é' AS VARBINARY) AS bytes, CAST(CAST('fix' || n AS VARBINARY) AS BINARY(4)) AS fixed,
  CAST(to_hex(n * 2 - 1) || '2345678-9abc-4def-8123-456789abcdef' AS UUID) AS uid,
  DATE '1968-12-31' + (n - 1) * 365 AS on_day,
  TIMESTAMP '1969-12-31 21:59:59.999999' + (n - 1) * INTERVAL '1' HOUR AS local_at,
  CAST('2024-02-29 22:30:00.000001+00' AS TIMESTAMP WITH TIME ZONE) + (n - 1) * INTERVAL '200' DAY AS instant,
  CAST(ROW(n, CASE WHEN n <> 2 THEN ARRAY['x', NULL] END) AS STRUCT<a INT, b ARRAY<VARCHAR>>) AS pair,
  CAST(ARRAY[ARRAY[n, NULL], NULL] AS ARRAY<ARRAY<INT>>) AS lists,
  CAST(MAP['k', ARRAY[n * 0.5], 'none', NULL] AS MAP<VARCHAR, ARRAY<DECIMAL(5, 1)>>) AS lookup
FROM (VALUES 1, 2, 3, 4, 5, 6) g (n);
INSERT INTO seed (id) VALUES (7);

CREATE TABLE plain AS SELECT * FROM seed;
ALTER TABLE plain ADD PRIMARY KEY (id);
CREATE TABLE identities PARTITIONED BY (flag, small, big, single, wide, cents, mills, huge, word, bytes, uid, on_day, local_at, instant)
  AS SELECT * FROM seed;
CREATE TABLE buckets PARTITIONED BY (bucket(97, small), bucket(97, big), bucket(97, cents), bucket(97, huge), bucket(97, word),
  bucket(97, bytes), bucket(97, fixed), bucket(97, uid), bucket(97, on_day), bucket(97, local_at), bucket(97, instant))
  AS SELECT * FROM seed;
CREATE TABLE cuts PARTITIONED BY (truncate(700, small), truncate(700, big), truncate(30, cents), truncate(2, word), truncate(3, bytes),
  year(on_day), hour(local_at), month(instant))
  AS SELECT * FROM seed;
CREATE TABLE months PARTITIONED BY (month(on_day), day(local_at), year(instant)) AS SELECT * FROM seed;
CREATE TABLE days PARTITIONED BY (day(on_day), year(local_at), hour(instant)) AS SELECT * FROM seed;

-- Iceberg's Java library writes a fixed partition value with a length before it, which PyIceberg cannot read.
CREATE TABLE fixed_parts PARTITIONED BY (fixed) AS SELECT * FROM seed;

-- Spark has no TIME.
CREATE TABLE times PARTITIONED BY (clock, bucket(97, other))
  AS SELECT id, CAST(local_at AS TIME) AS clock, CAST(local_at AS TIME) AS other FROM seed;
