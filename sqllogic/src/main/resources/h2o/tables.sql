-- Tables in the shapes of h2oai's db-benchmark, from DuckDB's hash of the row number.

-- name: groups
SELECT printf('id%03d', 1 + pick(i, 1, 100)) AS id1, printf('id%03d', 1 + pick(i, 2, 100)) AS id2,
  printf('id%010d', 1 + pick(i, 3, $rows // 100)) AS id3,
  1 + pick(i, 4, 100) AS id4, 1 + pick(i, 5, 100) AS id5, 1 + pick(i, 6, $rows // 100) AS id6,
  1 + pick(i, 7, 5) AS v1, 1 + pick(i, 8, 15) AS v2, round(100 * fraction(i, 9), 6) AS v3
FROM range($rows) AS rows (i)

-- name: facts
-- A tenth of each key's values have no partner.
SELECT id1, id2, id3, 'id' || id1 AS id4, 'id' || id2 AS id5, 'id' || id3 AS id6, round(100 * fraction(i, 3), 6) AS v1
FROM (SELECT i, 1 + pick(i, 1, 10) AS id1, 1 + pick(i, 2, $rows // 1000) AS id2, (1 + i)::INT AS id3 FROM range($rows) AS rows (i))
ORDER BY mixed(i, 4)

-- name: few
SELECT (2 + i)::INT AS id1, 'id' || (2 + i) AS id4, round(100 * fraction(i, 5), 6) AS v2 FROM range(10) AS rows (i)

-- name: thousands
SELECT id1, id2, 'id' || id1 AS id4, 'id' || id2 AS id5, round(100 * fraction(i, 7), 6) AS v2
FROM (SELECT i, 1 + pick(i, 6, 10) AS id1, (1 + $rows // 10000 + i)::INT AS id2 FROM range($rows // 1000) AS rows (i))
ORDER BY mixed(i, 8)

-- name: millions
SELECT id1, id2, id3, 'id' || id1 AS id4, 'id' || id2 AS id5, 'id' || id3 AS id6, round(100 * fraction(i, 11), 6) AS v2
FROM (SELECT i, 1 + pick(i, 9, 10) AS id1, 1 + pick(i, 10, $rows // 1000) AS id2, (1 + $rows // 10 + i)::INT AS id3 FROM range($rows) AS rows (i))
ORDER BY mixed(i, 12)
