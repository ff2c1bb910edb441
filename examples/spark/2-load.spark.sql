-- Spark loads 100,000 new meters on the branch, and updates the old ones.
INSERT INTO nightly.public.meters SELECT id, concat('owner ', id), 0 FROM range(1000, 101000);

MERGE INTO nightly.public.meters m
USING (SELECT * FROM VALUES (1, 150), (2, 250), (3, NULL) AS v (id, reading)) news ON m.id = news.id
WHEN MATCHED AND news.reading IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET reading = news.reading;
