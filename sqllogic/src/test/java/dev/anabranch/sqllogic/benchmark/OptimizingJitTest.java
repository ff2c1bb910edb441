package dev.anabranch.sqllogic.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.Jvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users run under the optimizing compiler, C2, which the other tests switch off to end sooner. */
@Tag("servers")
class OptimizingJitTest {
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx1g",
          "-XX:TieredStopAtLevel=4",
          // A hot method waits for its compiled code, so that code runs however busy the machine
          // is.
          "-Xbatch",
          // A kernel is called once a batch: compile all of it after 20 batches, and not 600.
          "-XX:Tier4MinInvocationThreshold=20");

  @Test
  void compiledKernelsGiveDuckDbsAnswers(@TempDir Path folder) throws Exception {
    Process process =
        Jvm.command(OPTIONS, HotQueries.class.getName(), folder.toString())
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s", output).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
