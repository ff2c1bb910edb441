package dev.anabranch.sqllogic.loading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An empty warehouse, and a folder for the files that a test spells out. */
abstract class FilesFixture {
  @TempDir Path folder;
  Database lake;

  @BeforeEach
  void connect() throws SQLException {
    lake = Database.open(Database.newWarehouse() + "&threads=3", Map.of());
  }

  @AfterEach
  void disconnect() throws SQLException {
    lake.close();
  }

  /** Writes a file, and returns its path as SQL. */
  String file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return "'" + Files.writeString(folder.resolve(name), text) + "'";
  }

  /** The rows that a load into a new table gives. */
  List<String> loaded(String columns, String from) throws SQLException {
    lake.run("CREATE OR REPLACE TABLE t (" + columns + ")", "COPY INTO t FROM " + from);
    return lake.rows("SELECT * FROM t");
  }
}
