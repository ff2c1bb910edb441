-- Reductions
SELECT count(*), count(l), sum(i), min(i), max(i), sum(CAST(l AS DECIMAL(38, 0))), min(l), max(l) FROM extremes;
SELECT sum(money), min(money), max(money), sum(wide), min(wide), max(wide) FROM extremes;
SELECT sum(d), min(d), max(d), count(d), min(r), max(r), min(dt), max(dt), min(code), max(code) FROM extremes;

-- Arithmetic and casts
SELECT sum(CAST(i AS BIGINT) + dense), sum(CAST(i AS BIGINT) * dense), sum(id - i), sum(i / 7), sum(l % 1000), sum(abs(dense))
FROM extremes;
SELECT sum(money * dense), sum(money - few), sum(CAST(money AS DECIMAL(20, 2)) * money), sum(wide + money), sum(-wide) FROM extremes;
SELECT sum(d * 2 + r), sum(d - dense), sum(d / 4), sum(floor(d)), sum(CAST(i AS DOUBLE)) FROM extremes;
SELECT sum(year(dt)), sum(month(dt)), sum(day(dt)), max(dt + dense) FROM extremes;

-- Comparisons, logic and nulls
SELECT count(*) FILTER (WHERE i < l), count(*) FILTER (WHERE l >= 0), count(*) FILTER (WHERE d <= r),
  count(*) FILTER (WHERE money > wide), count(*) FILTER (WHERE flag OR d > 0), count(*) FILTER (WHERE NOT (flag AND l < 0))
FROM extremes;
SELECT sum(CASE WHEN flag THEN i WHEN d > 0 THEN dense END), sum(coalesce(money, few)), sum(greatest(i, dense)) FROM extremes;

-- Scans that decode only the rows that pass
SELECT count(*), sum(i), min(l), sum(wide), sum(d), max(code) FROM extremes WHERE dense BETWEEN -10 AND 10;
SELECT count(*), sum(i), min(l), sum(wide), sum(d), max(code) FROM extremes WHERE few IN (1, 2, 5) AND money < 9000000 AND word <> 'a';

-- Text
SELECT sum(length(code)), count(*) FILTER (WHERE code LIKE '%12%3'), count(*) FILTER (WHERE code < word),
  max(substring(code, 2, 5) || word), min(upper(code))
FROM extremes;

-- Hash tables
SELECT few, flag, word, count(*), sum(i), max(l), sum(money), sum(d) FROM extremes GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
SELECT dense, count(*), min(i), sum(wide), count(DISTINCT few) FROM extremes GROUP BY 1 ORDER BY 1;
SELECT n, count(*), sum(s) FROM (SELECT count(*) AS n, sum(i) AS s FROM extremes GROUP BY sparse) AS g GROUP BY 1 ORDER BY 1;
SELECT count(DISTINCT code), count(DISTINCT d), count(DISTINCT wide) FROM extremes;
SELECT count(*), sum(a.id - b.dense), sum(b.money) FROM extremes AS a JOIN extremes AS b ON a.sparse = b.sparse;
SELECT count(*), count(b.id), sum(b.i) FROM extremes AS a LEFT JOIN extremes AS b ON a.dense * 97 = b.id AND a.few = b.few;
SELECT count(*), sum(a.i) FROM extremes AS a WHERE NOT EXISTS (SELECT 1 FROM extremes AS b WHERE b.code = a.code AND b.few = 0);

-- Sorts and windows
SELECT id, l FROM extremes ORDER BY l DESC NULLS LAST, id LIMIT 500;
SELECT sum(place * few), sum(running) FROM (
  SELECT few, rank() OVER (ORDER BY word, d DESC, l) AS place,
    max(i) OVER (PARTITION BY few ORDER BY code, id ROWS 9 PRECEDING) AS running
  FROM extremes) AS w;
