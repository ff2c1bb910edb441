package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.ALL_JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class JarContentsIT {
  private static final String THIRD_PARTY = "META-INF/third-party/";

  /** The group, the artifact and the version. */
  private static final Pattern LIBRARY =
      Pattern.compile("(?m)^ +([^: ]+):([^:]+):jar:(?:[^:\\s]+:)?([^:\\s]+)");

  private static String text(Path jar, String entry) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return new String(zip.getInputStream(zip.getEntry(entry)).readAllBytes(), UTF_8);
    }
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  /** The first three folders of each class that could meet another version of itself. */
  private static List<String> foreignPackages(Path jar) throws IOException {
    return entries(jar).stream()
        .filter(name -> name.endsWith(".class") && !name.startsWith("dev/anabranch/"))
        .map(name -> name.replaceFirst("^((?:[^/]+/){0,3}).*", "$1"))
        .distinct()
        .toList();
  }

  @Test
  void theSmallJarStaysUnder80Megabytes() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(80_000_000);
  }

  @Test
  void onlyWhatBindsByNameKeepsItsName() throws IOException {
    assertThat(foreignPackages(JAR)).containsOnly("com/github/luben/", "org/jline/nativ/");
    assertThat(foreignPackages(ALL_JAR))
        .containsOnly(
            "com/github/luben/", "org/jline/nativ/", "org/apache/hadoop/", "org/xerial/snappy/");
  }

  @Test
  void theSparkJarHoldsTheCatalogAndUsesSparksIceberg() throws IOException {
    Path jar = JAR.resolveSibling("anabranch-spark.jar");
    assertThat(foreignPackages(jar)).isEmpty();
    assertThat(entries(jar))
        .contains("dev/anabranch/storage/catalog/AnabranchCatalog.class", "META-INF/NOTICE")
        .noneMatch(name -> name.startsWith("dev/anabranch/shaded/org/apache/iceberg/"))
        .filteredOn(name -> name.endsWith(".class"))
        .allMatch(name -> name.matches("dev/anabranch/(storage|shaded)/.*"));
  }

  @Test
  void eachJarListsItsOwnLibraries() throws IOException {
    String[] large = {
      "org.apache.hadoop:", "org.apache.hive:", "org.apache.kafka:", "io.debezium:"
    };
    assertThat(text(ALL_JAR, THIRD_PARTY + "libraries.txt")).contains(large);
    assertThat(text(JAR, THIRD_PARTY + "libraries.txt"))
        .contains("org.apache.calcite:")
        .doesNotContain(large);
  }

  /** A service of the JDK's would change how the whole application parses XML or finds files. */
  @Test
  void theOnlyServiceOfferedToTheJdkIsTheDriver() throws IOException {
    for (Path jar : List.of(JAR, ALL_JAR)) {
      assertThat(entries(jar))
          .filteredOn(name -> name.matches("META-INF/services/(javax?|jdk|sun)\\..*"))
          .containsExactly("META-INF/services/java.sql.Driver");
    }
  }

  @Test
  void frameworksFindTheirPlugInsAndNoLibrarysOwn() throws IOException {
    String services = "META-INF/services/org.hibernate.";
    for (Path jar : List.of(JAR, ALL_JAR)) {
      assertThat(text(jar, services + "engine.jdbc.dialect.spi.DialectResolver").strip())
          .isEqualTo("dev.anabranch.jdbc.hibernate.AnabranchDialectResolver");
      assertThat(text(jar, services + "service.spi.ServiceContributor").strip())
          .isEqualTo("dev.anabranch.jdbc.hibernate.PostgresDialectSubstitution");
      assertThat(text(jar, "META-INF/spring.factories").lines())
          .isNotEmpty()
          .allMatch(line -> line.contains("=dev.anabranch.jdbc.spring."));
    }
  }

  /** Spring, for one, takes the first {@code messages.properties} on the class path as its own. */
  @Test
  void noFileAtTheRootHasAnEverydayName() throws IOException {
    for (Path jar : List.of(JAR, ALL_JAR)) {
      assertThat(entries(jar))
          .noneMatch(name -> name.matches("(application|messages|log4j2?|logback|logging)\\..*"));
    }
  }

  @Test
  void eachLibraryShipsItsLicenceOrIsNamedInTheNotice() throws IOException {
    List<String> entries = entries(ALL_JAR);
    List<String> words = List.of(text(ALL_JAR, "META-INF/NOTICE").split("[\\s,()]+"));
    List<MatchResult> libraries =
        LIBRARY.matcher(text(ALL_JAR, THIRD_PARTY + "libraries.txt")).results().toList();
    assertThat(libraries).isNotEmpty();
    assertThat(libraries)
        .filteredOn(library -> !words.contains(library.group(1)))
        .filteredOn(
            library -> {
              String folder = THIRD_PARTY + library.group(2) + "-" + library.group(3);
              return entries.stream().noneMatch(name -> name.startsWith(folder));
            })
        .extracting(library -> library.group(1) + ":" + library.group(2))
        .as("libraries whose group NOTICE must name, under their licence")
        .isEmpty();
    assertThat(entries(JAR))
        .contains("META-INF/LICENSE", "META-INF/NOTICE", THIRD_PARTY + "libraries.txt");
  }
}
