package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.memory.MemoryBudget;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Uses the driver carelessly, in a JVM of its own, and prints what is left. */
public final class Leaks {
  private static final String SORTED =
      "SELECT x FROM generate_series(1, 100000) AS g (x) ORDER BY x DESC";

  private final Vault vault = new Vault();

  private Leaks() {}

  public static void main(String[] arguments) throws Exception {
    Leaks leaks = new Leaks();
    leaks.manyConnections();
    leaks.droppedStatements();
    leaks.droppedConnections();
  }

  private static void print(String what, Object value) {
    System.out.println(what + ": " + value);
  }

  private static Map<String, Long> driverThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("anabranch"))
        .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
  }

  private static long statementBytes() {
    return MemoryBudget.usage().get(0).used();
  }

  /** Whether collecting garbage brings it about. */
  private static boolean eventually(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.getAsBoolean() && System.nanoTime() < deadline) {
      System.gc();
      Thread.sleep(10);
    }
    return condition.getAsBoolean();
  }

  private void manyConnections() throws Exception {
    List<Client> clients = new ArrayList<>();
    clients.add(vault.connect("threads", "4", "cache_size", "0"));
    Set<Thread> ofOne = Thread.getAllStackTraces().keySet();
    while (clients.size() < 20) {
      clients.add(vault.connect("threads", "4", "cache_size", "0"));
    }
    print("nineteen more start no thread", ofOne.containsAll(Thread.getAllStackTraces().keySet()));
    clients.get(0).run("CREATE TABLE t (x INT) PARTITION BY (x)");
    clients.get(0).run("INSERT INTO t SELECT x % 40 FROM generate_series(1, 4000) AS g (x)");
    ExecutorService callers = Executors.newCachedThreadPool();
    List<Callable<List<String>>> scans = new ArrayList<>();
    clients.forEach(client -> scans.add(() -> client.run("SELECT sum(x * x) FROM t")));
    List<String> answers = new ArrayList<>();
    for (Future<List<String>> answer : callers.invokeAll(scans)) {
      answers.addAll(answer.get());
    }
    callers.shutdown();
    print("answers", answers.stream().distinct().toList());
    Map<String, Long> limits =
        Map.of(
            "anabranch-cleaner",
            1L,
            "anabranch-flush",
            1L,
            "anabranch-io",
            32L,
            "anabranch-worker",
            3L);
    Map<String, Long> excess = driverThreads();
    excess.entrySet().removeIf(kind -> kind.getValue() <= limits.getOrDefault(kind.getKey(), 0L));
    print("twenty busy, beyond what one may use", excess);
    for (Client client : clients) {
      client.close();
    }
    print("closed, no thread", eventually(() -> driverThreads().isEmpty()));
  }

  private void droppedStatements() throws Exception {
    try (Client client = vault.connect()) {
      WeakReference<Statement> finished = leave(client.connection(), "SELECT 1");
      print("finished statement collected", eventually(() -> finished.refersTo(null)));

      ResultSet kept = client.connection().createStatement().executeQuery(SORTED);
      long ofOne = statementBytes();
      leave(client.connection(), SORTED);
      print(
          "unread result freed", ofOne > 0 && eventually(() -> statementBytes() <= ofOne * 3 / 2));
      int rows = 0;
      while (kept.next()) {
        rows++;
      }
      print("rows of a result that was kept", rows);
    }
  }

  private static WeakReference<Statement> leave(Connection connection, String query)
      throws SQLException {
    Statement statement = connection.createStatement();
    statement.executeQuery(query).next();
    return new WeakReference<>(statement);
  }

  private void droppedConnections() throws Exception {
    ResultSet kept = vault.connect().connection().createStatement().executeQuery(SORTED);
    for (int i = 0; i < 3; i++) {
      dropInTransaction();
    }
    print("only the kept one is open", eventually(() -> vault.openClients.get() == 1));
    int rows = 0;
    while (kept.next()) {
      rows++;
    }
    print("rows of a result whose connection was dropped", rows);
    kept = null;
    print("dropped, no client", eventually(() -> vault.openClients.get() == 0));
    print("dropped, no thread", eventually(() -> driverThreads().isEmpty()));
    print("statements' bytes", statementBytes());
    print("cached columns' bytes", columnBytes());
    try (Client client = vault.connect()) {
      print("rows after dropped deletes", client.run("SELECT count(*) FROM t"));
    }
  }

  private static long columnBytes() {
    return MemoryBudget.usage().stream()
        .filter(part -> part.name().contains("column"))
        .mapToLong(part -> part.used())
        .sum();
  }

  private void dropInTransaction() throws SQLException {
    Client client = vault.connect("external_access", "false");
    client.run("SELECT sum(x * x) FROM t");
    client.run("BEGIN; DELETE FROM t WHERE x = 1");
    leave(client.connection(), SORTED);
  }
}
