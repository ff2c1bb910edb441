package dev.anabranch.jdbc.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding one's way through the history and the tables, and back. */
class NavigationBrowserTest extends InBrowser {
  @Test
  void showsRowsAtAnyRef() throws IOException, SQLException {
    visit(new Shop("mem:" + UUID.randomUUID()).open(), "#tables");
    browser.click("orders");
    assertThat(browser.texts("tbody")).hasSize(50);
    browser.screenshot("tables");
    browser.click("Show more");
    assertThat(browser.texts("tbody")).hasSize(122);
    browser.type(".field input", SELECT_ALL + "v1.0" + ENTER);
    browser.click("cups");
    browser.click("cups");
    assertThat(browser.texts(".facts")).containsExactly("at v1.0120 rows");
    assertThat(browser.texts("td:nth-child(3)").subList(0, 40)).containsOnly("3");
    browser.type(".field input", SELECT_ALL + "v1.2" + ENTER);
    assertThat(browser.texts(".problem")).singleElement().asString().contains("no branch or tag");
    assertThat(browser.errors()).singleElement().asString().contains("400");
  }

  @Test
  void keepsThePlaceInATable() throws IOException, SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run(
        "ada",
        "CREATE TABLE t AS SELECT %s FROM generate_series(1, 120) g(n)"
            .formatted(columns(30, "n AS c%d")));
    visit(warehouse, "#tables");
    String place = "[e.scrollLeft, e.scrollTop, e.querySelectorAll('tbody').length].join()";
    browser.scroll(".scroll", 600, 300);
    browser.click("Show more");
    assertThat(browser.of(".scroll", place).asText()).isEqualTo("600,300,120");
    browser.click("c18");
    browser.click("c18");
    assertThat(browser.of(".scroll", place).asText()).isEqualTo("600,300,120");
    browser.click("History");
    browser.back();
    assertThat(browser.of(".scroll", place).asText()).isEqualTo("600,300,120");

