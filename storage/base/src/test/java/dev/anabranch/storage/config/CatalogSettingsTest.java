package dev.anabranch.storage.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSettingsTest {
  private static ConnectionUrl url(String query) {
    return ConnectionUrl.parse("jdbc:anabranch:mem:?" + query, Map.of());
  }

  @Test
  void eachCatalogHasItsOwnProperties() {
    ConnectionUrl url =
        url(
            "rest.uri=http://a&rest.token=hush-a&catalog.B.type=REST&catalog.b.uri=http://b"
                + "&catalog.b.timeout=5&catalog.b.header.x=hush-b");
    List<CatalogSettings> catalogs = CatalogSettings.in(url.settings());
    assertThat(catalogs).extracting(CatalogSettings::name).containsExactly("b", "rest");
    assertThat(catalogs).extracting(CatalogSettings::type).containsOnly("rest");
    assertThat(catalogs).extracting(CatalogSettings::writable).containsOnly(false);
    assertThat(catalogs)
        .extracting(CatalogSettings::timeout)
        .containsExactly(Duration.ofSeconds(5), Duration.ofSeconds(30));
    assertThat(catalogs)
        .extracting(CatalogSettings::clientProperties)
        .containsExactly(Map.of("header.x", "hush-b"), Map.of("token", "hush-a"));
    assertThat(url.warnings()).isEmpty();
    assertThat(url.withoutSecrets()).contains("catalog.b.uri=http://b").doesNotContain("hush");
  }

  @Test
  void aUriWithASecretIsNotShown() {
    assertThat(
            url("catalog.a.uri=http://me:hush@a&catalog.b.uri=http://b?key=hush").withoutSecrets())
        .isEqualTo("jdbc:anabranch:mem:");
  }

  @ParameterizedTest
  @CsvSource({
    "catalog.a.uri=http://a, catalog.a.type",
    "catalog.a.type=glue&catalog.a.uri=http://a, hive or rest",
    "catalog.a.type=rest, catalog.a.uri",
    "catalog.a.type=rest&catalog.a.uri=http://a&catalog.a.timeout=0, catalog.a.timeout",
    "catalog.a.type=rest&catalog.a.uri=http://a&catalog.a.writable=yes, catalog.a.writable",
    "catalog.a.type=rest&catalog.a.uri=http://a&catalog.A.uri=http://b, given twice",
    "catalog.Lake.type=rest&catalog.Lake.uri=http://a, another name",
    "catalog.sys.type=rest&catalog.sys.uri=http://a, cannot be named",
    "catalog.lake@dev.type=rest&catalog.lake@dev.uri=http://a, cannot be named",
    "catalog.rest.type=rest&catalog.rest.uri=http://a&rest.uri=http://b, both attach",
  })
  void aMistakeIsNamed(String query, String cause) {
    assertThatThrownBy(() -> CatalogSettings.in(url(query).settings())).hasMessageContaining(cause);
  }
}
