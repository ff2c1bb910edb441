package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.junit.jupiter.api.Test;

/** Views of the driver and of other engines, side by side. */
class EngineViewsTest extends BesideEngines {
  private static final TableIdentifier V = TableIdentifier.of("public", "v");

  private ViewBuilder view(String ref, String dialect, String sql) {
    return catalog(lake.catalogOptions(ref))
        .buildView(V)
        .withSchema(new Schema(Types.NestedField.optional(1, "x", Types.DoubleType.get())))
        .withDefaultNamespace(Namespace.of("public"))
        .withQuery(dialect, sql);
  }

  private View load(String ref) {
    return catalog(lake.catalogOptions(ref)).loadView(V);
  }

  @Test
  void theDriverListsAndMovesAnEnginesViewButNeverRunsIt() throws SQLException {
    view("main", "spark", "SELECT 7 / 2 AS x").create();
    lake.run("ALTER VIEW v RENAME TO w; ALTER VIEW w RENAME TO v");
    for (String sql :
        List.of(
            "SELECT * FROM v",
            "DESCRIBE v",
            "CREATE TABLE t (LIKE v)",
            "CREATE VIEW w AS TABLE v")) {
      assertThatThrownBy(() -> lake.run(sql))
          .as(sql)
          .hasFieldOrPropertyWithValue("SQLState", "0A000")
          .hasMessageContaining("the SQL of spark");
    }
    assertThat(lake.lines("SELECT view_definition FROM information_schema.views"))
        .containsExactly("/* In the SQL of spark */ SELECT 7 / 2 AS x");
    assertThat(lake.lines("SELECT * FROM information_schema.columns WHERE table_name = 'v'"))
        .isEmpty();
    assertThat(load("main").sqlFor("spark").sql()).isEqualTo("SELECT 7 / 2 AS x");
    assertThat(load("main").sqlFor("flink").sql()).isEqualTo("SELECT this_view_runs_only_in_spark");
    assertSound();

    lake.run("CREATE OR REPLACE VIEW v AS SELECT 7 / 2 AS x");
    assertThat(lake.lines("TABLE v")).containsExactly("3");
    assertThat(load("main").sqlFor("spark").sql())
        .isEqualTo("SELECT this_view_runs_only_in_anabranch");
    assertThatThrownBy(() -> view("main", "spark", "SELECT 1").replace())
        .hasMessageContaining("through the driver");
  }

  @Test
  void aDialectIsDroppedOnlyIfTheViewAllowsIt() {
    view("main", "spark", "SELECT 1").withQuery("trino", "SELECT 1").create();
    load("main").updateProperties().set("comment", "One").commit();
    assertThatThrownBy(() -> view("main", "spark", "SELECT 2").replace())
        .hasMessageContaining("would lose its queries for [trino]");
    assertThatThrownBy(() -> view("main", "anabranch", "SELECT 2").replace())
        .hasMessageContaining("through the driver");
    load("main").updateProperties().set("replace.drop-dialect.allowed", "true").commit();
    view("main", "spark", "SELECT 2").replace();
    assertThat(load("main").sqlFor("trino").sql()).isEqualTo("SELECT this_view_runs_only_in_spark");
  }

  @Test
  void itIsDiffedAndMergedLikeAnyView() throws SQLException {
    lake.run("CREATE VIEW v AS SELECT 0 AS x; CREATE BRANCH dev; CREATE TABLE t (x INT)");
    catalog(lake.catalogOptions("dev")).dropView(V);
    view("dev", "trino", "SELECT 1").withDefaultCatalog("dev").create();
    lake.run("MERGE BRANCH dev; CREATE TAG v1");
    assertThat(load("v1").currentVersion().defaultCatalog()).isEqualTo("v1");

    view("dev", "trino", "SELECT 2").replace();
    assertThat(lake.lines("SHOW DIFF main TO dev").toString()).contains("public.v|modified");
    view("main", "trino", "SELECT 3").replace();
    assertThatThrownBy(() -> lake.run("MERGE BRANCH dev"))
        .hasFieldOrPropertyWithValue("SQLState", "VC001");
  }
}
