package dev.anabranch.sqllogic.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.Jvm;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs programs in a JVM that ends at its first {@code OutOfMemoryError}. */
@Tag("servers")
class SmallHeapTest {
  @Test
  void theHostNeverRunsOutOfMemory(@TempDir Path folder) throws Exception {
    assertThat(
            linesOf(
                "-Xmx128m",
                SmallHeap.class,
                folder.toString(),
                System.getProperty("rows", "10000000")))
        .containsExactly(
            "streamed all: true",
            "constant: true",
            "collecting: 53200",
            "huge values: 53200",
            "at once: [600000, 600000, 600000]",
            "memory is back: true");
  }

  @Test
  void cachesOfManyWarehousesNeverFillTheHeap(@TempDir Path folder) throws Exception {
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < FullCaches.WAREHOUSES; i++) {
      expected.addAll(List.of("arrays: 600000", "dictionaries: 4000"));
    }
    expected.addAll(
        List.of(
            "small on disk: 65130000",
            "cannot spill: 250000",
            "columns on the heap: 0",
            "columns off the heap: 0"));
    assertThat(linesOf("-Xmx96m", FullCaches.class, folder.toString())).isEqualTo(expected);
  }

  private static List<String> linesOf(String heap, Class<?> program, String... arguments)
      throws Exception {
    Process process =
        Jvm.command(List.of(heap, "-XX:+ExitOnOutOfMemoryError"), program.getName(), arguments)
            .redirectError(Redirect.INHERIT)
            .start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output.lines().toList();
    } finally {
      process.destroyForcibly();
    }
  }
}
