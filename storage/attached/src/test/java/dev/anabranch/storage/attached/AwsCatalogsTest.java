package dev.anabranch.storage.attached;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only settings are worked out here: no client is made. */
class AwsCatalogsTest {
  private static Map<String, String> configured(
      Map<String, String> given, Map<String, String> connection) {
    Map<String, String> client = new HashMap<>(given);
    AwsCatalogs.configureSigning(client, new Settings("", connection));
    return client;
  }

  @ParameterizedTest
  @CsvSource({
    "https://glue.eu-west-1.amazonaws.com/iceberg,        glue,     eu-west-1",
    "https://glue-fips.us-east-2.amazonaws.com/iceberg,   glue,     us-east-2",
    "https://s3tables.cn-north-1.amazonaws.com.cn/iceberg, s3tables, cn-north-1",
    "https://glue.eu-west-1.amazonaws.com.test/iceberg,,"
  })
  void anAddressOfAwsNamesItsServiceAndRegion(String uri, String service, String region) {
    Map<String, String> client = configured(Map.of("uri", uri), Map.of("client.region", "other"));
    assertThat(client.get("rest.signing-name")).isEqualTo(service);
    assertThat(client.get("rest.signing-region")).isEqualTo(region);
    assertThat(client.containsKey("rest.auth.type")).isEqualTo(service != null);
    assertThat(AwsCatalogs.isGlueOrS3Tables(client)).isEqualTo(service != null);
  }

  @Test
  void theKeysOfAnotherStoreDoNotSign() {
    Map<String, String> signed = Map.of("rest.sigv4-enabled", "true");
    assertThat(configured(signed, Map.of("s3.access-key-id", "a")))
        .containsEntry("rest.access-key-id", "a");
    assertThat(
            configured(signed, Map.of("s3.access-key-id", "a", "s3.endpoint", "http://127.0.0.1")))
        .doesNotContainKey("rest.access-key-id");
  }
}
