-- A month of page views in time order. Users, sites, pages and phrases are skewed: a few are very
-- common, and most are rare.

-- name: hits
WITH drawn AS (
  SELECT i, skewed(i, 1, $rows // 4, 2) AS visitor, skewed(i, 2, 5000, 6) AS site, skewed(i, 3, $rows * 2, 3) AS page,
    skewed(i, 4, $rows // 8, 4) AS phrase, skewed(i, 5, $rows // 2, 4) AS origin, pick(i, 6, 100) AS dice,
    TIMESTAMP '2025-07-01' + to_seconds(i * 2678400 // $rows + pick(i, 7, 600)) AS at_time
  FROM range($rows) AS rows (i))
SELECT (mixed(i, 8) >> 1)::BIGINT AS hit_id, (mixed(visitor, 9) >> 1)::BIGINT AS user_id,
  (mixed(visitor, i // 20000) >> 1)::BIGINT AS session_id, at_time AS event_time, at_time::DATE AS event_date, site AS site_id,
  pick(visitor, 10 + dice // 90, 2000000000) AS client_ip, skewed(visitor, 11, 3000, 5) AS region_id,
  'https://' || word(site, 1) || '.example.' || ['com', 'org', 'net'][1 + site % 3] || '/' || word(page % 300, 2) || '/' || word(page, 3)
    || '-' || word(page, 4) || '/' || page || CASE WHEN dice % 3 = 0 THEN '?utm_source=' || word(dice, 5) || '&ref=' || md5(page::VARCHAR) ELSE '' END AS url,
  CASE WHEN dice < 20 THEN '' ELSE 'https://' || CASE WHEN origin % 2 = 0 THEN 'www.' ELSE '' END || word(origin % 2000, 6) || '.example.com/'
    || word(origin, 7) || '/' || origin END AS referrer,
  word(page % 200000, 8) || ' ' || word(page % 200000, 9) || ' – ' || word(page % 200000, 10) || ' 상점 ' || word(site, 1) AS title,
  CASE WHEN dice % 8 = 0 THEN word(phrase, 11) || ' ' || word(phrase, 12) || ' ' || word(phrase % 50, 13) ELSE '' END AS search_phrase,
  CASE WHEN dice % 8 = 0 THEN 1 + skewed(i, 12, 60, 5) ELSE 0 END AS search_engine,
  CASE WHEN pick(i, 13, 100) = 0 THEN 1 + skewed(i, 14, 20, 3) ELSE 0 END AS ad_network,
  CASE WHEN visitor % 12 = 0 THEN 'Model ' || word(skewed(visitor, 15, 150, 4), 14) ELSE '' END AS phone_model,
  'Mozilla/5.0 (' || word(skewed(visitor, 16, 400, 5), 15) || ') Engine/' || skewed(visitor, 17, 130, 3) || '.0 (like Gecko)' AS user_agent,
  ['en', 'de', 'ko', 'es', 'fr', 'ja', 'pt', 'pl'][1 + skewed(visitor, 18, 8, 3)] AS language,
  [1920, 1366, 1280, 1536, 390, 412, 2560, 1440][1 + skewed(visitor, 19, 8, 2)] AS screen_width,
  [1080, 768, 720, 864, 844, 915, 1440, 900][1 + skewed(visitor, 19, 8, 2)] AS screen_height,
  [200, 304, 302, 404, 500][1 + skewed(i, 20, 5, 9)] AS status, skewed(i, 21, 20000, 6) AS load_ms, skewed(i, 22, 4000000, 4)::BIGINT AS bytes_sent,
  (dice % 10 = 1)::INT AS is_refresh, (dice % 14 = 2)::INT AS is_link, pick(i, 23, 11) - 1 AS traffic_source,
  CASE WHEN dice = 7 THEN round(500 * fraction(i, 24), 2) END AS revenue
FROM drawn
