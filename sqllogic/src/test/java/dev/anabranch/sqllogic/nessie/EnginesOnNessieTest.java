package dev.anabranch.sqllogic.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.interop.EngineCalls;
import dev.anabranch.storage.fileio.HashedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

/** Nessie's clients read the metadata files themselves, so those must suit sweeps and streams. */
class EnginesOnNessieTest extends OnNessie {
  @Test
  void aSweepFromAnyRefFindsNothing() throws Exception {
    run("CREATE TABLE t (v INT); INSERT INTO t VALUES (1); CREATE TAG one; CREATE BRANCH dev");
    run("INSERT INTO t AT BRANCH dev VALUES (2); TRUNCATE t");
    other.append("dev", "public.t", 3);
    for (String ref : List.of("main", "dev", "one")) {
      EngineCalls.sweep(other.table(ref, "public.t"));
    }
    assertThat(rows("SELECT v FROM t AT BRANCH dev")).containsExactly("1", "2", "3");
    assertThat(other.rows("dev", "public.t")).containsExactly("1", "2", "3");
  }

  @Test
  void theFirstCommitAmendsTheFilesOfFormat1() throws Exception {
    run("CREATE TABLE t (v INT); INSERT INTO t VALUES (1)");
    storeAsTheFirstReleaseDid();
    run("CREATE TAG one; CREATE BRANCH dev");
    other.append("dev", "public.t", 2);
    connection.close();
    Path marker = folder.resolve("lake/anabranch.json");
    Files.writeString(marker, Files.readString(marker).replace("\"format\":2", "\"format\":1"));
    connection = connect(nessie.uri());
    run("INSERT INTO t VALUES (3)");
    for (String ref : List.of("main", "dev", "one")) {
      EngineCalls.sweep(other.table(ref, "public.t"));
    }
    assertThat(rows("SELECT v FROM t AT TAG one")).containsExactly("1");
    assertThat(other.rows("dev", "public.t")).containsExactly("1", "2");
    run("MERGE BRANCH dev");
    assertThat(rows("SELECT v FROM t")).containsExactly("1", "2", "3");
  }

  @Test
  void streamsFindEveryRowAndTheirMarkers() throws Exception {
    Map<String, String> marker =
        Map.of("spark.sql.streaming.queryId", "q", "spark.sql.streaming.epochId", "3");
    run("CREATE TABLE t (v INT) TBLPROPERTIES ('history.expire.min-snapshots-to-keep' = '1')");
    Table table = other.table("main", "public.t");
    AppendFiles append = table.newAppend().appendFile(EngineCalls.write(table, 1));
    marker.forEach(append::set);
    append.commit();
    run("INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");
    other.append("main", "public.t", 4);
    run("INSERT INTO t VALUES (5)");
    table.refresh();
    assertThat(EngineCalls.read(table, table.newIncrementalAppendScan()))
        .containsExactly(1, 2, 3, 4, 5);
    assertThat(EngineCalls.lastSummaryOf(table, marker)).containsAllEntriesOf(marker);
    assertThat(rows("SELECT count(*) FROM table_history('t')")).containsExactly("5");
  }

  /** With the table's folder as its location, and no write paths. */
  private void storeAsTheFirstReleaseDid() throws IOException {
    TableIdentifier name = TableIdentifier.of("public", "t");
    Table table = other.table("main", "public.t");
    Path root = Path.of(table.location()).getParent();
    TableMetadata old =
        TableMetadata.buildFrom(((HasTableOperations) table).operations().current())
            .setLocation(root.toString())
            .removeProperties(Set.of("write.data.path", "write.metadata.path", "nessie.commit.id"))
            .build();
    byte[] json = TableMetadataParser.toJson(old).getBytes(UTF_8);
    Path file = root.resolve("metadata/w0-" + HashedFile.name(json, ".metadata.json"));
    Files.write(file, json);
    other.catalog("main").dropTable(name, false);
    other.catalog("main").registerTable(name, file.toString());
  }
}
