package dev.anabranch.sqllogic.simulation;

import dev.anabranch.sqllogic.simulation.Step.Landing;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Runs steps on one connection at a time. After a step that may or may not have landed it takes a
 * new author's name, so each entry of the reflog can be matched with the step that made it.
 */
final class Client implements Runnable {
  private final String name;
  private final Host host;
  private final List<Step> steps;
  private final SplittableRandom random;
  private final History history;
  private SimulatedProcess process;
  private Connection connection;
  private String author;
  private int connections;

  Client(String name, Host host, List<Step> steps, SplittableRandom random, History history) {
    this.name = name;
    this.host = host;
    this.steps = steps;
    this.random = random;
    this.history = history;
  }

  @Override
  public void run() {
    try {
      try {
        runSteps();
        if (random.nextInt(3) == 0) {
          process.crash();
        }
      } finally {
        close(connection);
      }
    } catch (SQLException | RuntimeException | AssertionError e) {
      history.fail(new AssertionError(author + " failed: " + e, e));
    }
  }

  private void runSteps() throws SQLException {
    boolean named = false;
    for (Step step : steps) {
      if (random.nextInt(12) == 0) {
        close(connection);
        named = false;
      }
      if (!named || process.hasCrashed()) {
        reconnect();
      }
      named = run(step).landing() != Landing.MAYBE;
    }
  }

  private Call run(Step step) {
    int faults = process.faults();
    long began = history.tick();
    SQLException failure = null;
    try {
      step.run(connection);
    } catch (SQLException e) {
      failure = e;
    } catch (AssertionError e) {
      throw new AssertionError(step + ": " + e.getMessage(), e);
    }
    Call call = new Call(author, step, began, history.tick(), failure, process.faults() > faults);
    history.add(call);
    return call;
  }

  /** The old connection closes last, and so keeps the database open. */
  private void reconnect() throws SQLException {
    Connection old = connection;
    author = name + "-" + connections++;
    while (true) {
      process = host.process();
      int faults = process.faults();
      try {
        connection = process.connect(author);
        close(old);
        return;
      } catch (SQLException e) {
        if (process.faults() == faults) {
          throw e;
        }
      }
    }
  }

  private static void close(Connection connection) throws SQLException {
    if (connection != null) {
      connection.close();
    }
  }
}
