package dev.anabranch.sqllogic.faults;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * A process that writes numbered entries to two tables until it is killed, and prints the number of
 * each entry once that is acknowledged. Its arguments are a location and a name.
 */
final class Writer {
  /** After one entry of each kind, it waits for a byte on its input. */
  static final int WARM_UP_ENTRIES = 3;

  static final List<String> TABLES =
      List.of(
          "CREATE TABLE debits (writer VARCHAR, entry INT)",
          "CREATE TABLE credits (writer VARCHAR, entry INT, PRIMARY KEY (writer, entry))");

  private Writer() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    try (Client client = new Client(arguments[0], Map.of())) {
      // Printing fails once the test is gone.
      for (int entry = 0; !System.out.checkError(); entry++) {
        if (entry == WARM_UP_ENTRIES && System.in.read() < 0) {
          return;
        }
        write(client, arguments[1], entry);
        System.out.println(entry);
      }
    }
  }

  private static void write(Client client, String name, int entry) throws SQLException {
    String values = " VALUES ('%s', %d)".formatted(name, entry);
    if (entry % WARM_UP_ENTRIES == 1) {
      String branch = name + "-" + entry;
      client.run("CREATE BRANCH " + branch);
      client.run("INSERT INTO debits AT BRANCH " + branch + values);
      client.run("INSERT INTO credits AT BRANCH " + branch + values);
      client.run("MERGE BRANCH " + branch);
    } else {
      client.runAll(
          List.of(
              "BEGIN", "INSERT INTO debits" + values, "INSERT INTO credits" + values, "COMMIT"));
    }
  }
}
