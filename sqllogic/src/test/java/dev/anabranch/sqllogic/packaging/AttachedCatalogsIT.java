package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.ALL_JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.lakehouse.HiveServer;
import dev.anabranch.sqllogic.lakehouse.IcebergRestServer;
import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import java.nio.file.Path;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The clients of both catalogs load classes by name, which relocation could break. */
class AttachedCatalogsIT {
  private static final String SCRIPT =
      """
      CREATE SCHEMA $.db;
      CREATE TABLE $.db.t (id INT, tags DECIMAL(9, 2) ARRAY, pairs MAP<VARCHAR, INT>, dt DATE) PARTITIONED BY (dt);
      CREATE TABLE $.db.for_hive (id INT) TBLPROPERTIES ('engine.hive.enabled' = 'true');
      INSERT INTO $.db.t (id) VALUES 1, 20, 300;
      REGISTER TABLE t FROM $.db.t;
      DELETE FROM $.db.t WHERE id = 20;
      SHOW TABLES IN $.db;
      SELECT 'sum=' || sum(id) FROM t JOIN $.db.t USING (id)""";

  @TempDir Path folder;

  private void assertWorks(Path jar, String catalog, String settings) throws Exception {
    String url =
        "jdbc:anabranch:./lake?%s.writable=true&%1$s.timeout=300&%s".formatted(catalog, settings);
    Outcome shell = Jvm.own(folder).shell(jar, url, "-c", SCRIPT.replace("$", catalog));
    assertThat(shell.err().lines()).singleElement().asString().contains("owner");
    assertThat(shell.out()).contains("for_hive", "sum=301");
    assertThat(shell.exitCode()).isZero();
  }

  @Test
  void theSmallJarAttachesARestCatalog() throws Exception {
    try (IcebergRestServer server = new IcebergRestServer(folder.resolve("rest").toString())) {
      assertWorks(JAR, "rest", "rest.credential=ada:secret&rest.uri=" + server.uri());
    }
  }

  @Test
  @Tag("servers")
  void theLargeJarAttachesAMetastoreAndNamesHivesOwnClassesInIt(@TempDir Path home)
      throws Exception {
    try (HiveServer server = new HiveServer(home);
        HiveMetaStoreClient client = server.client()) {
      String setting = "hive.uri=" + server.uri();
      assertThat(
              Jvm.own(folder).shell(JAR, "jdbc:anabranch:mem:?" + setting, "-c", "SELECT 1").err())
          .contains("anabranch-all.jar");
      assertWorks(ALL_JAR, "hive", setting);
      assertThat(client.getTable("db", "t").toString())
          .contains("LazySimpleSerDe")
          .doesNotContain("shaded");
      assertThat(client.getTable("db", "for_hive").toString())
          .contains("HiveIcebergSerDe")
          .doesNotContain("shaded");
    }
  }
}
