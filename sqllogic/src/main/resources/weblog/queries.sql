-- What an analyst asks of a web log.

-- name: 1
SELECT count(*) FROM hits WHERE ad_network <> 0

-- name: 2
SELECT sum(ad_network), count(*), avg(screen_width), avg(user_id), min(event_date), max(event_date) FROM hits

-- name: 3
SELECT count(DISTINCT user_id) FROM hits

-- name: 4
SELECT count(DISTINCT search_phrase) FROM hits

-- name: 5
SELECT count(DISTINCT user_id), count(DISTINCT session_id), count(DISTINCT url), count(DISTINCT region_id) FROM hits

-- name: 6
SELECT region_id, count(DISTINCT user_id) AS users FROM hits GROUP BY region_id ORDER BY users DESC LIMIT 10

-- name: 7
SELECT region_id, sum(ad_network), count(*) AS views, avg(screen_width), count(DISTINCT user_id), count(DISTINCT session_id)
FROM hits GROUP BY region_id ORDER BY views DESC LIMIT 10

-- name: 8
SELECT phone_model, count(DISTINCT user_id) AS users FROM hits WHERE phone_model <> '' GROUP BY phone_model ORDER BY users DESC LIMIT 10

-- name: 9
SELECT search_engine, search_phrase, count(*) AS views FROM hits WHERE search_phrase <> '' GROUP BY search_engine, search_phrase ORDER BY views DESC LIMIT 10

-- name: 10
SELECT search_phrase, count(DISTINCT user_id) AS users FROM hits WHERE search_phrase <> '' GROUP BY search_phrase ORDER BY users DESC LIMIT 10

-- name: 11
SELECT user_id, count(*) AS views FROM hits GROUP BY user_id ORDER BY views DESC LIMIT 10

-- name: 12
SELECT user_id, extract(MINUTE FROM event_time) AS m, search_phrase, count(*) AS views FROM hits GROUP BY user_id, m, search_phrase ORDER BY views DESC LIMIT 10

-- name: 13
SELECT count(*) FROM hits WHERE url LIKE '%ref=ab%'

-- name: 14
SELECT search_phrase, min(url), min(title), count(*) AS views FROM hits
WHERE title LIKE '%ka%' AND url NOT LIKE '%.org/%' AND search_phrase <> '' GROUP BY search_phrase ORDER BY views DESC LIMIT 10

-- name: 15
SELECT * FROM hits WHERE url LIKE '%ref=ab%' ORDER BY event_time, hit_id LIMIT 10

-- name: 16
SELECT * FROM hits WHERE status = 500 ORDER BY load_ms DESC, hit_id LIMIT 10

-- name: 17
SELECT search_phrase FROM hits WHERE search_phrase <> '' ORDER BY event_time DESC, search_phrase LIMIT 10

-- name: 18
SELECT search_phrase FROM hits WHERE search_phrase <> '' ORDER BY search_phrase LIMIT 10

-- name: 19
SELECT site_id, avg(length(url)) AS size, count(*) FROM hits WHERE url <> '' GROUP BY site_id HAVING count(*) > 5000 ORDER BY size DESC LIMIT 25

-- name: 20
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS host, avg(length(referrer)) AS size, count(*) AS views, min(referrer)
FROM hits WHERE referrer <> '' GROUP BY host ORDER BY views DESC LIMIT 25

