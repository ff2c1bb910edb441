-- Four files of 100 rows. Only the last has null amounts.
CREATE TABLE sale (id INT, shop INT, code VARCHAR, amount INT);
INSERT INTO sale SELECT n, n % 8 + 1, 'a' || n, n % 90 FROM generate_series(1, 100) AS s(n);
FLUSH CATALOG;
INSERT INTO sale SELECT n, n % 8 + 1, 'b' || n, n % 90 FROM generate_series(101, 200) AS s(n);
FLUSH CATALOG;
INSERT INTO sale SELECT n, n % 8 + 1, 'c' || n, n % 90 FROM generate_series(201, 300) AS s(n);
FLUSH CATALOG;
INSERT INTO sale SELECT n, n % 8 + 1, 'd' || n, NULL FROM generate_series(301, 400) AS s(n);
FLUSH CATALOG;

CREATE VIEW large_sale AS SELECT id, amount FROM sale WHERE amount > 50;

CREATE TABLE visit (id INT, seen DATE, page VARCHAR) PARTITIONED BY (month(seen));
INSERT INTO visit SELECT n, DATE '2024-01-01' + n, 'page ' || n FROM generate_series(0, 89) AS s(n);
FLUSH CATALOG;

CREATE TABLE shop (id INT, name VARCHAR) PARTITIONED BY (bucket(2, id));
INSERT INTO shop SELECT n, 'shop ' || n FROM generate_series(1, 8) AS s(n);
FLUSH CATALOG;
