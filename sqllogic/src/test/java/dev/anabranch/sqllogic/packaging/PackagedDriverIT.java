package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.ALL_JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.Outcome.SILENT_SUCCESS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.collect.ImmutableList;
import dev.anabranch.sqllogic.benchmark.Benchmark;
import dev.anabranch.sqllogic.cases.PlainCases;
import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import dev.anabranch.storage.hdfs.HdfsServer;
import dev.anabranch.storage.s3.S3Server;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.List;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Runs the packaged jars in processes of their own. */
class PackagedDriverIT {
  private static final String FOLDER = "jdbc:anabranch:./lake";
  private static final String MEMORY = "jdbc:anabranch:mem:";

  private static final Path CASES = Path.of("src/test/resources/cases").toAbsolutePath();

  private static S3Server s3;

  @TempDir Path folder;

  @BeforeAll
  static void startS3() throws Exception {
    s3 = new S3Server();
  }

  @AfterAll
  static void stopS3() throws Exception {
    s3.close();
  }

  private static String newBucketUrl() {
    return s3.properties().entrySet().stream()
        .map(Object::toString)
        .collect(joining("&", "jdbc:anabranch:" + s3.newLocation() + "?", ""));
  }

  private static void assertMerged(Outcome shell) {
    assertThat(shell.err()).isEmpty();
    assertThat(shell.out()).contains(BranchingStory.MERGED);
    assertThat(shell.exitCode()).isZero();
  }

  @Test
  void anApplicationBranchesOnAFolderInMemoryAndOnS3() throws Exception {
    Jvm java = Jvm.own(folder);
    assertThat(java.program(JAR, Application.class, FOLDER, MEMORY, newBucketUrl()))
        .isEqualTo(SILENT_SUCCESS);
    assertMerged(java.shell(JAR, FOLDER, "-c", BranchingStory.BIRDS));
  }

  @Test
  void mistakesAreNamedAndChangeNothing() throws Exception {
    assertThat(Jvm.own(folder).program(JAR, Mistakes.class, newBucketUrl()))
        .isEqualTo(SILENT_SUCCESS);
  }

  @Test
  void theBranchCasesHold() throws Exception {
    assertThat(Jvm.own(folder).program(JAR, PlainCases.class, CASES + "/branches.cases"))
        .isEqualTo(SILENT_SUCCESS);
  }

  @Test
  void filesAreLoadedCheckedAndMerged() throws Exception {
    assertThat(Jvm.own(folder).program(JAR, PlainCases.class, CASES + "/publishing.cases"))
        .isEqualTo(SILENT_SUCCESS);
  }

  /** A library that relocation has broken shows only when a statement needs it. */
  @Test
  @Tag("servers")
  void allCasesHold() throws Exception {
    assertThat(Jvm.own(folder).program(JAR, PlainCases.class, CASES.toString()))
        .isEqualTo(SILENT_SUCCESS);
  }

  @Test
  @Tag("servers")
  void tpchLoadsFromParquetAndAnswersAsDuckdbDoes() throws Exception {
    String scale = "--scale=" + System.getProperty("scale", "0.05");
    List<Class<?>> benchmark =
        List.of(
            Benchmark.class,
            CommandLine.class,
            DuckDBDriver.class,
            TpchTable.class,
            ImmutableList.class);
    Outcome race =
        Jvm.own(folder).program(JAR, benchmark, scale, "--runs=1", "tpch", "1", "3", "6");
    assertThat(race.err()).isEmpty();
    assertThat(race.out().lines())
        .as(race.out())
        .filteredOn(line -> line.endsWith(" same"))
        .hasSize(3);
  }

  @Test
  void dbeaversCallsWorkInAnIsolatedClassLoader() throws Exception {
    assertThat(Jvm.own(folder).client(JAR, FOLDER)).isEqualTo(SILENT_SUCCESS);
  }

  @Test
  @Tag("servers")
  void theShellRunsTheTour() throws Exception {
    String script = Path.of("../examples/tour.sql").toAbsolutePath().toString();
    Outcome tour = Jvm.own(folder).shell(JAR, FOLDER, "-f", script);
    assertThat(tour.err()).isEmpty();
    assertThat(tour.out()).contains("levels_are_real", "Publish April");
    assertThat(tour.exitCode()).isZero();
  }

  @Test
  void theSmallJarNamesTheLargeOneForHdfs() throws Exception {
    Outcome refusal = Jvm.own(folder).shell(JAR, "jdbc:anabranch:hdfs:///lake", "-c", "SELECT 1");
    assertThat(refusal.err()).contains("anabranch-all.jar");
    assertThat(refusal.exitCode()).isOne();
  }

  @Test
  @Tag("servers")
  void theLargeJarBranchesOnHdfs() throws Exception {
    try (HdfsServer hdfs = new HdfsServer(folder.resolve("hdfs"))) {
      Jvm java = Jvm.own(folder);
      String url = "jdbc:anabranch:" + hdfs.newLocation();
      assertThat(java.program(ALL_JAR, Application.class, url)).isEqualTo(SILENT_SUCCESS);
      assertMerged(java.shell(ALL_JAR, url, "-c", BranchingStory.BIRDS));
      assertThat(
              Jvm.find(25, folder)
                  .orElse(java)
                  .client(ALL_JAR, "jdbc:anabranch:" + hdfs.newLocation()))
          .isEqualTo(SILENT_SUCCESS);
    }
  }

  @Test
  @Tag("servers")
  void java25RunsTheClientAndTheShell() throws Exception {
    Jvm java = Jvm.find(25, folder).orElseGet(() -> abort("Java 25 is not installed."));
    String bucket = newBucketUrl();
    assertThat(java.client(JAR, FOLDER, MEMORY + "shared", bucket)).isEqualTo(SILENT_SUCCESS);
    assertMerged(java.shell(JAR, bucket, "-c", BranchingStory.BIRDS));
  }
}
