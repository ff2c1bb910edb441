package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.Outcome.SILENT_SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import dev.anabranch.storage.nessie.Gateway;
import dev.anabranch.storage.nessie.Nessie;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The relocated client finds its parts, prints nothing and leaves no thread. */
@Tag("servers")
class NessieIT {
  private static final String MERGE =
      """
      CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0); CREATE BRANCH b;
      UPDATE t SET n = 11 WHERE id = 1; UPDATE t AT BRANCH b SET n = 22 WHERE id = 2; MERGE BRANCH b;
      SELECT string_agg(n::TEXT, ',' ORDER BY id) FROM t
      """;

  @TempDir Path folder;

  @Test
  void aSqlClientBranchesOnNessieFromAnIsolatedClassLoader() throws Exception {
    Nessie nessie = Nessie.empty();
    assertThat(Jvm.own(folder).client(JAR, "jdbc:anabranch:./lake?nessie.uri=" + nessie.uri()))
        .isEqualTo(SILENT_SUCCESS);
    assertThat(nessie.api().getEntries().refName("main").stream()).isNotEmpty();
  }

  @Test
  void theShellSendsATokenAndNeverPrintsIt() throws Exception {
    Nessie nessie = Nessie.empty();
    try (Gateway gateway =
        new Gateway(
            request ->
                request.authorization().equals("Bearer hush-right")
                    ? request.forwardTo(nessie)
                    : new Gateway.Answer(401, request.authorization()))) {
      String url =
          "jdbc:anabranch:./lake?nessie.uri="
              + gateway.uri()
              + "&nessie.authentication.token=hush-";
      Outcome merged = Jvm.own(folder).shell(JAR, url + "right", "-c", MERGE);
      assertThat(merged.err()).isEmpty();
      assertThat(merged.out()).contains("11,22");
      Outcome refused = Jvm.own(folder).shell(JAR, url + "wrong", "-c", "SHOW BRANCHES");
      assertThat(refused.err()).contains(gateway.uri(), "401");
      assertThat(merged + " " + refused).doesNotContain("hush");
    }
  }
}
