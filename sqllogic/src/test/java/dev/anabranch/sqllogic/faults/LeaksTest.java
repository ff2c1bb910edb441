package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs {@link Leaks} where no other test has a connection or a thread. */
class LeaksTest {
  @Test
  void threadsAreSharedAndWhatIsDroppedIsGivenBack() throws Exception {
    Process process =
        Jvm.command(List.of("-Xmx256m"), Leaks.class.getName())
            .redirectError(Redirect.INHERIT)
            .start();
    try {
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
          .containsExactly(
              "nineteen more start no thread: true",
              "answers: [2054000]",
              "twenty busy, beyond what one may use: {}",
              "closed, no thread: true",
              "finished statement collected: true",
              "unread result freed: true",
              "rows of a result that was kept: 100000",
              "only the kept one is open: true",
              "rows of a result whose connection was dropped: 100000",
              "dropped, no client: true",
              "dropped, no thread: true",
              "statements' bytes: 0",
              "cached columns' bytes: 0",
              "rows after dropped deletes: [4000]");
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
