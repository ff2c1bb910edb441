package dev.anabranch.sqllogic.interop;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;

/** The driver's side of a warehouse that it shares with another engine. */
final class Lake implements AutoCloseable {
  final Connection connection;
  private final String location;
  private final Map<String, String> properties;

  Lake(Object location, Map<String, String> properties) throws SQLException {
    this.location = location.toString();
    this.properties = properties;
    Properties all = new Properties();
    all.putAll(properties);
    all.put("time_zone", "UTC");
    this.connection = DriverManager.getConnection("jdbc:anabranch:" + location, all);
  }

  /** What Iceberg needs to open the ref as a catalog. */
  Map<String, String> catalogOptions(String ref) {
    Map<String, String> options = new HashMap<>(properties);
    options.put("catalog-impl", "dev.anabranch.storage.catalog.AnabranchCatalog");
    options.put("warehouse", location);
    options.put("ref", ref);
    return options;
  }

  void run(String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  /** As {@link Spark#lines}. */
  List<String> lines(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(Objects.toString(rows.getString(i), "NULL"));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
