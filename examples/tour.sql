-- A tour of Anabranch. Paste it into a SQL client piece by piece, or run all of it:
--
--   java -jar jdbc-driver/target/anabranch.jar jdbc:anabranch:mem: -f examples/tour.sql

-- 1. Tables are Iceberg tables. Each statement is a commit on the branch main.
CREATE TABLE stations (code VARCHAR PRIMARY KEY, river VARCHAR, flood_level DECIMAL(4, 2));
CREATE TABLE readings (station VARCHAR, taken DATE, level DECIMAL(4, 2)) PARTITION BY (month(taken));

INSERT INTO stations VALUES ('A1', 'Murray', 6.00), ('B2', 'Darlng', 8.50);
INSERT INTO readings VALUES
  ('A1', DATE '2025-03-30', 2.10), ('A1', DATE '2025-03-31', 2.40), ('B2', DATE '2025-03-31', 3.00);

-- A tag names this state for good.
CREATE TAG march;

-- 2. A branch copies nothing. What is written there stays there.
CREATE BRANCH april;
USE BRANCH april;
INSERT INTO readings VALUES ('A1', DATE '2025-04-01', 6.30), ('B2', DATE '2025-04-01', -9.99);
UPDATE stations SET flood_level = 8.00 WHERE code = 'B2';
USE BRANCH main;

SELECT count(*) FROM readings; -- gives: 3
SELECT count(*) FROM readings AT BRANCH april; -- gives: 5

-- Meanwhile main mends another cell of the same row.
UPDATE stations SET river = 'Darling' WHERE code = 'B2';

-- 3. See what the branch did: by table, then by row.
SHOW DIFF march TO april;
SELECT diff_type, to_code, from_flood_level, to_flood_level
FROM TABLE(table_diff('stations', 'march', 'april')); -- gives: modified, B2, 8.50, 8.00

-- 4. A check is a query that must find nothing. It guards every merge into its branch.
CREATE CHECK levels_are_real AS SELECT * FROM readings WHERE level < 0;
MERGE BRANCH DRY RUN april;

-- So mend the branch, and merge: one commit for both tables, with both edits of B2.
DELETE FROM readings AT BRANCH april WHERE level < 0;
MERGE BRANCH april MESSAGE 'Publish April';
SELECT river, flood_level FROM stations WHERE code = 'B2'; -- gives: Darling, 8.00

-- 5. Two values for one cell are a conflict. Look at it, then say which side wins.
CREATE BRANCH survey;
UPDATE stations AT BRANCH survey SET flood_level = 6.20 WHERE code = 'A1';
UPDATE stations SET flood_level = 6.50 WHERE code = 'A1';
SELECT kind, base_flood_level, source_flood_level, target_flood_level
FROM TABLE(merge_conflicts('stations', 'survey', 'main')); -- gives: update/update, 6.00, 6.20, 6.50
MERGE BRANCH survey ON CONFLICT KEEP SOURCE;

-- 6. Queries have joins, windows and the rest, and each table may be read at its own version.
SELECT s.river, r.taken, r.rise
FROM (SELECT *, level - lag(level) OVER (PARTITION BY station ORDER BY taken) AS rise FROM readings) r
JOIN stations AT TAG march s ON s.code = r.station
WHERE r.level > s.flood_level; -- gives: Murray, 2025-04-01, 3.90

-- The filter names the column, and March's file is never opened.
EXPLAIN ANALYZE SELECT max(level) FROM readings WHERE taken >= DATE '2025-04-01';

-- 7. A transaction spans tables, and is one commit. A revert undoes all of it.
BEGIN;
DELETE FROM readings WHERE station = 'A1';
DELETE FROM stations WHERE code = 'A1';
COMMIT MESSAGE 'Close A1';
SELECT count(*) FROM readings; -- gives: 1

REVERT BRANCH main;
SELECT count(*) FROM readings; -- gives: 4

-- 8. All of this is in the history.
SHOW LOG;
