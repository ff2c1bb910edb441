package dev.anabranch.sqllogic.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's relative links and anchors resolve, and its index lists every page. */
class LinksTest {
  private static final Path ROOT = Path.of("..");
  private static final Path DOCS = ROOT.resolve("docs");
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (Path folder : List.of(ROOT, DOCS, ROOT.resolve("examples"))) {
      pages.addAll(pagesIn(folder));
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkResolves(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : find(RELATIVE_LINK, page)) {
      if (!resolves(page, link)) {
        broken.add(link);
      }
    }
    assertThat(broken).as("Broken links in %s", page).isEmpty();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path index = DOCS.resolve("README.md");
    assertThat(pagesIn(DOCS))
        .filteredOn(page -> !page.equals(index))
        .map(page -> page.getFileName().toString())
        .isNotEmpty()
        .isSubsetOf(find(RELATIVE_LINK, index));
  }

  private static boolean resolves(Path page, String link) throws IOException {
    String[] fileAndAnchor = link.split("#", 2);
    Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);
    if (fileAndAnchor.length == 1) {
      return Files.exists(target);
    }
    return Files.isRegularFile(target)
        && find(HEADING, target).stream()
            .map(LinksTest::anchorOf)
            .anyMatch(fileAndAnchor[1]::equals);
  }

  /** GitHub's rule: lower case, no punctuation, and hyphens for spaces. */
  private static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-');
  }

  /** The first group of each match outside code blocks. */
  private static List<String> find(Pattern pattern, Path page) throws IOException {
    String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> pagesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }
}
