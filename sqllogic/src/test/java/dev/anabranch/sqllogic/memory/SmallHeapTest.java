package dev.anabranch.sqllogic.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.Jvm;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link SmallHeap} in a JVM that ends at its first {@code OutOfMemoryError}. */
@Tag("servers")
class SmallHeapTest {
  @Test
  void theHostNeverRunsOutOfMemory(@TempDir Path folder) throws Exception {
    Process process =
        Jvm.command(
                List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"),
                SmallHeap.class.getName(),
                folder.toString(),
                System.getProperty("rows", "10000000"))
            .redirectError(Redirect.INHERIT)
            .start();
    try {
      assertThat(
              new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
          .containsExactly(
              "streamed all: true",
              "constant: true",
              "collecting: 53200",
              "huge values: 53200",
              "at once: [600000, 600000, 600000]",
              "memory is back: true");
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
