-- The driver makes a table, a check that guards it, and a branch for Trino.
CREATE TABLE meters (id BIGINT PRIMARY KEY, owner VARCHAR, reading BIGINT);
INSERT INTO meters VALUES (1, 'Ada', 100), (2, 'Grace', 200), (3, 'Edsger', 300);
CREATE CHECK no_negative_readings AS SELECT * FROM meters WHERE reading < 0;
CREATE BRANCH nightly;

-- Life on main goes on.
UPDATE meters SET owner = 'Barbara' WHERE id = 2;
