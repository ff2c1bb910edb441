package dev.anabranch.sqllogic.faults;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * A process that writes numbered entries to two tables until it is killed, and prints the number of
 * each entry once that is acknowledged. Its arguments are a location, a name, and the commits after
 * which a tail is flushed.
 */
final class Writer {
  /** After one entry of each kind, it waits for a byte on its input. */
  static final int WARM_UP_ENTRIES = 3;

  /** Each entry is written by this many connections at once, so that they share records. */
  static final int LANES = 3;

  static final List<String> TABLES =
      List.of(
          "CREATE TABLE debits (writer VARCHAR, entry INT)",
          "CREATE TABLE credits (writer VARCHAR, entry INT, PRIMARY KEY (writer, entry))");

  private Writer() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, String> properties = Map.of("debug.tail_commits", arguments[2]);
    List<Client> clients = new ArrayList<>();
    try {
      for (int lane = 0; lane < LANES; lane++) {
        clients.add(new Client(arguments[0], properties));
      }
      // Printing fails once the test is gone.
      for (int entry = 0; !System.out.checkError(); entry++) {
        if (entry == WARM_UP_ENTRIES && System.in.read() < 0) {
          return;
        }
        writeInAllLanes(clients, arguments[1], entry);
        System.out.println(entry);
      }
    } finally {
      for (Client client : clients) {
        client.close();
      }
    }
  }

  static String laneOf(String name, int lane) {
    return name + "-" + lane;
  }

  private static void writeInAllLanes(List<Client> clients, String name, int entry)
      throws ExecutionException, InterruptedException {
    List<FutureTask<Boolean>> writes = new ArrayList<>();
    for (int lane = 0; lane < LANES; lane++) {
      Client client = clients.get(lane);
      String writer = laneOf(name, lane);
      boolean merges = entry % WARM_UP_ENTRIES == 1 && lane == 0;
      writes.add(
          new FutureTask<>(
              () -> {
                write(client, writer, entry, merges);
                return true;
              }));
      new Thread(writes.get(lane)).start();
    }
    for (FutureTask<Boolean> write : writes) {
      write.get();
    }
  }

  private static void write(Client client, String name, int entry, boolean merges)
      throws SQLException {
    String values = " VALUES ('%s', %d)".formatted(name, entry);
    if (merges) {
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
