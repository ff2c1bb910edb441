CREATE TABLE IF NOT EXISTS recipe (
  id BIGSERIAL PRIMARY KEY,
  version INT,
  name TEXT NOT NULL,
  written TIMESTAMPTZ,
  tags TEXT[],
  minutes BIGINT[]
);
CREATE TABLE IF NOT EXISTS step (
  recipe BIGINT REFERENCES recipe (id),
  recipe_key INT,
  instruction TEXT
);
INSERT INTO recipe (name) SELECT 'water' WHERE NOT EXISTS (SELECT 1 FROM recipe);
