CREATE TABLE staff (id INT, boss INT);
INSERT INTO staff VALUES (42, 7), (7, NULL);
CREATE TABLE orders (region VARCHAR, customer VARCHAR, placed DATE, total DECIMAL(8,2));
INSERT INTO orders VALUES ('north', 'Ana', DATE '2025-01-02', 120), ('south', 'Bo', DATE '2025-01-03', 80);
