package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Connections of one process insert a row each. The first one's record is held up until the others
 * wait behind it, so that they share the next. Their tail then passes its bound, and is flushed.
 */
final class SharedCommits implements AutoCloseable {
  static final int WRITERS = 4;
  private static final int FIRST_ID = 100;
  private static final long POLL_NANOS = 1_000_000;

  private final List<Client> clients = new ArrayList<>();
  private final CompletableFuture<Boolean> held = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  /** The store holds the tables of {@link Workload}. */
  SharedCommits(ObjectStore store) throws SQLException {
    String location = Mounts.mount(holding(store));
    try {
      for (int writer = 0; writer < WRITERS; writer++) {
        clients.add(new Client(location, Map.of("debug.tail_commits", "" + WRITERS)));
      }
    } finally {
      Mounts.unmount(location);
    }
  }

  private ObjectStore holding(ObjectStore store) {
    return new ForwardingStore(store) {
      @Override
      public boolean createIfAbsent(String key, byte[] content) {
        if (held.complete(true)) {
          released.join();
        }
        return super.createIfAbsent(key, content);
      }
    };
  }

  /**
   * Returns each writer's SQLSTATE, or "" if it succeeded. {@code queued} is given the first
   * writer's thread once all wait.
   */
  List<String> run(Consumer<Thread> queued) {
    List<Thread> threads = new ArrayList<>();
    List<CompletableFuture<String>> answers = new ArrayList<>();
    for (int writer = 0; writer < WRITERS; writer++) {
      int number = writer;
      CompletableFuture<String> answer = new CompletableFuture<>();
      answers.add(answer);
      Thread thread = new Thread(() -> insert(number, answer));
      threads.add(thread);
      thread.start();
      while (!answer.isDone() && (!held.isDone() || thread.getState() == Thread.State.RUNNABLE)) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    try {
      queued.accept(threads.get(0));
    } finally {
      released.complete(true);
    }
    return answers.stream().map(CompletableFuture::join).toList();
  }

  private void insert(int writer, CompletableFuture<String> answer) {
    try {
      clients
          .get(writer)
          .run("INSERT INTO accounts VALUES (%d, 'north', 1)".formatted(FIRST_ID + writer));
      answer.complete("");
    } catch (SQLException e) {
      answer.complete(e.getSQLState());
    } catch (RuntimeException | Error e) {
      answer.completeExceptionally(e);
    }
  }

  /** The writers whose rows a new process finds. Each row must have come with one commit. */
  static List<Integer> landed(Client client, int commitsBefore) throws SQLException {
    List<Integer> writers =
        client
            .run("SELECT id - %d FROM accounts WHERE id >= %<d ORDER BY id".formatted(FIRST_ID))
            .stream()
            .map(Integer::valueOf)
            .toList();
    assertThat(writers).doesNotHaveDuplicates();
    assertThat(commits(client)).as("commits").isEqualTo(commitsBefore + writers.size());
    return writers;
  }

  static int commits(Client client) throws SQLException {
    return Integer.parseInt(client.run("SELECT count(*) FROM sys.log").get(0));
  }

  static boolean anyRecordIsShared(Client client) throws SQLException {
    return !client
        .run("SELECT number FROM sys.reflog GROUP BY number HAVING count(*) > 1")
        .isEmpty();
  }

  /** The last close flushes what is left. */
  @Override
  public void close() throws SQLException {
    for (Client client : clients) {
      client.close();
    }
  }
}
