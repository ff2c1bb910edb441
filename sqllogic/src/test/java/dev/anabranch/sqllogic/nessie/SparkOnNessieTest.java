package dev.anabranch.sqllogic.nessie;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.interop.Spark;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark, with Iceberg's Nessie catalog and none of ours. */
class SparkOnNessieTest extends OnNessie {
  @Test
  void sparkUpdatesABranchAndReadsTheMergeOfItsRows() throws Exception {
    run(
        """
        CREATE TABLE t (id INT PRIMARY KEY, name TEXT, n INT);
        INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0);
        CREATE BRANCH etl;
        UPDATE t SET name = 'A' WHERE id = 1
        """);
    Spark spark = Spark.shared();
    spark.catalog(
        "nessie",
        Map.of(
            "type",
            "nessie",
            "uri",
            nessie.uri(),
            "ref",
            "etl",
            "warehouse",
            "file:" + folder.resolve("lake")));
    spark.run("UPDATE nessie.public.t SET n = 7 WHERE id = 1");
    run("MERGE BRANCH etl");
    assertThat(spark.lines("SELECT * FROM nessie.public.`t@main`"))
        .containsExactlyInAnyOrder("1|A|7", "2|b|0");
  }
}
