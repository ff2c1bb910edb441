package dev.anabranch.sqllogic.latency;

import com.google.errorprone.annotations.FormatMethod;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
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
    private long cpuStart = processCpu();
    private long start = System.nanoTime();
    private long end;
    private long cpuEnd;

    private static long processCpu() {
      return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
          .getProcessCpuTime();
    }

    void restart() {
      cpuStart = processCpu();
      start = System.nanoTime();
    }

    void stop() {
      if (end == 0) {
        end = System.nanoTime();
        cpuEnd = processCpu();
      }
    }

    /** Of all this JVM's threads. Its clock is coarse, so only a sum over many runs is exact. */
    double cpuMillis() {
      return (cpuEnd - cpuStart) / 1e6;
    }

    double millis() {
      return ((end == 0 ? System.nanoTime() : end) - start) / 1e6;
    }
  }

  Connection anabranch() throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + folder.resolve("" + UUID.randomUUID()));
  }

  Connection duckdb() throws SQLException {
    return duckdb("jdbc:duckdb:" + folder.resolve("d" + UUID.randomUUID() + ".duckdb"));
  }

  static Connection duckdb(String url) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection(url, settings);
  }

  /** Prints the first run's times, and the median time and mean CPU time after the warm-up. */
  void race(String title, int warmUps, int runs, Work ours, Work theirs) throws Exception {
    double[] our = new double[warmUps + runs];
    double[] their = new double[our.length];
    double[] cpu = new double[2];
    Arrays.fill(their, Double.NaN);
    for (int round = 0; round < our.length; round++) {
      double share = round < warmUps ? 0 : 1.0 / runs;
      Stopwatch watch = new Stopwatch();
      Object answer = time(ours, round, watch, our);
      cpu[0] += share * watch.cpuMillis();
      if (round == 0 || !alone) {
        watch = new Stopwatch();
        Object expected = time(theirs, round, watch, their);
        cpu[1] += share * watch.cpuMillis();
        check(title, answer, expected);
      }
    }
    double warm = median(our, warmUps);
    double theirWarm = median(their, warmUps);
    print(
        "%s: %.3f ms, DuckDB %.3f, ratio %.2f (cold: %.1f and %.1f; CPU: %.3f and %.3f)",
        title, warm, theirWarm, warm / theirWarm, our[0], their[0], cpu[0], cpu[1]);
  }

  static Object time(Work work, int round, Stopwatch watch, double[] times) throws Exception {
    Object answer = work.run(round, watch);
    watch.stop();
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
