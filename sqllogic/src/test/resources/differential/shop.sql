SET TIME ZONE 'UTC';
CREATE SCHEMA audit;
CREATE TYPE state AS ENUM ('new', 'paid', 'sent');
CREATE DOMAIN price AS numeric(10,2) CHECK (VALUE >= 0);
CREATE SEQUENCE invoice_number START 1000 INCREMENT 10 CACHE 1;

CREATE TABLE buyer (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  token uuid NOT NULL DEFAULT gen_random_uuid() UNIQUE,
  email varchar(80) NOT NULL CHECK (email ~ '@' AND email NOT LIKE '% %'),
  country char(2) DEFAULT 'NL' CHECK (country IN ('NL', 'DE')),
  kind varchar(9) DEFAULT 'person' CHECK (kind IN ('person', 'firm')),
  tags text[] NOT NULL DEFAULT '{}',
  settings jsonb DEFAULT '{"news": true}',
  photo bytea,
  closed_at timestamp(3),
  created_at timestamptz NOT NULL DEFAULT now(),
  host text GENERATED ALWAYS AS (split_part(email, '@', 2)) STORED);
ALTER TABLE buyer RENAME TO "Customer";
CREATE UNIQUE INDEX open_email ON "Customer" (lower(email)) WHERE closed_at IS NULL;
CREATE INDEX by_settings ON "Customer" USING gin (settings);
COMMENT ON TABLE "Customer" IS 'Who''s buying';
COMMENT ON COLUMN "Customer".email IS 'In any case';

CREATE TABLE orders (
  id serial PRIMARY KEY,
  customer bigint NOT NULL REFERENCES "Customer" ON DELETE CASCADE,
  replaces int REFERENCES orders DEFERRABLE INITIALLY DEFERRED,
  invoice bigint DEFAULT nextval('invoice_number'),
  state state NOT NULL DEFAULT 'new',
  total price,
  items smallint CHECK (items BETWEEN 1 AND 99),
  weight double precision,
  term interval DEFAULT '30 days',
  valid_to date DEFAULT 'infinity',
  note text,
  UNIQUE NULLS NOT DISTINCT (customer, note)) WITH (fillfactor = 80);
CREATE INDEX newest ON orders (customer, id DESC) INCLUDE (total);

CREATE TABLE audit.event (day date NOT NULL, n int, PRIMARY KEY (day, n)) PARTITION BY RANGE (day);
CREATE TABLE audit.event_24 PARTITION OF audit.event FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE audit.event_rest PARTITION OF audit.event DEFAULT;
CREATE INDEX ON audit.event (n);

CREATE TABLE audit.login (
  ip inet PRIMARY KEY CHECK (NOT ip <<= '127.0.0.0/8'),
  net cidr DEFAULT '10.0.0.0/8',
  rights bit(3) DEFAULT B'101' CHECK (rights & B'001' = B'001'),
  extra bit varying(8) DEFAULT B'1',
  opens time(0) with time zone DEFAULT '09:00+01',
  interval interval);
INSERT INTO audit.login (ip, interval) VALUES ('10.0.0.10', '1 day'), ('9.0.0.1/8', NULL), ('::1', NULL);

CREATE VIEW spent AS
  SELECT c.email, count(*) FILTER (WHERE o.state >= 'paid') AS paid, coalesce(sum(o.total), 0) AS total,
    CASE WHEN 'vip' = ANY (c.tags) THEN 'vip' ELSE c.settings ->> 'news' END AS label
  FROM "Customer" c LEFT JOIN orders o ON o.customer = c.id AND o.valid_to > current_date - INTERVAL '1 day' GROUP BY c.id;
CREATE MATERIALIZED VIEW states AS SELECT state, count(*) AS n FROM orders GROUP BY state;
GRANT SELECT ON spent TO PUBLIC;

INSERT INTO "Customer" (email, tags, photo, closed_at) VALUES
  ('Ada@x.org', '{vip,"a, \"b\"",NULL}', '\x005c0a', NULL), ('ada@x.org', '{}', '', '2024-01-01 10:00:00.1239'), ('까치@y', '{""}', NULL, NULL);
INSERT INTO orders (customer, state, total, items, weight, term, note) VALUES
  (1, 'sent', 12.5, 2, 'NaN', '1 year -2 days 03:00', E'tab\there\nline \\. \\N'), (1, 'new', 0, 1, 1e-7, DEFAULT, NULL), (3, 'paid', 3, 99, NULL, NULL, '');
INSERT INTO audit.event VALUES ('2024-05-05', 1), ('2030-01-01', 2);
REFRESH MATERIALIZED VIEW states;
