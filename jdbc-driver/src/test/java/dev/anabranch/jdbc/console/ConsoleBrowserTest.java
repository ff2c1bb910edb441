package dev.anabranch.jdbc.console;

import static java.util.stream.Collectors.joining;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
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
  private static Shop shop;
  private final List<Console> consoles = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException, SQLException {
    shop = new Shop("mem:tea-shop").open();
    shop.run("ada", "ALTER BRANCH main PROTECT");
    browser = new Browser();
  }

  @AfterEach
  void hadNoErrors() throws IOException {
    List<String> errors = browser.errors();
    consoles.forEach(Console::close);
    assertThat(errors).isEmpty();
  }

  @AfterAll
  static void stop() throws IOException {
    browser.close();
  }

  /** Each console has a port of its own, so the browser remembers nothing of another test. */
  private String visit(Shop warehouse, String address) throws IOException {
    Console console = new Console(warehouse.readOnly(), 0);
    consoles.add(console);
    browser.open(console.url() + "/" + address);
    return console.url() + "/";
  }

  /** Opens the review of a branch {@code dev}. */
  private Shop review(String onMain, String onDev) throws IOException, SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run("ada", onMain + "; CREATE BRANCH dev; USE BRANCH dev; " + onDev);
    visit(warehouse, "#compare");
    return warehouse;
  }

  private static String columns(int count, String pattern) {
    return IntStream.rangeClosed(1, count).mapToObj(pattern::formatted).collect(joining(", "));
  }

  @Test
  void showsTheGraphAndACommitsChanges() throws IOException {
    visit(shop, "");
    assertThat(browser.texts(".ref:has([aria-label=protected])")).containsExactly("main");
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
    visit(shop, "#tables");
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
  void showsConflictsBesideFailingChecks() throws IOException {
    visit(shop, "#compare?from=main&to=discounts");
    assertThat(browser.texts(".verdict"))
        .containsExactly("discounts cannot be merged into main: 1 conflict, 1 failing check.");
    assertThat(browser.texts(".obstacle .title")).containsExactly("public.products", "priced");
    assertThat(browser.texts(".source .conflicting")).containsExactly("4.90", "7.50");
    assertThat(browser.texts(".target .conflicting")).containsExactly("9.10");
    assertThat(browser.texts(".obstacle td.marked:not(.conflicting)")).containsExactly("90");
    assertThat(browser.of("td.conflicting", "getComputedStyle(e).backgroundColor"))
        .isNotEqualTo(
            browser.of(
                ".obstacle td.marked:not(.conflicting)", "getComputedStyle(e).backgroundColor"));
    assertThat(browser.texts(".target .null")).containsExactly("deleted");
    browser.screenshot("compare");
    browser.scroll(".pane", 0, 150);
    browser.reload();
    assertThat(browser.of(".pane", "e.scrollTop").asInt()).isEqualTo(150);
  }

  @Test
  void tracesARowThroughMergesToItsCommits() throws IOException {
    visit(shop, "#tables?schema=public&name=products&sort=id");
    browser.clickOn("tbody:nth-of-type(4)");
    assertThat(browser.texts(".trail .subject"))
        .containsExactly("Prepare the spring range", "Load the catalogue");
    assertThat(browser.texts(".trail li:first-child :is(b, th, td)"))
        .containsExactly("grace", "origin", "null", "South Africa", "stock", "200", "260");
    browser.screenshot("trail");
    browser.click("Prepare the spring range");
    assertThat(browser.texts("h1, dialog")).containsExactly("Prepare the spring range");
    browser.clickOn("tbody:nth-of-type(3)");
    assertThat(browser.texts(".trail .pill")).containsExactly("removed", "added");
  }

  @Test
  void tracesARowInConflictOnBothBranches() throws IOException {
    visit(shop, "#compare?from=main&to=discounts");
    browser.type("tbody:has(.target .conflicting)", ENTER);
    assertThat(browser.texts("dialog h2, .trail .subject"))
        .containsExactly(
            "History on discounts",
            "Try lower prices",
            "Load the catalogue",
            "History on main",
            "Prepare the spring range",
            "Load the catalogue");
    browser.screenshot("conflict");
  }

  @Test
  void opensOnWhatTheBranchDid() throws IOException, SQLException {
    review(
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "INSERT INTO t VALUES (1); INSERT INTO t AT BRANCH main VALUES (2)");
    assertThat(browser.texts(".verdict.added")).hasSize(1);
    assertThat(browser.texts(".counts, td")).containsExactly("+1", "1");
    browser.click("All differences");
    assertThat(browser.texts(".counts, td")).containsExactly("+1−1", "1", "2");
    browser.back();
    assertThat(browser.texts(".counts, td")).containsExactly("+1", "1");
  }

  @Test
  void followsRenamedAndRebuiltTables() throws IOException, SQLException {
    review(
        "CREATE TABLE orders AS SELECT 'old' AS o; CREATE TABLE mart (id INT PRIMARY KEY, total INT) AS VALUES (1, 10), (2, 20)",
        """
        ALTER TABLE orders RENAME TO orders_2024; CREATE TABLE orders AS SELECT 'new' AS o;
        CREATE OR REPLACE TABLE mart (total INT, id INT PRIMARY KEY) AS VALUES (10, 1), (21, 2)""");
    assertThat(browser.texts("summary"))
        .containsExactly(
            "public.martmodifiedrebuiltdefinition~1",
            "public.ordersadded+1",
            "public.orders_2024renamedwas public.orders");
    assertThat(browser.texts("td")).containsExactly("20", "2", "21", "2", "new");
    browser.screenshot("rebuilt");
  }

  @Test
  void spellsOutChangesOfDefinition() throws IOException, SQLException {
    review(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT DEFAULT 1); CREATE VIEW v AS SELECT id, 'a text that is long enough for a line of its own' AS note FROM t WHERE id > 1",
        """
        ALTER TABLE t RENAME COLUMN a TO z; ALTER TABLE t ALTER z SET NOT NULL, ALTER b SET DEFAULT 2;
        ALTER TABLE t DROP CONSTRAINT t_pkey, ADD CONSTRAINT small CHECK (b < 9);
        ALTER TABLE t ADD PARTITION FIELD bucket(4, id);
        CREATE OR REPLACE VIEW v AS SELECT id, 'a text that is long enough for a line of its own' AS note FROM t WHERE id > 7""");
    assertThat(browser.texts(".definition li"))
        .startsWith(
            "renamedcolumn za → z",
            "addednot null zNOT NULL",
            "modifieddefault b1 → 2",
            "removedprimary key t_pkeyPRIMARY KEY (id)",
            "addedconstraint smallCHECK (b < 9)",
            "addedpartitioningbucket(4, id)");
    assertThat(browser.texts("pre mark")).containsExactly("1", "7");
    browser.screenshot("definitions");
  }

  @Test
  void namesAndShowsAChangeInAWideTable() throws IOException, SQLException {
    review(
        "CREATE TABLE bag AS SELECT n AS id, %s FROM generate_series(1, 3) g(n); CREATE TABLE keyed AS SELECT * FROM bag; ALTER TABLE keyed ADD PRIMARY KEY (id)"
            .formatted(columns(40, "n * 100 AS c%d")),
        "UPDATE bag SET c36 = 7 WHERE id = 2; UPDATE keyed SET c36 = 8 WHERE id > 1");
    assertThat(browser.texts(".legend button")).containsExactly("c36", "c36 2 rows");
    assertThat(browser.texts(".to .marked")).containsExactly("7", "8", "8");
    assertThat(browser.shows(".to .marked")).isTrue();
    browser.screenshot("wide");
  }

  @Test
  void findsOneDeletionAmongManyInserts() throws IOException, SQLException {
    review(
        "CREATE TABLE t (id INT PRIMARY KEY) AS VALUES (999)",
        "INSERT OVERWRITE t SELECT * FROM generate_series(1, 60)");
    assertThat(browser.texts(".from td")).isEmpty();
    browser.click("1 removed");
    browser.reload();
    assertThat(browser.texts("td")).containsExactly("999");
  }

  @Test
  void letsEveryValueBeReadAndToldApart() throws IOException, SQLException {
    String korean = "까치 한 마리가 감나무 꼭대기에 앉아 있다. ".repeat(60);
    review(
        "CREATE TABLE t (id INT PRIMARY KEY, tags ARRAY<VARCHAR>, word VARCHAR, story VARCHAR) AS VALUES (1, ARRAY['a, b'], 'tea', '%s봄')"
            .formatted(korean),
        "UPDATE t SET tags = ARRAY['a', 'b'], word = 'tea ', story = '%s겨울'".formatted(korean));
    assertThat(browser.texts("td.marked:not(.long)"))
        .containsExactly("['a, b']", "tea", "['a', 'b']", "'tea '");
    assertThat(browser.texts("td mark")).containsExactly("봄", "겨울");
    assertThat(browser.shows(".to mark")).isTrue();
    browser.screenshot("text");
    browser.clickOn(".to mark");
    assertThat(browser.texts("dialog td")).contains(korean + "봄", korean + "겨울");
    assertThat(
            browser
                .of(
                    "dialog",
                    "[e, ...e.querySelectorAll('td')].some(one => one.scrollWidth > one.clientWidth)")
                .asBoolean())
        .isFalse();
    browser.screenshot("row");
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

  private static void assertChosenInPlace(String message) throws IOException {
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
        .contains("vacuum", "this commit's data");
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
      browser.clickOn("td");
      assertThat(browser.texts("dialog tbody :is(th, td)")).containsExactly(markup, markup);
      assertThat(browser.texts(":is(main, dialog) img")).isEmpty();
      browser.click("Close");
      browser.click("Browse tables");
      assertThat(browser.texts(".relations a, td")).containsExactly(markup, markup);
      browser.click("Compare");
      assertThat(browser.texts("td")).containsExactly(markup);
      assertThat(browser.texts("main img")).isEmpty();
    }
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

  private static void scrollTo(int row, String message) throws IOException {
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
