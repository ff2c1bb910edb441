package dev.anabranch.storage.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.http.NessieHttpClientBuilderImpl;
import org.projectnessie.model.Detached;
import org.projectnessie.model.Reference;

/**
 * A Nessie server on a loopback port, in a JVM of its own that ends with this one. All tests share
 * it, one at a time. Its log is in {@code target/nessie*}.
 */
public final class Nessie {
  private static Nessie shared;

  private final Process process;
  private final String uri;
  private final NessieApiV2 api;

  private Nessie() throws IOException {
    Path jars = Path.of(System.getenv().getOrDefault("ANABRANCH_TOOLS", ""), "nessie", "jars");
    if (!Files.isDirectory(jars)) {
      throw new IllegalStateException("Set ANABRANCH_TOOLS, and run .ci/install.d/nessie.sh.");
    }
    Path folder = Files.createTempDirectory(Path.of("target"), "nessie");
    Path program = folder.resolve("ServeNessie.java");
    try (InputStream source = Nessie.class.getResourceAsStream("/ServeNessie.java")) {
      Files.copy(source, program);
    }
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                jars + "/*",
                program.toString())
            .redirectError(folder.resolve("nessie.log").toFile())
            .start();
    uri = process.inputReader(UTF_8).readLine();
    if (uri == null) {
      throw new IllegalStateException("Nessie did not start. Its log is in " + folder);
    }
    api =
        new NessieHttpClientBuilderImpl()
            .withUri(uri)
            .withClientName("URLConnection")
            .build(NessieApiV2.class);
  }

  /** The server, with no ref but {@code main}, which has no commit. */
  public static synchronized Nessie empty() {
    try {
      if (shared == null || !shared.process.isAlive()) {
        shared = new Nessie();
      }
      shared.clear();
      return shared;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void clear() throws IOException {
    Reference beginning = Detached.of(api.getConfig().getNoAncestorHash());
    for (Reference ref : api.getAllReferences().stream().toList()) {
      if (ref.getName().equals("main")) {
        api.assignReference().reference(ref).assignTo(beginning).assign();
      } else {
        api.deleteReference().reference(ref).delete();
      }
    }
  }

  public String uri() {
    return uri;
  }

  /** Nessie's own client, for doing what another program would. */
  public NessieApiV2 api() {
    return api;
  }
}
