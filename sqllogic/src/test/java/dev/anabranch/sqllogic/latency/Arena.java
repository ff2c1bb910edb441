package dev.anabranch.sqllogic.latency;

import com.google.errorprone.annotations.FormatMethod;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;

/**
 * Opens both engines on a disk, and times them in turns.
 *
 * @param alone whether DuckDB sits out the warm runs
 */
record Arena(Path folder, boolean alone) {
  /** One run of some work. */
  interface Work {
    /** Returns what both engines must agree on. */
    Object run(int round, Stopwatch watch) throws Exception;
  }

  /** Times a whole run, unless the work leaves out its preparation or its check. */
  static final class Stopwatch {
    private long start = System.nanoTime();
    private long end;

    void restart() {
      start = System.nanoTime();
    }

    void stop() {
      end = System.nanoTime();
    }

    double millis() {
      return ((end == 0 ? System.nanoTime() : end) - start) / 1e6;
    }
  }

  Connection anabranch() throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + folder.resolve("" + UUID.randomUUID()));
  }

  Connection duckdb() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection(
        "jdbc:duckdb:" + folder.resolve("d" + UUID.randomUUID() + ".duckdb"), settings);
  }

  /** Prints the first run's times, and the medians of those after the warm-up. */
  void race(String title, int warmUps, int runs, Work ours, Work theirs) throws Exception {
    double[] our = new double[warmUps + runs];
    double[] their = new double[our.length];
    Arrays.fill(their, Double.NaN);
    for (int round = 0; round < our.length; round++) {
      Object answer = time(ours, round, our);
      if (round == 0 || !alone) {
        Object expected = time(theirs, round, their);
        check(title, answer, expected);
      }
    }
    double warm = median(our, warmUps);
    double theirWarm = median(their, warmUps);
    print(
        "%s: %.3f ms, DuckDB %.3f, ratio %.2f (cold: %.1f and %.1f)",
        title, warm, theirWarm, warm / theirWarm, our[0], their[0]);
  }

  static Object time(Work work, int round, double[] times) throws Exception {
    Stopwatch watch = new Stopwatch();
    Object answer = work.run(round, watch);
    times[round] = watch.millis();
    return answer;
  }

  static double median(double[] times, int from) {
    double[] sorted = Arrays.stream(times).skip(from).sorted().toArray();
    return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
  }

  static void check(String title, Object answer, Object expected) {
    if (!Objects.equals(answer, expected)) {
      throw new IllegalStateException(title + " gave " + answer + ", and not " + expected);
    }
  }

  @FormatMethod
  static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
