package dev.anabranch.storage.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalPathsTest {
  private static final String HOME = System.getProperty("user.home");

  @TempDir Path folder;

  @Test
  void aTildeIsTheHomeFolderOnlyAsTheFirstName() {
    assertThat(LocalPaths.resolve("~")).isEqualTo(HOME);
    assertThat(LocalPaths.resolve("~/in/*.csv")).isEqualTo(HOME + "/in/*.csv");
    assertThat(List.of("~lake", "./~/lake", "s3://b/~/My%20Lake", "/My%20Lake", "file://host/x"))
        .allSatisfy(same -> assertThat(LocalPaths.resolve(same)).isEqualTo(same));
  }

  @Test
  void aUriIsThePathThatItWasMadeOf() {
    for (String name : List.of("My Lake", "a+b", "100%", "%20", "[old] #1", "a&b=c;d")) {
      Path path = folder.resolve(name);
      assertThat(Path.of(LocalPaths.resolve(path.toUri().toString()))).isEqualTo(path);
      assertThat(Path.of(LocalPaths.resolve(path.toFile().toURI().toString()))).isEqualTo(path);
    }
    assertThat(LocalPaths.resolve("file:///%EA%B9%8C%EC%B9%98")).isEqualTo("/까치");
    assertThat(LocalPaths.resolve("FILE://localhost/100%/a%20b")).isEqualTo("/100%/a%20b");
    assertThat(LocalPaths.resolve("file:/50%ab")).isEqualTo("/50%ab");
    assertThat(LocalPaths.resolve("file:///C:/My%20Lake")).isEqualTo("C:/My Lake");
  }

  @Test
  void whatExistsUnderTheLiteralNameIsKept() throws IOException {
    Files.createDirectories(folder.resolve("~/lake"));
    Files.createDirectories(folder.resolve("~/old"));
    Files.createDirectories(folder.resolve("home/lake"));

    assertThat(choose("lake")).isEqualTo(folder + "/~/lake");
    assertThat(choose("old/*.csv")).isEqualTo(folder + "/~/old/*.csv");
    assertThat(choose("new")).isEqualTo(folder + "/home/new");
    assertThat(choose("new/deeper")).isEqualTo(folder + "/home/new/deeper");
  }

  private String choose(String below) {
    return LocalPaths.choose(folder + "/~/" + below, folder + "/home/" + below);
  }

  @Test
  void settingsHoldResolvedPaths() {
    Settings settings = new Settings("~/new-lake", Map.of("temp_directory", "file:///new%20temp"));

    assertThat(settings.location()).isEqualTo(HOME + "/new-lake");
    assertThat(settings.text(Property.TEMP_DIRECTORY)).isEqualTo("/new temp");
  }
}