-- name: 21
SELECT sum(screen_width + 0), sum(screen_width + 1), sum(screen_width + 2), sum(screen_width + 3), sum(screen_width + 4), sum(screen_width + 5),
  sum(screen_width + 6), sum(screen_width + 7), sum(screen_width + 8), sum(screen_width + 9), sum(screen_width + 10), sum(screen_width + 11),
  sum(screen_width + 12), sum(screen_width + 13), sum(screen_width + 14), sum(screen_width + 15), sum(screen_width + 16), sum(screen_width + 17),
  sum(screen_width + 18), sum(screen_width + 19), sum(screen_width + 20), sum(screen_width + 21), sum(screen_width + 22), sum(screen_width + 23),
  sum(screen_width + 24), sum(screen_width + 25), sum(screen_width + 26), sum(screen_width + 27), sum(screen_width + 28), sum(screen_width + 29),
  sum(screen_width + 30), sum(screen_width + 31), sum(screen_width + 32), sum(screen_width + 33), sum(screen_width + 34), sum(screen_width + 35),
  sum(screen_width + 36), sum(screen_width + 37), sum(screen_width + 38), sum(screen_width + 39), sum(screen_width + 40), sum(screen_width + 41),
  sum(screen_width + 42), sum(screen_width + 43), sum(screen_width + 44), sum(screen_width + 45), sum(screen_width + 46), sum(screen_width + 47),
  sum(screen_width + 48), sum(screen_width + 49), sum(screen_width + 50), sum(screen_width + 51), sum(screen_width + 52), sum(screen_width + 53),
  sum(screen_width + 54), sum(screen_width + 55), sum(screen_width + 56), sum(screen_width + 57), sum(screen_width + 58), sum(screen_width + 59)
FROM hits

-- name: 22
SELECT search_engine, client_ip, count(*) AS views, sum(is_refresh), avg(screen_width) FROM hits WHERE search_phrase <> '' GROUP BY search_engine, client_ip ORDER BY views DESC LIMIT 10

-- name: 23
SELECT hit_id, client_ip, count(*) AS views, sum(is_refresh), avg(screen_width) FROM hits GROUP BY hit_id, client_ip ORDER BY views DESC LIMIT 10

-- name: 24
SELECT url, count(*) AS views FROM hits GROUP BY url ORDER BY views DESC LIMIT 10

-- name: 25
SELECT client_ip, client_ip - 1, client_ip - 2, client_ip / 256, count(*) AS views FROM hits GROUP BY 1, 2, 3, 4 ORDER BY views DESC LIMIT 10

-- name: 26
SELECT title, count(*) AS views FROM hits
WHERE site_id = 0 AND event_date BETWEEN DATE '2025-07-08' AND DATE '2025-07-21' AND is_refresh = 0 GROUP BY title ORDER BY views DESC LIMIT 10

-- name: 27
SELECT traffic_source, CASE WHEN search_engine = 0 AND ad_network = 0 THEN referrer ELSE '' END AS came_from, url, count(*) AS views
FROM hits WHERE site_id < 10 AND is_refresh = 0 GROUP BY traffic_source, came_from, url ORDER BY views DESC LIMIT 10

-- name: 28
SELECT date_trunc('hour', event_time) AS h, count(*), count(*) FILTER (WHERE status >= 400), sum(revenue) FROM hits GROUP BY h ORDER BY h

-- name: 29
SELECT language, percentile_cont(0.95) WITHIN GROUP (ORDER BY load_ms), median(bytes_sent) FROM hits GROUP BY language ORDER BY language

-- name: 30
SELECT count(*), avg(views), max(seconds)
FROM (SELECT session_id, count(*) AS views, extract(EPOCH FROM max(event_time) - min(event_time)) AS seconds FROM hits GROUP BY session_id) AS sessions

-- name: 31
SELECT count(*) FILTER (WHERE event_time > earlier + INTERVAL '30' MINUTE), count(earlier)
FROM (SELECT event_time, lag(event_time) OVER (PARTITION BY user_id ORDER BY event_time) AS earlier FROM hits) AS steps

-- name: 32
SELECT count(*), max(url) FROM (SELECT url, row_number() OVER (PARTITION BY user_id ORDER BY event_time DESC, hit_id) AS place FROM hits) AS ranked WHERE place = 1

-- name: 33
SELECT split_part(url, '/', 4) AS section, lower(substring(user_agent, 14, 3)) AS device, count(*) AS views FROM hits GROUP BY 1, 2 ORDER BY views DESC LIMIT 10
