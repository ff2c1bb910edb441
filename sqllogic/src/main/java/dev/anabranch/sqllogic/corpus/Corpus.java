package dev.anabranch.sqllogic.corpus;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.hydromatic.sqllogictest.Main;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that runs the corpus, or a part of it. */
@Command(name = "corpus", mixinStandardHelpOptions = true)
public final class Corpus implements Callable<Integer> {
  @Parameters(description = "Run only files whose path contains one of these")
  private List<String> patterns = List.of("");

  @Option(names = "--every", description = "Run every n-th query of each file")
  private int queryStep = 1;

  @Option(
      names = "--whole",
      description = "Run all queries of the files whose path matches this, whatever --every says")
  private Pattern whole = Pattern.compile("/select\\d");

  @Option(names = "--progress", description = "Report on each file as it ends")
  private boolean progress;

  @Option(names = "--every-file", description = "Run every n-th file")
  private int fileStep = 1;

  @Option(names = "--offset", description = "Where the steps start")
  private int offset;

  @Option(names = "--url", description = "An empty warehouse for each connection")
  private String url = FileRun.PRIVATE_WAREHOUSE;

  @Option(names = "--examples", description = "Failures to show for each cause")
  private int examples = 3;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Corpus()).execute(arguments));
  }

  static List<String> files() {
    return Main.getTestList().stream().sorted().toList();
  }

  @Override
  public Integer call() {
    List<String> matching =
        files().stream().filter(file -> patterns.stream().anyMatch(file::contains)).toList();
    Report report = new Report();
    IntStream.range(0, matching.size())
        .filter(index -> (index + offset) % fileStep == 0)
        .parallel()
        .forEach(index -> run(matching.get(index), report));
    System.out.print(report.text(examples));
    return report.unexplained().isEmpty() ? 0 : 1;
  }

  private void run(String file, Report total) {
    int step = whole.matcher(file).find() ? 1 : queryStep;
    Report report = new Report();
    new FileRun(url, file, report).run(query -> (query + offset) % step == 0);
    total.add(report);
    if (progress) {
      System.err.print(file + ": " + report.text(examples));
    }
  }
}
