package dev.anabranch.sqllogic.simulation;

import static dev.anabranch.sqllogic.simulation.Step.execute;
import static dev.anabranch.sqllogic.simulation.Step.require;

import dev.anabranch.sqllogic.faults.Image;
import dev.anabranch.sqllogic.faults.Mounts;
import dev.anabranch.sqllogic.simulation.Step.Move;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One seed: some processes use a store, and a new one then checks what they left. */
final class Simulation {
  private static final int STEPS = 24;
  private static final int OLD_COMMITS_READ = 3;
  private static final int[] TAIL_BOUNDS = {1, 2, 4, 1000};
  private static final double[] FAULT_RATES = {0, 0.05, 0.15};

  /**
   * The warehouse from which every seed starts, where {@code main} and {@code b1} are one commit.
   */
  record Start(Image image, Commit head) {
    static Start create() throws SQLException {
      MemoryStore store = new MemoryStore();
      Commit head;
      try (Connection connection = connect(store)) {
        for (Table table : Table.values()) {
          execute(connection, "CREATE TABLE %s (%s)".formatted(table, table.columns));
        }
        for (Table table : List.of(Table.KEYED, Table.KEYLESS)) {
          long first = table.firstId();
          new Change(Change.Verb.INSERT, first, first + Table.HOT_ROWS - 2, 0)
              .execute(connection, "main");
        }
        execute(connection, "CREATE BRANCH b1");
        head = new Commit(refs(connection).get("main"), Rows.read(connection, "main"), List.of());
      }
      return new Start(Image.of(store), head);
    }
  }

  private final long seed;
  private final Start start;
  private final SplittableRandom random;
  private final ObjectStore store;
  private final Consumer<String> tally;
  private final History history = new History();
  private List<Move> moves = List.of();

  /** The tally is told of events, to show that the seeds reach them. */
  Simulation(long seed, Start start, Consumer<String> tally) {
    this.seed = seed;
    this.start = start;
    this.random = new SplittableRandom(seed);
    this.store = start.image().inMemory();
    this.tally = tally;
  }

  void run() {
    try {
      runClients();
      history.requireNoFailure();
      check();
    } catch (SQLException | RuntimeException | AssertionError e) {
      String story =
          Stream.concat(history.calls().stream(), moves.stream())
              .map(Object::toString)
              .collect(Collectors.joining("\n"));
      throw new AssertionError(
          "Seed %d (-Dseeds=1 -Dseeds.from=%<d): %s%n%s".formatted(seed, e.getMessage(), story), e);
    }
  }

  private void runClients() {
    Scheduler scheduler = new Scheduler(random.split());
    var environment =
        new SimulatedProcess.Environment(
            store,
            scheduler,
            FAULT_RATES[random.nextInt(FAULT_RATES.length)],
            TAIL_BOUNDS[random.nextInt(TAIL_BOUNDS.length)]);
    List<Host> hosts =
        Stream.generate(() -> new Host(environment, random.split()))
            .limit(1 + random.nextInt(3))
            .toList();
    Script script = new Script(random.split());
    List<List<Step>> steps =
        Stream.<List<Step>>generate(ArrayList::new).limit(3 + random.nextInt(3)).toList();
    for (int step = 0; step < STEPS; step++) {
      steps.get(step % steps.size()).add(script.next());
    }
    List<Client> clients = new ArrayList<>();
    for (int client = 0; client < steps.size(); client++) {
      int host = client % hosts.size();
      clients.add(
          new Client(
              "p" + host + "c" + client,
              hosts.get(host),
              steps.get(client),
              random.split(),
              history));
    }
    try {
      scheduler.run(clients);
    } finally {
      hosts.forEach(Host::close);
    }
  }

  private void check() throws SQLException {
    try (Connection connection = connect(store)) {
      moves = moves(connection);
      Model model =
          new Model(Map.of("main", start.head(), "b1", start.head()), history.calls(), moves);
      Map<String, String> hashes = new HashMap<>();
      for (Map.Entry<String, Commit> ref : model.last().entrySet()) {
        hashes.put(ref.getKey(), ref.getValue().hash);
        ref.getValue().rows.require(Rows.read(connection, ref.getKey()), ref.getKey());
      }
      require(hashes.equals(refs(connection)), "The refs are not those of the reflog");
      List<Commit> old = new ArrayList<>(model.commits());
      old.removeAll(model.last().values());
      Collections.shuffle(old, new Random(seed));
      for (Commit commit : old.subList(0, Math.min(old.size(), OLD_COMMITS_READ))) {
        checkOld(connection, commit, model);
      }
      execute(connection, "CHECK CATALOG");
      count(model);
    }
  }

  private void checkOld(Connection connection, Commit commit, Model model) throws SQLException {
    try {
      commit.rows.require(Rows.read(connection, commit.hash), "Commit " + commit.hash);
      tally.accept("old commit read");
    } catch (SQLException e) {
      if (!e.getSQLState().equals("VC003") || !model.mayHaveExpired(commit)) {
        throw e;
      }
      tally.accept("old commit expired");
    }
  }

  private void count(Model model) {
    for (Call call : history.calls()) {
      String outcome = call.failure() == null ? "" : " " + call.failure().getSQLState();
      tally.accept(
          call.step().getClass().getSimpleName() + outcome + (model.landed(call) ? " landed" : ""));
    }
    for (int move = 1; move < moves.size(); move++) {
      if (moves.get(move).record() == moves.get(move - 1).record()) {
        tally.accept("shared record");
      }
    }
  }

  private static Connection connect(ObjectStore store) throws SQLException {
    String location = Mounts.mount(store);
    try {
      return DriverManager.getConnection("jdbc:anabranch:" + location + "?threads=1&user=outside");
    } finally {
      Mounts.unmount(location);
    }
  }

  private static Map<String, String> refs(Connection connection) throws SQLException {
    return pairs(connection, "SELECT refName, commitHash FROM sys.refs");
  }

  private static Map<String, String> pairs(Connection connection, String query)
      throws SQLException {
    Map<String, String> pairs = new HashMap<>();
    try (Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery(query);
      while (rows.next()) {
        pairs.put(rows.getString(1), rows.getString(2));
      }
    }
    return pairs;
  }

  /** The clients' entries of the reflog, oldest first. */
  private static List<Move> moves(Connection connection) throws SQLException {
    Map<String, String> merged = pairs(connection, "SELECT commitHash, parents[2] FROM sys.log");
    List<Move> moves = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      ResultSet rows =
          statement.executeQuery(
              "SELECT number, authorName, refName, previousHash, commitHash FROM sys.reflog"
                  + " WHERE authorName <> 'outside'");
      while (rows.next()) {
        String to = rows.getString(5);
        moves.add(
            0,
            new Move(
                rows.getLong(1),
                rows.getString(2),
                rows.getString(3),
                rows.getString(4),
                to,
                merged.get(to)));
      }
    }
    return moves;
  }
}
