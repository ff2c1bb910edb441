package dev.anabranch.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the protocol asks for, with requests that Iceberg's own client does not send. */
class RestStatusesTest {
  private static final String VIEW =
      """
      {'name': 'v', 'properties': {}, 'schema': {'type': 'struct', 'fields': []},
       'view-version': {'version-id': 1, 'timestamp-ms': 1, 'schema-id': 0, 'summary': {},
                        'default-namespace': [], 'representations': [%s]}}""";

  private RestApi api;

  @BeforeEach
  void open(@TempDir Path folder) {
    api = new RestApi(new Settings(folder.toString(), Map.of()), true);
  }

  @AfterEach
  void close() {
    api.close();
  }

  private int post(String path, String json) {
    return api.answer(
            "POST",
            "/v1/bWFpbg/namespaces/public/" + path,
            Map.of(),
            json.replace('\'', '"').getBytes(UTF_8))
        .status();
  }

  @Test
  void aMalformedViewIsTheClientsFault() {
    assertThat(post("views", VIEW.formatted(""))).isEqualTo(400);
    assertThat(post("views", VIEW.formatted("{'type': 'plan'}"))).isEqualTo(400);
    assertThat(
            post("views", VIEW.formatted("{'type': 'sql', 'dialect': 'trino', 'sql': 'SELECT 1'}")))
        .isEqualTo(200);
    assertThat(
            post("views/v", "{'updates': [{'action': 'remove-snapshots', 'snapshot-ids': [1]}]}"))
        .isEqualTo(400);
  }

  @Test
  void aNamespacesPropertiesChangeTogetherOrNotAtAll() {
    assertThat(post("properties", "{'updates': {'a': '1'}, 'removals': ['a']}")).isEqualTo(422);
    assertThat(post("properties", "{'updates': {'a': '1'}}")).isEqualTo(200);
    assertThat(post("properties", "{'updates': {'b': '2'}, 'removals': ['a']}")).isEqualTo(200);
    // The prefix is main~1.
    RestApi.Answer before =
        api.answer("GET", "/v1/bWFpbn4x/namespaces/public", Map.of(), new byte[0]);
    assertThat(new String(before.body(), UTF_8)).contains("\"a\"").doesNotContain("\"b\"");
  }
}
