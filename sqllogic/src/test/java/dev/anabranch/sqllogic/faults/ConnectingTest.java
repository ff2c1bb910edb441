package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.MockS3.Answer;
import dev.anabranch.storage.object.MemoryStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A connection that cannot work says why and what to do, soon, and changes nothing. */
@Timeout(60)
class ConnectingTest {
  @TempDir Path folder;
  private final MemoryStore objects = new MemoryStore();

  private static void assertRefused(
      String location, Map<String, String> properties, String state, String... words) {
    Client.assertFails(() -> new Client(location, properties).close(), state, words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                    | names no warehouse",
        "gs://bucket/lake      | is not a kind of location",
        "s3:/bucket            | s3://bucket/prefix",
        "s3://                 | s3://bucket/prefix",
        "mem:;read_only=true   | must follow a '?'",
        "mem:?read_only        | name=value",
        "mem:?read_only=maybe  | read_only cannot be"
      })
  void wrongUrl(String location, String words) {
    assertRefused(location, Map.of(), "08001", words);
  }

  @Test
  void folderThatHoldsSomethingElse() throws IOException {
    Path mine = Files.writeString(folder.resolve("thesis.txt"), "mine");
    assertRefused(folder.toString(), Map.of(), "08001", "thesis.txt", "an empty or a new folder");
    assertRefused(mine.toString(), Map.of(), "08001", "is a file");
    assertRefused(mine.resolve("lake").toString(), Map.of(), "08001", "Check the location");
    assertThat(folder.toFile().list()).containsExactly("thesis.txt");
    assertThat(mine).hasContent("mine");
  }

  @Test
  void startThatDoesNotExistCreatesNoWarehouse() {
    String lake = folder.resolve("lake").toString();
    assertRefused(lake, Map.of("read_only", "true"), "08001", "no warehouse");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "404, NoSuchBucket,          08001, Create it",
    "301, PermanentRedirect,     08001, client.region",
    "403, InvalidAccessKeyId,    28000, s3.access-key-id",
    "403, SignatureDoesNotMatch, 28000, s3.secret-access-key",
    "400, ExpiredToken,          28000, ExpiredToken",
    "403, AccessDenied,          28000, what they permit"
  })
  void refusalByS3(int status, String code, String state, String words) throws IOException {
    try (MockS3 s3 = new MockS3(objects)) {
      s3.meddle((request, proper) -> Answer.error(status, code));
      assertRefused(MockS3.LOCATION, s3.properties(), state, MockS3.LOCATION, words);
    }
  }

  @ParameterizedTest
  @CsvSource({"404, 08001, s3.endpoint", "200, 58001, anabranch.json"})
  void endpointThatIsAWebServer(int status, String state, String words) throws IOException {
    try (MockS3 s3 = new MockS3(objects)) {
      s3.meddle((request, proper) -> new Answer(status, "<html>Hello</html>".getBytes(UTF_8)));
      assertRefused(MockS3.LOCATION, s3.properties(), state, words);
    }
  }

  @Test
  void storeThatIgnoresTheCondition() throws IOException {
    try (MockS3 s3 = new MockS3(objects)) {
      s3.meddle(
          (request, proper) -> {
            Answer answer = proper.get();
            return answer.status() == 412 ? new Answer(200, new byte[0]) : answer;
          });
      assertRefused(MockS3.LOCATION, s3.properties(), "08001", "If-None-Match");
      assertThat(Image.of(objects).files()).isEmpty();
    }
  }

  @Test
  void ownServerNeedsNoRegion() throws IOException, SQLException {
    try (MockS3 s3 = new MockS3(objects)) {
      Map<String, String> properties = s3.properties();
      properties.remove("client.region");
      try (Client client = new Client(MockS3.LOCATION, properties)) {
        assertThat(client.run("SELECT current_branch()")).containsExactly("main");
      }
    }
  }

  @Test
  void s3ThatIsDown() throws IOException {
    try (Socket port = closedPort()) {
      assertRefused(
          MockS3.LOCATION,
          MockS3.propertiesFor(port.getLocalPort()),
          "08001",
          "refused",
          "s3.endpoint");
    }
  }

  @Test
  @Tag("servers")
  void hdfsThatIsDown() throws IOException {
    try (Socket port = closedPort()) {
      String location = "hdfs://127.0.0.1:" + port.getLocalPort() + "/lake";
      assertRefused(location, Map.of(), "08001", location, "refused");
    }
  }

  /** The port is ours, and nothing listens on it. */
  private static Socket closedPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }
}
