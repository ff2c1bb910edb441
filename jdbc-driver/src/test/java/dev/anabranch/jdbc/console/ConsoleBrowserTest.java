package dev.anabranch.jdbc.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the console shows of changes, conflicts and rows. */
class ConsoleBrowserTest extends InBrowser {
  private static final Shop SHOP = new Shop("mem:tea-shop");

  @BeforeAll
  static void openShop() throws SQLException {
    SHOP.open().run("ada", "ALTER BRANCH main PROTECT");
  }

  /** Opens the review of a branch {@code dev}. */
  private Shop review(String onMain, String onDev) throws IOException, SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run("ada", onMain + "; CREATE BRANCH dev; USE BRANCH dev; " + onDev);
    visit(warehouse, "#compare");
    return warehouse;
  }

  @Test
  void showsARemotesBranchesApartFromOurs(@TempDir Path hub) throws IOException, SQLException {
    Shop warehouse = new Shop("mem:" + UUID.randomUUID());
    warehouse.run(
        "ada",
        "CREATE TABLE t (n INT); CREATE REMOTE hub '%s'; PUSH BRANCH main TO hub; INSERT INTO t VALUES (1)"
            .formatted(hub));
    visit(warehouse, "");
    assertThat(browser.texts(".commit .ref")).containsExactly("main", "hub/main");
    assertThat(browser.texts(".commit .ref.remote")).containsExactly("hub/main");
  }

  @Test
  void showsTheGraphAndACommitsChanges() throws IOException {
    visit(SHOP, "");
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
  void showsConflictsBesideFailingChecks() throws IOException {
    visit(SHOP, "#compare?from=main&to=discounts");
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
    visit(SHOP, "#tables?schema=public&name=products&sort=id");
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
    visit(SHOP, "#compare?from=main&to=discounts");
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
}
