CREATE TABLE IF NOT EXISTS products (
  name VARCHAR PRIMARY KEY,
  cost DECIMAL(8, 2) NOT NULL,
  price DECIMAL(8, 2) NOT NULL);

-- A draft may hold any price. This keeps a bad one from being published.
CREATE OR REPLACE CHECK nothing_sells_at_a_loss AS
  SELECT name, cost, price FROM products WHERE price < cost;
