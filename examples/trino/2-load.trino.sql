-- Trino loads 10,000 new meters on the branch, updates the old ones, and stores a summary.
USE nightly.public;

INSERT INTO meters SELECT id, 'owner ' || CAST(id AS VARCHAR), 0 FROM UNNEST(sequence(1000, 10999)) AS s (id);

MERGE INTO meters m
USING (VALUES (1, 150), (2, 250), (3, NULL)) AS news (id, reading) ON m.id = news.id
WHEN MATCHED AND news.reading IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET reading = news.reading;

CREATE TABLE usage AS
SELECT id, now.reading - old.reading AS used FROM meters now JOIN main.public.meters old USING (id);
