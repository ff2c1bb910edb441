SELECT id, token, email, country, kind, array_to_string(tags, '|', '-'), settings, encode(photo, 'hex'), closed_at, extract(epoch FROM created_at)::numeric(20,6), host FROM "Customer"
SELECT id, customer, invoice, state, total, items, round((nullif(weight, 'NaN') * 1e7)::numeric), term, valid_to::text, note FROM orders
SELECT email, paid, total::numeric(9,2), label FROM spent
SELECT * FROM states
SELECT * FROM audit.event
SELECT * FROM audit.event_24
INSERT INTO "Customer" (email) VALUES ('b@z') RETURNING id, country, settings, host
INSERT INTO orders (customer) VALUES (4) RETURNING id, invoice, state, term
INSERT INTO orders (customer) VALUES (4)
INSERT INTO orders (customer) VALUES (99)
INSERT INTO "Customer" (email) VALUES ('ADA@x.org')
INSERT INTO "Customer" (email) VALUES ('nobody')
INSERT INTO audit.event VALUES ('2024-05-05', 1)
UPDATE "Customer" SET kind = 'cat'
UPDATE "Customer" SET country = 'FR'
UPDATE orders SET total = -1
UPDATE orders SET items = 100
UPDATE orders SET state = 'lost'
UPDATE orders SET replaces = 77
DELETE FROM "Customer" WHERE id = 1
SELECT id FROM orders
INSERT INTO audit.login (ip) VALUES ('2001:DB8::0:1')
INSERT INTO audit.login (ip) VALUES ('127.0.0.1')
INSERT INTO audit.login (ip, rights) VALUES ('1.1.1.1', B'110')
SELECT ip, net, rights, extra, opens::text, interval::text FROM audit.login ORDER BY ip
INSERT INTO audit.event_24 VALUES ('2025-01-01', 3)
INSERT INTO audit.event_rest VALUES ('2024-01-01', 3)
