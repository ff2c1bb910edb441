package dev.anabranch.sqllogic.application;

import dev.anabranch.sqllogic.application.KeyedWork.History;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Times what applications do, beside DuckDB and H2, and fails on a wrong answer. It is among the
 * tests because it needs their S3 server.
 */
@Command(name = "application", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class ApplicationBenchmark implements Callable<Integer> {
  enum Part {
    ROWS,
    BRANCH,
    AGED,
    INDEXES,
    FIRST,
    BATCH,
    POOL,
    HOT,
    THREADS,
    PROCESSES,
    MERGE,
    SERIALIZABLE,
    FILES,
    S3,
    SEARCH
  }

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES}; all if none is given")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--rows", description = "In the large table")
  private int rows = 1_000_000;

  @Option(names = "--keys", split = ",", description = "Any of ${COMPLETION-CANDIDATES}")
  private List<Keys> keys = List.of(Keys.values());

  @Option(
      names = "--beside",
      split = ",",
      description = "DUCKDB, H2 or both; ANABRANCH for neither")
  private List<Engine> beside = List.of(Engine.DUCKDB, Engine.H2);

  @Option(names = "--seconds", description = "How long each engine is timed at each kind of work")
  private double seconds = 1;

  @Option(names = "--writes", description = "The one-row commits before AGED is timed")
  private int writes = 100_000;

  @Option(names = "--batch", description = "The entries of a batch in BATCH and FILES")
  private int batch = 10_000;

  @Option(names = "--process-seconds", description = "How long PROCESSES lasts")
  private double processSeconds = 15;

  @Option(names = "--commits", description = "The one-row commits of FILES")
  private int commits = 3_362;

  @Option(
      names = "--steps",
      description = "The steps of SEARCH, whose table has a tenth of the rows")
  private int steps = 1_000;

  @Option(names = "--folder", description = "Where databases are made, and removed afterwards")
  private Path folder = Path.of("target/benchmark");

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new ApplicationBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<Engine> engines =
        Stream.concat(Stream.of(Engine.ANABRANCH), beside.stream()).distinct().toList();
    for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
      Path scratch = Files.createTempDirectory(Files.createDirectories(folder), "application-");
      try {
        run(part, new Setup(scratch.toAbsolutePath(), engines, rows, seconds));
      } finally {
        try (Stream<Path> paths = Files.walk(scratch)) {
          paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
      }
    }
    return 0;
  }

  private void run(Part part, Setup setup) throws Exception {
    switch (part) {
      case ROWS -> forEachKey(key -> KeyedWork.rows(setup, key, History.FRESH));
      case BRANCH -> forEachKey(key -> KeyedWork.rows(setup, key, new History(true, 0)));
      case AGED -> forEachKey(key -> KeyedWork.rows(setup, key, new History(false, writes)));
      case INDEXES -> KeyedWork.indexes(setup);
      case FIRST -> forEachKey(key -> FirstLookUp.report(setup, key));
      case BATCH -> forEachKey(key -> KeyedWork.batches(setup, key, batch));
      case POOL -> Shop.report(setup);
      case HOT -> HotProduct.report(setup);
      case THREADS -> Contention.threads(setup);
      case PROCESSES -> Contention.processes(setup, processSeconds);
      case MERGE -> LongWork.report(setup);
      case SERIALIZABLE -> Contention.writeSkew(setup);
      case FILES -> {
        Footprint.commits(setup, commits);
        Footprint.rollback(setup, batch);
      }
      case S3 -> Footprint.requests();
      case SEARCH -> BranchSearch.report(setup, rows / 10, steps);
    }
  }

  private interface KeyedPart {
    void run(Keys keys) throws Exception;
  }

  private void forEachKey(KeyedPart part) throws Exception {
    for (Keys key : keys) {
      part.run(key);
    }
  }
}
