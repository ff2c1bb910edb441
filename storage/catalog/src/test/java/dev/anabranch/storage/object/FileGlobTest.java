package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.glob.FileGlob;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Links need a privilege there")
class FileGlobTest {
  @TempDir Path folder;
  private final List<String> listed = new ArrayList<>();

  @Test
  void onlyFoldersThatCanMatchAreListed() throws IOException {
    write("a.csv", "2024/eu/b.csv", "2025/eu/c.csv", "2025/eu/old/d.csv", "2025/us/e.csv");
    write("locked/f.csv", "2025/.git/g.csv");

    assertThat(find("*.csv")).containsExactly("a.csv");
    assertThat(listed).containsExactly("");
    assertThat(find("20*5/e?/*.csv")).containsExactly("2025/eu/c.csv");
    assertThat(listed).containsExactly("20", "2025/e", "2025/eu/");
    assertThat(find("2025")).hasSize(3);
    assertThat(listed).containsExactlyInAnyOrder("2025/", "2025/eu/", "2025/eu/old/", "2025/us/");
    assertThat(find("a.csv")).containsExactly("a.csv");
    assertThat(listed).isEmpty();
  }

  @Test
  void aFolderThatCanMatchMustBeReadable() throws IOException {
    write("open/a.csv", "locked/b.csv");

    for (String glob : List.of("*/*.csv", "**/*.csv", "", "locked")) {
      assertFails(SqlState.IO_ERROR, "locked/: permission denied", () -> find(glob));
    }
  }

  @Test
  void aStoreWithoutFoldersIsListedOnceBelowTwoStars() {
    MemoryStore objects = new MemoryStore();
    Stream.of("a/x/1.csv", "a/y/z/2.csv", "b/3.csv").forEach(key -> objects.put(key, new byte[1]));

    assertThat(find(objects, "[a]/**/*.csv")).containsExactly("a/x/1.csv", "a/y/z/2.csv");
    assertThat(listed).containsExactly("", "a/**");
  }

  @Test
  void hiddenNamesMustBeSpelledOut() throws IOException {
    write("a.csv", "_b.csv", ".c.csv", "x/_meta/d.csv", "_day=1/e.csv", "_tmp/f.csv");

    assertThat(find("")).containsExactly("_day=1/e.csv", "a.csv");
    assertThat(find("*.csv")).containsExactly("a.csv");
    assertThat(find("_*.csv")).containsExactly("_b.csv");
    assertThat(find("*/_meta/*")).containsExactly("x/_meta/d.csv");
    assertThat(find("_tmp")).containsExactly("_tmp/f.csv");
  }

  @Test
  void wildcardsMayBePartOfAName() throws IOException {
    write("data [old]/a.csv", "b[1].csv", "b1.csv", "why?.csv", "why1.csv");

    for (String glob : List.of("data [old]", "data [old]/", "data [old]/*.csv")) {
      assertThat(find(glob)).containsExactly("data [old]/a.csv");
    }
    assertThat(find("b[1].csv")).containsExactly("b[1].csv");
    assertThat(find("why?.csv")).containsExactly("why?.csv");
  }

  @Test
  void linksAreFollowedAndNoFolderCountsTwice() throws IOException {
    write("in/v2/a.csv", "elsewhere/b.csv", "aside.csv");
    link("in/latest", "v2");
    link("in/mounted", "../elsewhere");
    link("in/up", "..");
    link("elsewhere/back", "../in");

    assertThat(find("in")).containsExactly("in/mounted/b.csv", "in/v2/a.csv");
    assertThat(find("in/*/*.csv")).containsExactly("in/mounted/b.csv", "in/v2/a.csv");
    assertThat(find("in/**/latest/*")).containsExactly("in/latest/a.csv");
  }

  @Test
  void aBrokenLinkFailsOnlyTheGlobsThatMatchIt() throws IOException {
    write("a.csv");
    link("b.json", "gone");

    assertThat(find("*.csv")).containsExactly("a.csv");
    assertFails(SqlState.MISSING_FILE, "b.json leads to nothing", () -> find("*.json"));
  }

  @Test
  void aFolderIsFoundWithoutTheRightToReadItsName() {
    ObjectStore store =
        new ForwardingStore(new MemoryStore()) {
          @Override
          public Optional<Listed> describe(String key) {
            throw SqlState.BAD_CREDENTIALS.error("Access denied");
          }
        };
    store.put("in/a.csv", new byte[1]);

    assertThat(find(store, "in")).containsExactly("in/a.csv");
    assertFails(SqlState.BAD_CREDENTIALS, "denied", () -> find(store, "secret.csv"));
  }

  @Test
  void aBucketAloneIsAFolder() {
    assertThat(FileGlob.parse("s3://bucket")).isEqualTo(new FileGlob("s3://bucket/", ""));
  }

  /**
   * The JDK's globs are ours, except that its two stars and a slash stand for at least a folder.
   */
  @Test
  void randomGlobsFindWhatTheJdkMatches() throws IOException {
    Random random = new Random(13);
    Set<String> keys = new TreeSet<>();
    MemoryStore objects = new MemoryStore();
    while (keys.size() < 60) {
      keys.add(path(random, List.of("a", "b", "ab", "ba"), List.of("a.x", "b.x", "ab.y")));
    }
    write(keys.toArray(String[]::new));
    keys.forEach(key -> objects.put(key, new byte[1]));

    for (int round = 0; round < 300; round++) {
      String glob =
          path(
              random,
              List.of("a", "ab", "*", "a*", "*a", "?", "[ab]", "[!a]*", "**"),
              List.of("*", "*.x", "a*", "?.x", "**", "a**.y", "**.x"));
      PathMatcher oracle =
          FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{,**/}"));
      List<String> expected = keys.stream().filter(key -> oracle.matches(Path.of(key))).toList();

      assertThat(find(glob)).as(glob).isEqualTo(expected);
      assertThat(find(objects, glob)).as(glob).isEqualTo(expected);
    }
  }

  private static String path(Random random, List<String> folders, List<String> names) {
    return random
            .ints(random.nextInt(4), 0, folders.size())
            .mapToObj(i -> folders.get(i) + "/")
            .collect(Collectors.joining())
        + names.get(random.nextInt(names.size()));
  }

  private List<String> find(String glob) {
    return find(new DiskStore(folder, new Disk()), glob);
  }

  /** Permissions do not hold for root, so the store itself refuses the folder "locked". */
  private List<String> find(ObjectStore store, String glob) {
    listed.clear();
    ObjectStore noting =
        new ForwardingStore(store) {
          @Override
          public FolderListing listFolder(String prefix, Predicate<String> wanted) {
            if (prefix.startsWith("locked/")) {
              throw StoreErrors.of("list", prefix, new AccessDeniedException(prefix));
            }
            listed.add(prefix);
            return super.listFolder(prefix, wanted);
          }

          @Override
          public Stream<Listed> list(String prefix) {
            listed.add(prefix + "**");
            return super.list(prefix);
          }
        };
    return new FileGlob(store.root(), glob)
        .find(noting).stream().map(ObjectStore.Listed::key).toList();
  }

  private void write(String... keys) throws IOException {
    for (String key : keys) {
      Files.createDirectories(folder.resolve(key).getParent());
      Files.writeString(folder.resolve(key), "x");
    }
  }

  private void link(String name, String target) throws IOException {
    Files.createSymbolicLink(folder.resolve(name), Path.of(target));
  }
}
