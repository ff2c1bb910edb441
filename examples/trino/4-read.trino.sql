-- Meter 2 has its owner from main and its reading from the branch.
SELECT id, owner, reading, used FROM main.public.meters JOIN main.public.usage USING (id) ORDER BY id;
