package dev.anabranch.sqllogic.latency;

import dev.anabranch.sqllogic.latency.Traffic.Request;
import dev.anabranch.storage.s3.S3Server;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Properties;

/** TPC-H's {@code lineitem} on an S3 server in this JVM, with a delay added to each request. */
final class DistantS3 {
  private static final int DELAY_MILLIS = 20;
  private static final String SELECTIVE =
      "SELECT count(*), sum(l_extendedprice) FROM %s WHERE l_orderkey = 3000001";
  private static final String Q6 =
      """
      SELECT sum(l_extendedprice * l_discount) FROM %s
      WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
        AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""";

  private DistantS3() {}

  static void report(Arena arena, Path tpch) throws Exception {
    BulkWork.requireTpch(tpch);
    String source = Sql.readParquet(tpch, "lineitem");
    try (S3Server server = new S3Server();
        SlowRelay relay =
            new SlowRelay(URI.create(server.properties().get("s3.endpoint")).getPort());
        Connection duckdb = arena.duckdb()) {
      String url = "jdbc:anabranch:" + server.newLocation();
      Properties properties = new Properties();
      properties.putAll(server.properties());
      try (Connection near = DriverManager.getConnection(url, properties)) {
        Sql.run(near, "CREATE TABLE lineitem AS SELECT * FROM " + source);
        Sql.cells(near, Q6.formatted("lineitem"));
      }
      properties.setProperty("s3.endpoint", relay.start());
      relay.traffic.delayEach(DELAY_MILLIS);
      for (String query : List.of(SELECTIVE, Q6)) {
        String title = query.equals(Q6) ? "Q6" : "a selective query";
        List<String> expected = Sql.cells(duckdb, query.formatted(source));
        Arena.Stopwatch watch = new Arena.Stopwatch();
        try (Connection far = DriverManager.getConnection(url, properties)) {
          print("connecting", watch, relay.traffic);
          for (String run : List.of(title, title + " again", title + " a third time")) {
            watch.restart();
            Arena.check(run, Sql.cells(far, query.formatted("lineitem")), expected);
            print(run, watch, relay.traffic);
          }
        }
      }
    }
  }

  private static void print(String title, Arena.Stopwatch watch, Traffic traffic) {
    double millis = watch.millis();
    List<Request> requests = traffic.take();
    Arena.print(
        "S3 with %d ms added, %s: %.0f ms, %d requests (%d for data) in %d rounds, up to %d at once",
        DELAY_MILLIS,
        title,
        millis,
        requests.size(),
        Traffic.endingIn(".parquet", requests).size(),
        Traffic.rounds(requests),
        requests.stream().mapToInt(Request::inFlight).max().orElse(0));
  }
}