    warehouse.run("ada", "ALTER TABLE t ADD COLUMN c0 INT DEFAULT 0 FIRST");
    browser.reload();
    assertThat(browser.of(".scroll", place).asText()).isEqualTo("600,300,120");
    assertThat(browser.texts("[aria-sort] .name")).containsExactly("c18 ↓");
    assertThat(browser.texts("td:last-child")).startsWith("120", "119");
    warehouse.run("ada", "ALTER TABLE t DROP COLUMN c18");
    browser.reload();
    assertThat(browser.texts(".facts .pill"))
        .containsExactly("Not sorted: there is no column c18 here");
  }

  @Test
  void keepsThePlaceInTheHistory() throws IOException {
    withHistory(
        700,
        5,
        url -> {
          browser.open(url);
          scrollTo(450, "Commit 250");
          browser.click("Commit 245");
          String address = browser.of("main", "location.href").asText();
          browser.click("Browse tables");
          browser.back();
          assertChosenInPlace("Commit 245");
          browser.click("Commit 243");
          browser.reload();
          assertChosenInPlace("Commit 243");
          browser.back();
          assertChosenInPlace("Commit 245");
          browser.click("Compare");
          browser.click("History");
          assertChosenInPlace("Commit 245");

          // Under another host name the browser remembers nothing, as with a link from someone
          // else.
          browser.open(address.replace("127.0.0.1", "localhost"));
          assertThat(browser.shows(".commit[aria-current=true]")).isTrue();
        });
  }

  private void assertChosenInPlace(String message) throws IOException {
    assertThat(browser.texts("h1, [aria-current=true] .subject")).containsExactly(message, message);
    assertThat(browser.of(".commits", "e.scrollTop").asInt()).isEqualTo(450 * 44);
  }

  @Test
  void explainsAVacuumedCommit(@TempDir Path folder) throws IOException, SQLException {
    Shop warehouse = new Shop(folder.toString());
    warehouse.run(
        "ada",
        "CREATE TABLE t (n INT PRIMARY KEY) AS VALUES (1); INSERT OVERWRITE t VALUES (2); VACUUM CATALOG RETAIN 0 SECONDS");
    String url = visit(warehouse, "");
    assertThat(browser.texts(".verdict"))
        .singleElement()
        .asString()
        .contains("vacuum", "the commit before");
    browser.click("CREATE TABLE");
    assertThat(browser.texts(".verdict"))
        .singleElement()
        .asString()
        .contains("vacuum", "This commit's data");
    browser.click("Tables");
    browser.clickOn("td");
    assertThat(browser.texts(".trail .subject"))
        .singleElement()
        .asString()
        .startsWith("Vacuumed history");
    assertThat(browser.errors()).isEmpty();
    for (String address : List.of("#tables?ref=main~1", "#compare?from=main&to=main~1")) {
      browser.open(url + address);
      assertThat(browser.texts(".problem"))
          .singleElement()
          .asString()
          .contains("has been vacuumed");
      assertThat(browser.errors()).singleElement().asString().contains("400");
    }
  }

  @Test
  void neverHidesMainsLabel() throws IOException, SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run("ada", columns(5, "CREATE BRANCH a-rather-long-name-%d").replace(',', ';'));
    visit(warehouse, "");
    assertThat(browser.texts(".commit .ref")).startsWith("main").endsWith("+3");
    assertThat(browser.shows(".commit .ref")).isTrue();
  }

  @Test
  void drawsEveryLane() throws IOException {
    withHistory(
        150,
        30,
        url -> {
          browser.open(url);
          scrollTo(40, "Commit 110");
          String linesAtTheTop =
              "new Set([...e.querySelectorAll('path')].flatMap(path => path.getAttribute('d').match(/M\\d+ 0/g) ?? [])).size";
          assertThat(browser.of(".commit:last-child", linesAtTheTop).asInt())
              .isGreaterThanOrEqualTo(30);
          assertThat(
                  browser
                      .of(
                          ".commit:last-child > svg",
                          "e.getBBox().x + e.getBBox().width <= e.clientWidth")
                      .asBoolean())
              .isTrue();
          browser.screenshot("lanes");
        });
  }

  @Test
  void readsAndDrawsOnlyWhatIsInSightOfALongHistory() throws IOException {
    withHistory(
        100_000,
        5,
        url -> {
          browser.open(url);
          browser.screenshot("long-history");
          String countPages =
              "performance.getEntriesByType('resource').filter(one => one.name.includes('/api/log')).length";
          assertThat(browser.of("main", countPages).asInt()).isEqualTo(1);
          scrollTo(2000, "Commit 98000");
          assertThat(browser.texts(".commit")).hasSizeLessThan(50);
          assertThat(browser.of("main", countPages).asInt()).isEqualTo(2000 / CommitGraph.PAGE + 1);
        });
  }

  private void scrollTo(int row, String message) throws IOException {
    browser.await(
        """
        const done = arguments[0], list = document.querySelector(".commits");
        const look = () => {
          list.scrollTop = %1$d * 44;
          if (list.scrollTop === %1$d * 44 && list.textContent.includes("%2$s")) done();
          else requestAnimationFrame(look);
        };
        look();"""
            .formatted(row, message));
  }

  private interface Visit {
    void of(String url) throws IOException;
  }

  private static void withHistory(int commits, int lines, Visit visit) throws IOException {
    Settings settings = new Settings("mem:" + UUID.randomUUID(), Map.of());
    ObjectStore store = ObjectStores.open(settings.location(), settings);
    try (Warehouse warehouse = Warehouse.open(store, settings);
        Console console = new Console(settings, 0)) {
      NumberedLog log = NumberedLog.open(store, "", "ada", warehouse.ioPool());
      grow(warehouse, new CommitStore(store, log.objects()), commits, lines);
      visit.of(console.url());
      warehouse.shutdown();
    }
  }

  /** Writes commits on several lines that merge now and then, and only then moves refs. */
  private static void grow(Warehouse warehouse, CommitStore commits, int count, int lines) {
    Ref main = warehouse.versions().ref(Ref.MAIN);
    Commit first = commits.read(main.hash());
    Commit[] heads = new Commit[lines];
    Arrays.fill(heads, first);
    CatalogState state = warehouse.versions().stateOf(first);
    for (int i = 1; i <= count; i++) {
      int line = i % heads.length;
      Commit merged = i % 7 == 0 ? heads[(line + 2) % heads.length] : null;
      CommitDraft draft = new CommitDraft(state, "Commit " + i, merged, null, null, false);
      heads[line] = commits.write(heads[line], draft, "ada");
    }
    warehouse.versions().assignRef(main, heads[0].hash());
    for (int line = 1; line < heads.length; line++) {
      warehouse.versions().createRef(new Ref("line-" + line, Ref.Type.BRANCH, heads[line].hash()));
    }
  }
}
