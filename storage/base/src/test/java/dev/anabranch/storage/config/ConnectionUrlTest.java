package dev.anabranch.storage.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.storage.error.AnabranchException;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionUrlTest {
  private static ConnectionUrl parse(String rest) {
    return ConnectionUrl.parse("jdbc:anabranch:" + rest, Map.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"./lake", "C:\\data\\lake", "mem:", "/a b/100%/R&D", "hdfs://nn:8020/u/a@b"})
  void theLocationIsTakenAsWritten(String location) {
    assertThat(parse(location + "?branch=dev").settings().location()).isEqualTo(location);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "100, 100",
    "1kb, 1024",
    "512MB, 536870912",
    "1.5 GiB, 1610612736",
    "2g, 2147483648"
  })
  void sizesHaveUnits(String size, long bytes) {
    assertThat(parse("mem:?cache_size=" + size).settings().bytes(Property.CACHE_SIZE))
        .isEqualTo(bytes);
  }

  @Test
  void valuesAreDecodedAndTheUrlWins() {
    ConnectionUrl url =
        ConnectionUrl.parse(
            "jdbc:anabranch:mem:?branch=a%26b&time_zone=+02:00&read_only=TRUE&",
            Map.of("branch", "other", "schema", "s", "user", "", "password", ""));
    assertThat(url.settings().text(Property.BRANCH)).isEqualTo("a&b");
    assertThat(url.settings().text(Property.SCHEMA)).isEqualTo("s");
    assertThat(url.settings().text(Property.USER)).isEqualTo(System.getProperty("user.name"));
    assertThat(url.settings().timeZone()).isEqualTo(ZoneOffset.ofHours(2));
    assertThat(url.settings().flag(Property.READ_ONLY)).isTrue();
    assertThat(url.warnings()).isEmpty();
  }

  @Test
  void anUnknownPropertyWarnsWithTheNearestName() {
    assertThat(parse("mem:?brnach=dev&hadoop.dfs.replication=1").warnings())
        .containsExactly(
            "The property 'brnach' is unknown and was ignored. Did you mean 'branch'?");
  }

  @Test
  void theShownUrlHasNoSecret() {
    ConnectionUrl url =
        parse(
            "s3://b/p?s3.secret-access-key=hush&branch=dev&hadoop.token=hush&s3.secrt=hush&s3.endpoint=http://me:hush@localhost");
    assertThat(url.withoutSecrets()).isEqualTo("jdbc:anabranch:s3://b/p?branch=dev");
    assertThat(url.toString()).doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 08001, names no warehouse",
    "mem:?threads=0, 08001, from 1 to 1024",
    "mem:?read_only=yes, 08001, true or false",
    "mem:?memory_limit=lots, 08001, such as 512MB",
    "mem:?memory_limit=9999999999TB, 08001, such as 512MB",
    "mem:?time_zone=Mars/Olympus, 08001, Europe/Paris",
    "mem:?branch=, 08001, branch",
    "mem:?s3.secret-access-key=a&hush, 08001, number 2",
    "mem:?s3.secret-access-key=%hush, 08001, %25",
    "s3://key:hush/hush@bucket/p, 08001, credentials",
    "s3://bucket/p;s3.secret-access-key=hush, 08001, must follow a '?'",
    "mem:?sandbox=, 08001, sandbox"
  })
  void aBadUrlIsRefusedWithoutItsSecrets(String rest, String state, String text) {
    AnabranchException error = catchThrowableOfType(AnabranchException.class, () -> parse(rest));
    assertThat(error.state().code()).isEqualTo(state);
    assertThat(error).hasMessageContaining(text).hasMessageNotContaining("hush").hasNoCause();
  }
}
