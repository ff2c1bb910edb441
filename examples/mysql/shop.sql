-- A small shop, to run in MySQL.
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(100));
CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, total DECIMAL(10, 2));
INSERT INTO customers VALUES (1, 'Ana'), (2, 'Bo');
INSERT INTO orders VALUES (1, 1, 19.50), (2, 2, 42.00);
