package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs Jazzer in a JVM of its own, where a crash or a hang is a finding like any other. */
public final class Fuzzer {
  private Fuzzer() {}

  /**
   * Fails if the target throws, hangs or crashes. The input that did it is kept in {@code target/}.
   *
   * @param target a public class with a static {@code fuzzerTestOneInput}
   * @param corpus a folder of inputs to start from
   * @param runs how many inputs to try, unless {@code -Dfuzz.runs} says otherwise
   */
  public static void run(Class<?> target, Path corpus, int runs)
      throws IOException, InterruptedException {
    Path findings = Files.createDirectories(Path.of("target", "fuzz", target.getSimpleName()));
    Path output = findings.resolve("output.txt");
    Process jazzer =
        Jvm.command(
                List.of("-ea", "-Xmx1g"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=dev.anabranch.**",
                "--custom_hook_includes=dev.anabranch.**",
                // Tracing comparisons makes each class load ten times slower, on an input's clock.
                "--trace=cov:div:indir",
                // Running the input as SQL is the very thing that one target does.
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.SqlInjection",
                "--reproducer_path=" + findings,
                "-artifact_prefix=" + findings + "/",
                "-runs=" + Integer.getInteger("fuzz.runs", runs),
                "-seed=" + Integer.getInteger("fuzz.seed", 1),
                "-timeout=60",
                corpus.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int status = jazzer.waitFor();
      String said = new String(Files.readAllBytes(output), UTF_8);
      assertThat(status).as(said.substring(Math.max(0, said.indexOf("== ")))).isZero();
      assertThat(said).containsPattern("Done \\d+ runs");
    } finally {
      jazzer.destroyForcibly();
    }
  }
}
