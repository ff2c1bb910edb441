package dev.anabranch.storage.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpProxyTest {
  private static final URI TARGET = URI.create("https://s3.test");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      https://a.s3.test      | ''              | secure:3128
      http://a.s3.test       | ''              | plain:80
      https://a.s3.test      | other, .S3.test | none
      https://a.s3.test      | s3.test         | none
      https://as3.test       | s3.test,        | secure:3128
      https://a.s3.test      | *               | none
      https://a.s3.test:9000 | a.s3.test:9000  | none
      https://a.s3.test:9000 | a.s3.test:1     | secure:3128
      http://localhost:9000  | ''              | none
      https://127.0.0.1      | ''              | none
      https://[::1]:9000     | ''              | none
      """)
  void theSchemeChoosesAndNoProxyExempts(URI target, String exempt, String expected) {
    Map<String, String> environment =
        Map.of("HTTPS_PROXY", "http://secure:3128/", "http_proxy", "plain", "NO_PROXY", exempt);
    assertThat(HttpProxy.inEnvironment(target, environment).map(Object::toString).orElse("none"))
        .isEqualTo(expected);
  }

  @Test
  void aPasswordIsDecodedAndNeverShown() {
    assertThat(HttpProxy.inEnvironment(TARGET, Map.of("HTTPS_PROXY", "http://ada:h%40+s@h%@p:1")))
        .contains(new HttpProxy("p", 1, "ada", "h@+s@h%"));
    assertThatThrownBy(
            () -> HttpProxy.inEnvironment(TARGET, Map.of("HTTPS_PROXY", "socks5://ada:hush@p:1")))
        .hasMessageContaining("HTTPS_PROXY")
        .hasMessageNotContaining("hush");
  }
}
