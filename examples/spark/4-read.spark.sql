-- Meter 2 has its owner from main and its reading from the branch.
SELECT * FROM lake.public.meters WHERE id <= 1000 ORDER BY id;
