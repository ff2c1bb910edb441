-- A row that both main and a draft have changed gets a version that neither has seen.
ALTER TABLE article ALTER version SET MERGE SUM;

-- A draft may hold any price. This keeps a bad one from being published.
CREATE CHECK nothing_sells_at_a_loss AS
  SELECT name, cost, price FROM article WHERE price < cost;
