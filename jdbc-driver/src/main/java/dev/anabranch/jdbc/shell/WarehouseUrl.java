package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.connection.AnabranchConnection;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine.Parameters;

/** The first parameter of every subcommand. */
final class WarehouseUrl {
  static final String DESCRIPTION =
      "The warehouse: jdbc:anabranch:./lake, jdbc:anabranch:s3://bucket/prefix, jdbc:anabranch:mem: ...";

  @Parameters(index = "0", paramLabel = "URL", description = DESCRIPTION)
  String text = "";

  /** Connects, and prints what is odd about the URL. */
  Connection connect(PrintWriter err) throws SQLException {
    Connection connection = AnabranchConnection.open(text, Map.of());
    Problems.print(connection.getWarnings(), err);
    return connection;
  }
}
