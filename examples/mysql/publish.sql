-- Takes MySQL's changes to a branch, and from there to main if the checks pass. Run it as often
-- as you like, with MySQL's driver beside the jar and shop.sql in the database:
--
--   java -cp anabranch-all.jar:mysql-connector-j.jar dev.anabranch.jdbc.shell.Main \
--     'jdbc:anabranch:./lake?source.shop.url=jdbc:mysql://localhost/shop&source.shop.user=loader&source.shop.password=...' \
--     -f examples/mysql/publish.sql

-- The first run takes a snapshot of every table. Later ones read the binary log.
CREATE BRANCH IF NOT EXISTS incoming FROM main;
SYNC SCHEMA shop AT BRANCH incoming FROM shop MODE INCREMENTAL DEDUPED CDC;

-- A check is a query that must find nothing.
CREATE OR REPLACE CHECK orders_have_customers AT BRANCH incoming AS
  SELECT id FROM shop.orders WHERE customer_id NOT IN (SELECT id FROM shop.customers);
CREATE OR REPLACE CHECK no_negative_totals AT BRANCH incoming AS
  SELECT id, total FROM shop.orders WHERE total < 0;

-- If one fails, main stays as it was. Mend the rows in MySQL, and run this again.
MERGE BRANCH incoming INTO main;

SELECT c.name, sum(o.total) AS spent
FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id
GROUP BY c.name ORDER BY c.name;
