CREATE TABLE region AS
SELECT n AS r_id, 'region ' || n AS r_name
FROM generate_series(1, 5) AS s(n);

CREATE TABLE product AS
SELECT n AS p_id, 'product ' || n AS p_name, CAST(n AS DOUBLE) AS p_weight, ARRAY[n, n + 1] AS p_parts
FROM generate_series(1, 50) AS s(n);

CREATE TABLE customer AS
SELECT n AS c_id, n % 5 + 1 AS c_region, 'customer ' || n AS c_name, CAST(20 + n % 50 AS INT) AS c_age,
  CAST(n AS DOUBLE) AS c_score, CASE WHEN n % 50 > 0 THEN 'c' || n || '@example.com' END AS c_email
FROM generate_series(1, 200) AS s(n);

CREATE TABLE orders AS
SELECT n AS o_id, n % 200 + 1 AS o_customer, DATE '2024-01-01' + CAST(n % 366 AS INT) AS o_day,
  CAST(n % 500 AS DECIMAL(9, 2)) AS o_total, CASE WHEN n % 2 = 0 THEN 'open' ELSE 'paid' END AS o_status,
  CASE WHEN n % 50 = 0 THEN 'note ' || n END AS o_note,
  TIMESTAMP '2024-01-01 00:00:00' + n * INTERVAL '1' HOUR AS o_shipped
FROM generate_series(1, 2000) AS s(n);

CREATE TABLE item AS
SELECT n % 2000 + 1 AS i_order, n / 7 % 50 + 1 AS i_product, CAST(n % 10 AS INT) AS i_quantity
FROM generate_series(1, 8000) AS s(n);
