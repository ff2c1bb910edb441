package dev.anabranch.sqllogic.latency;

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
 * Times starting, loading and fetching, in turns with DuckDB, and fails on a wrong answer. It is
 * among the tests because it needs their S3 server.
 */
@Command(name = "latency", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class LatencyBenchmark implements Callable<Integer> {
  enum Part {
    START,
    CONNECT,
    SMALL,
    BATCH,
    FETCH,
    LOAD,
    FILES,
    FIXTURE,
    CLONE,
    S3
  }

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES}; all if none is given")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--tpch", description = "The Parquet files that the TPC-H benchmark generated")
  private Path tpch = Path.of("target/benchmark/tpch-1");

  @Option(names = "--jar", description = "The packaged driver")
  private Path jar = Path.of("../jdbc-driver/target/anabranch.jar");

  @Option(names = "--folder", description = "Where databases are made, and removed afterwards")
  private Path folder = Path.of("target/benchmark");

  @Option(names = "--runs", description = "Timed runs of long work, after the cold one")
  private int runs = 3;

  @Option(names = "--alone", description = "Time DuckDB in the cold run only, for profiling")
  private boolean alone;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new LatencyBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
      Path scratch = Files.createTempDirectory(Files.createDirectories(folder), "latency-");
      try {
        run(part, new Arena(scratch.toAbsolutePath(), alone));
      } finally {
        try (Stream<Path> paths = Files.walk(scratch)) {
          paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
      }
    }
    return 0;
  }

  private void run(Part part, Arena arena) throws Exception {
    switch (part) {
      case START -> FirstRow.race(arena, jar, runs);
      case CONNECT -> SmallWork.connections(arena);
      case SMALL -> SmallWork.queries(arena);
      case BATCH -> BulkWork.batch(arena, runs);
      case FETCH -> BulkWork.fetch(arena, runs);
      case LOAD -> BulkWork.load(arena, tpch, runs);
      case FILES -> ManyFiles.report();
      case FIXTURE -> FixtureCopies.report(arena);
      case CLONE -> Transfers.report(arena, runs);
      case S3 -> DistantS3.report(arena, tpch);
    }
  }
}
