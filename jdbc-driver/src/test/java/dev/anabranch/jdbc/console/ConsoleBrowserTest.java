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
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the page as a person would, and leaves screenshots in {@code target/screenshots}. */
@Tag("servers")
class ConsoleBrowserTest {
  private static final String DOWN = "\uE015";
  private static final String SELECT_ALL = "\uE009a\uE000";
  private static final String ENTER = "\uE007";

  private static Browser browser;
  private static Console console;

  @BeforeAll
  static void start() throws IOException, SQLException {
    console = new Console(new Shop("mem:tea-shop").open().readOnly(), 0);
    browser = new Browser();
  }

  @AfterEach
  void hadNoErrors() throws IOException {
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  static void stop() throws IOException {
    console.close();
    browser.close();
  }

  @Test
  void showsTheGraphAndACommitsChanges() throws IOException {
    browser.open(console.url());
    assertThat(browser.texts(".commit .ref"))
        .containsExactly("discounts", "main", "v1.1", "load/day-2", "spring-range", "v1.0");
    browser.click("Prepare the spring range");
    assertThat(browser.texts(".to .marked"))
        .containsExactlyInAnyOrder("9.10", "South Africa", "260");
    assertThat(browser.texts("pre.to")).singleElement().asString().contains("stock < 50");
    browser.screenshot("history");
    browser.type(".commits", DOWN);
    assertThat(browser.texts("h1")).singleElement().asString().contains("priced");
  }

  @Test
  void showsRowsAtAnyRef() throws IOException {
    browser.open(console.url() + "/#tables");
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
  void showsConflicts() throws IOException {
    browser.open(console.url() + "/#compare?from=main&to=discounts");
    assertThat(browser.texts(".source .marked")).containsExactlyInAnyOrder("7.50", "4.90");
    assertThat(browser.texts(".target .null")).containsExactly("deleted");
    browser.screenshot("compare");
    browser.click("Only what");
    assertThat(browser.texts(".counts")).containsExactly("~3");
  }

  @Test
  void showsMarkupAsText(@TempDir Path folder) throws IOException, SQLException {
    String markup = "<img src=x>&amp;#'";
    Shop shop = new Shop(folder.toString());
    shop.run(
        markup,
        """
        CREATE BRANCH "%1$s"; USE BRANCH "%1$s"; BEGIN;
        CREATE TABLE "%1$s" AS SELECT '%2$s' AS "%1$s"; COMMIT MESSAGE '%2$s'"""
            .formatted(markup, markup.replace("'", "''")));
    try (Console other = new Console(shop.readOnly(), 0)) {
      browser.open(other.url());
      assertThat(browser.texts("h1, .pane .ref, .facts b, th .name, td"))
          .hasSize(5)
          .containsOnly(markup);
      browser.click("Browse tables");
      assertThat(browser.texts(".relations a, td")).containsExactly(markup, markup);
      browser.click("Compare");
      assertThat(browser.texts("td")).containsExactly(markup);
      assertThat(browser.texts("main img")).isEmpty();
    }
  }

  @Test
  void readsAndDrawsOnlyWhatIsInSightOfALongHistory() throws IOException {
    Settings settings = new Settings("mem:long-history", Map.of());
    ObjectStore store = ObjectStores.open(settings.location(), settings);
    try (Warehouse warehouse = Warehouse.open(store, settings);
        Console other = new Console(settings, 0)) {
      NumberedLog log = NumberedLog.open(store, "", "ada", warehouse.ioPool());
      grow(warehouse, new CommitStore(store, log.objects()), 100_000);
      browser.open(other.url());
      browser.screenshot("long-history");
      String countPages =
          "arguments[0](performance.getEntriesByType('resource').filter(e => e.name.includes('/api/log')).length)";
      assertThat(browser.await(countPages).asInt()).isEqualTo(1);
      browser.await(
          """
          const done = arguments[0], list = document.querySelector(".commits");
          const poll = setInterval(() => {
            list.scrollTop = 2000 * 44;
            if (list.textContent.includes("Commit 98000")) done(clearInterval(poll));
          }, 20);""");
      assertThat(browser.texts(".commit")).hasSizeLessThan(50);
      assertThat(browser.await(countPages).asInt()).isEqualTo(2000 / CommitGraph.PAGE + 1);
      warehouse.shutdown();
    }
  }

  /** Writes commits on five lines that merge now and then, and only then moves refs. */
  private static void grow(Warehouse warehouse, CommitStore commits, int count) {
    Ref main = warehouse.versions().ref(Ref.MAIN);
    Commit first = commits.read(main.hash());
    Commit[] heads = {first, first, first, first, first};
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
