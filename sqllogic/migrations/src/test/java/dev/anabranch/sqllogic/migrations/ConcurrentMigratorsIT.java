package dev.anabranch.sqllogic.migrations;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConcurrentMigratorsIT extends OnDisk {
  private static final int LEASE_SECONDS = 6;
  private static final int STEPS = 20;

  /** It has no key, so a migration that ran twice would show. */
  private static final String TABLE = "CREATE TABLE public.steps (n INT)";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void stop() throws InterruptedException {
    threads.shutdownNow();
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  private static List<String> steps() {
    return Stream.concat(
            Stream.of(TABLE),
            IntStream.range(0, STEPS).mapToObj(n -> "INSERT INTO public.steps VALUES (" + n + ")"))
        .toList();
  }

  private void assertEachRanOnce(String branch) throws Exception {
    assertThat(rows("SELECT count(*), count(DISTINCT n) FROM steps AT BRANCH " + branch))
        .containsExactly(STEPS + ", " + STEPS);
  }

  private Path log(int process) {
    return folder.resolve("process-" + process + ".log");
  }

  /** The process migrates once its input is closed. */
  private Process start(Migrator tool, String url, Path migrations) throws Exception {
    Path log = log(processes.size());
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx384m",
                "-XX:TieredStopAtLevel=1",
                "-Dliquibase.analytics.enabled=false",
                "-Danabranch.migration.lease=" + LEASE_SECONDS,
                "-cp",
                System.getProperty("java.class.path"),
                Migrator.class.getName(),
                tool.name(),
                url,
                migrations.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    processes.add(process);
    await(process, () -> Files.exists(folder.resolve("warm-up-" + process.pid()).resolve("ready")));
    return process;
  }

  private void await(Process process, Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat(process.isAlive()).as(output(process)).isTrue();
      Thread.sleep(50);
    }
  }

  private String output(Process process) throws IOException {
    return Files.readString(log(processes.indexOf(process)));
  }

  @ParameterizedTest
  @EnumSource
  void threadsApplyEachMigrationOnce(Migrator tool) throws Exception {
    tool.write(scripts(), steps());
    // The tools set themselves up at their first use, which is not what races here.
    tool.migrate("jdbc:anabranch:mem:first-" + tool, scripts());
    for (String isolation : List.of("snapshot", "read_committed")) {
      execute("CREATE BRANCH " + isolation + "_run");
      CyclicBarrier start = new CyclicBarrier(4);
      Callable<Boolean> migrate =
          () -> {
            start.await();
            tool.migrate(url(isolation + "_run") + "&isolation=" + isolation, scripts());
            return true;
          };
      for (Future<Boolean> run : threads.invokeAll(Collections.nCopies(4, migrate))) {
        assertThat(run.get()).isTrue();
      }
      assertEachRanOnce(isolation + "_run");
    }
    assertNoLock();
  }

  @ParameterizedTest
  @EnumSource
  void processesApplyEachMigrationOnce(Migrator tool) throws Exception {
    tool.write(scripts(), steps());
    List<Process> both = List.of(start(tool, url(), scripts()), start(tool, url(), scripts()));
    for (Process process : both) {
      process.getOutputStream().close();
    }
    for (Process process : both) {
      assertThat(process.waitFor()).as(output(process)).isZero();
    }
    assertEachRanOnce("main");
    assertNoLock();
  }

  @ParameterizedTest
  @EnumSource
  void aLockHoldsItsOwnBranchForAsLongAsItsHolderLives(Migrator tool) throws Exception {
    Path endless = folder.resolve("endless");
    tool.write(
        endless,
        List.of(TABLE, "SELECT max(n % 7) FROM generate_series(1, 1000000000000000) AS g (n)"));
    tool.write(scripts(), steps());
    Process holder = start(tool, url() + "?threads=1", endless);
    holder.getOutputStream().close();
    String history =
        tool == Migrator.FLYWAY
            ? "history.flyway_schema_history WHERE version = '1'"
            : "databasechangelog";
    await(
        holder,
        () -> objects().contains("public.steps") && !rows("SELECT 1 FROM " + history).isEmpty());

    execute("CREATE BRANCH meanwhile");
    tool.migrate(url("meanwhile"), scripts());
    assertEachRanOnce("meanwhile");

    Future<Boolean> waiter =
        threads.submit(
            () -> {
              tool.migrate(url(), scripts());
              return true;
            });
    assertThatThrownBy(() -> waiter.get(LEASE_SECONDS + 3, SECONDS))
        .isInstanceOf(TimeoutException.class);
    assertThat(rows("SELECT n FROM steps")).isEmpty();

    holder.destroyForcibly();
    waiter.get();
    assertEachRanOnce("main");
    assertNoLock();
  }
}
