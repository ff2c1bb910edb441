-- Each query's result is summed up, so that every value is computed and none is fetched.

-- name: g1
SELECT count(*), max(id1), sum(v1) FROM (SELECT id1, sum(v1) AS v1 FROM groups GROUP BY id1) AS answer

-- name: g2
SELECT count(*), max(id1), max(id2), sum(v1) FROM (SELECT id1, id2, sum(v1) AS v1 FROM groups GROUP BY id1, id2) AS answer

-- name: g3
SELECT count(*), max(id3), sum(v1), sum(v3) FROM (SELECT id3, sum(v1) AS v1, avg(v3) AS v3 FROM groups GROUP BY id3) AS answer

-- name: g4
SELECT count(*), max(id4), sum(v1), sum(v2), sum(v3)
FROM (SELECT id4, avg(v1) AS v1, avg(v2) AS v2, avg(v3) AS v3 FROM groups GROUP BY id4) AS answer

-- name: g5
SELECT count(*), max(id6), sum(v1), sum(v2), sum(v3)
FROM (SELECT id6, sum(v1) AS v1, sum(v2) AS v2, sum(v3) AS v3 FROM groups GROUP BY id6) AS answer

-- name: g6
SELECT count(*), max(id4), max(id5), sum(middle), sum(spread)
FROM (SELECT id4, id5, median(v3) AS middle, stddev(v3) AS spread FROM groups GROUP BY id4, id5) AS answer

-- name: g7
SELECT count(*), max(id3), sum(span) FROM (SELECT id3, max(v1) - min(v2) AS span FROM groups GROUP BY id3) AS answer

-- name: g8
SELECT count(*), max(id6), sum(v3)
FROM (SELECT id6, v3, row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place FROM groups WHERE v3 IS NOT NULL) AS ranked
WHERE place <= 2

-- name: g9
SELECT count(*), max(id2), max(id4), sum(r2) FROM (SELECT id2, id4, power(corr(v1, v2), 2) AS r2 FROM groups GROUP BY id2, id4) AS answer

-- name: g10
SELECT count(*), max(id1), max(id2), max(id3), max(id4), max(id5), max(id6), sum(v3), sum(n)
FROM (SELECT id1, id2, id3, id4, id5, id6, sum(v3) AS v3, count(*) AS n FROM groups GROUP BY id1, id2, id3, id4, id5, id6) AS answer

-- name: j1
SELECT count(*), max(x.id1), max(x.id2), max(x.id3), max(x.id4), max(x.id5), max(x.id6), sum(v1), max(y.id4), sum(v2)
FROM facts AS x JOIN few AS y ON x.id1 = y.id1

-- name: j2
SELECT count(*), max(x.id1), max(x.id2), max(x.id3), max(x.id4), max(x.id5), max(x.id6), sum(v1), max(y.id1), max(y.id4), max(y.id5), sum(v2)
FROM facts AS x JOIN thousands AS y ON x.id2 = y.id2

-- name: j3
SELECT count(*), max(x.id1), max(x.id2), max(x.id3), max(x.id4), max(x.id5), max(x.id6), sum(v1), max(y.id1), max(y.id4), max(y.id5), sum(v2)
FROM facts AS x LEFT JOIN thousands AS y ON x.id2 = y.id2

-- name: j4
SELECT count(*), max(x.id1), max(x.id2), max(x.id3), max(x.id4), max(x.id5), max(x.id6), sum(v1), max(y.id1), max(y.id2), max(y.id4), sum(v2)
FROM facts AS x JOIN thousands AS y ON x.id5 = y.id5

-- name: j5
SELECT count(*), max(x.id1), max(x.id2), max(x.id3), max(x.id4), max(x.id5), max(x.id6), sum(v1),
  max(y.id1), max(y.id2), max(y.id4), max(y.id5), max(y.id6), sum(v2)
FROM facts AS x JOIN millions AS y ON x.id3 = y.id3
