package dev.anabranch.sqllogic.application;

import dev.anabranch.sqllogic.latency.SlowRelay;
import dev.anabranch.sqllogic.latency.Traffic.Request;
import dev.anabranch.storage.s3.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Properties;
import java.util.stream.Stream;

/** What small commits cost in files, bytes and requests. */
final class Footprint {
  private static final String CREATE = "CREATE TABLE notes (id BIGINT PRIMARY KEY, note VARCHAR)";
  private static final int S3_COMMITS = 250;

  private Footprint() {}

  static void commits(Setup setup, int commits) throws IOException, SQLException {
    Markdown.heading(
        Markdown.figure(commits) + " one-row commits, once the database is closed.",
        "Engine",
        "MB",
        "Files",
        "Files for each commit");
    for (Engine engine : setup.engines()) {
      Path folder = Files.createTempDirectory(setup.folder(), "commits");
      try (Connection connection = engine.connect(engine.onDisk(folder))) {
        Sql.run(connection, CREATE);
        for (long id = 0; id < commits; id++) {
          insert(connection, id);
        }
        checkNotes(connection, commits);
      }
      LongSummaryStatistics files = sizes(folder);
      Markdown.row(
          engine.title,
          files.getSum() / 1e6,
          files.getCount(),
          (double) files.getCount() / commits);
    }
  }

  static void rollback(Setup setup, int size) throws IOException, SQLException {
    Path folder = Files.createTempDirectory(setup.folder(), "rollback");
    String url =
        Accounts.load(
            Engine.ANABRANCH,
            Engine.ANABRANCH.onDisk(folder),
            Keys.RISING,
            Accounts.csv(setup, Keys.RISING, size));
    long before = sizes(folder).getCount();
    try (Connection connection = Engine.ANABRANCH.connect(url);
        PreparedStatement update = connection.prepareStatement(Accounts.UPDATE)) {
      connection.setAutoCommit(false);
      for (long row = 0; row < size; row++) {
        Sql.bind(update, row).addBatch();
      }
      update.executeBatch();
      connection.rollback();
      RowWriter.checkTotal(connection, size, 0);
    }
    Markdown.heading("A batch that is rolled back.", "Updates", "Files left");
    Markdown.row(size, sizes(folder).getCount() - before);
  }

  /** The mean includes the requests of work in the background, and of closing. */
  static void requests() throws Exception {
    try (S3Server server = new S3Server();
        SlowRelay relay =
            new SlowRelay(URI.create(server.properties().get("s3.endpoint")).getPort())) {
      Properties properties = new Properties();
      properties.putAll(server.properties());
      properties.setProperty("s3.endpoint", relay.start());
      List<Double> counts = new ArrayList<>();
      List<Request> all = new ArrayList<>();
      String url = "jdbc:anabranch:" + server.newLocation();
      try (Connection connection = DriverManager.getConnection(url, properties)) {
        Sql.run(connection, CREATE);
        relay.traffic.take();
        for (long id = 0; id < S3_COMMITS; id++) {
          insert(connection, id);
          List<Request> requests = relay.traffic.take();
          counts.add((double) requests.size());
          all.addAll(requests);
        }
      }
      all.addAll(relay.traffic.take());
      try (Connection connection = DriverManager.getConnection(url, properties)) {
        checkNotes(connection, S3_COMMITS);
      }
      long puts = all.stream().filter(request -> request.verb().equals("PUT")).count();
      Markdown.heading(
          "Requests for each one-row commit on S3.", "Commits", "Median", "Mean", "Of which `PUT`");
      Markdown.row(
          S3_COMMITS,
          (long) Race.median(counts),
          (double) all.size() / S3_COMMITS,
          (double) puts / S3_COMMITS);
    }
  }

  private static void insert(Connection connection, long id) throws SQLException {
    Sql.changeOneRow(connection, "INSERT INTO notes VALUES (?, ?)", id, "note " + id);
  }

  private static void checkNotes(Connection connection, long count) throws SQLException {
    Sql.check(
        "The notes",
        Sql.numbers(connection, "SELECT count(*), sum(id) FROM notes"),
        List.of(count, count * (count - 1) / 2));
  }

  private static LongSummaryStatistics sizes(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .mapToLong(file -> file.toFile().length())
          .summaryStatistics();
    }
  }
}
