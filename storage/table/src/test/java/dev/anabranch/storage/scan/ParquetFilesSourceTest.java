package dev.anabranch.storage.scan;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFilesSourceTest {
  @TempDir Path folder;

  @Test
  void globsMatchWithinAndAcrossFolders() throws IOException {
    write("a1.parquet", 1, "n");
    write("a2.parquet", 2, "N");
    write("b[1].parquet", 3, "n");
    write("sub/a4.parquet", 4, "n");
    assertThat(read("*.parquet")).containsExactly(1, 2, 3);
    assertThat(read("a?.parquet")).containsExactly(1, 2);
    assertThat(read("a[!1].parquet")).containsExactly(2);
    assertThat(read("b[1].parquet")).containsExactly(3);
    assertThat(read("*/a*")).containsExactly(4);
    assertThat(read("**/a[1-4].parquet")).containsExactly(1, 2, 4);
  }

  @Test
  void aFolderIsReadWithoutItsMarkers() throws IOException {
    write("out/part-0.parquet", 1, "n");
    write("out/more/part-1.parquet", 2, "n");
    write("out/_temporary/part-2.parquet", 3, "n");
    Files.createFile(folder.resolve("out/_SUCCESS"));
    Files.createFile(folder.resolve("out/.part-0.parquet.crc"));

    assertThat(read("out")).containsExactly(2, 1);
    assertThat(read("out/")).containsExactly(2, 1);
    assertThat(read("out/*")).containsExactly(1);
  }

  @Test
  void aFileThatIsReplacedAfterItsFooterWasReadIsRefused() throws IOException {
    write("a.parquet", 1, "n");
    write("b.parquet", 2, "n");
    RowSource source = Scans.parquet(folder.resolve("a.parquet"));

    Files.move(
        folder.resolve("b.parquet"),
        folder.resolve("a.parquet"),
        StandardCopyOption.REPLACE_EXISTING);

    assertFails(SqlState.SOURCE_CHANGED, "a.parquet was changed", () -> Scans.rows(source));
  }

  @Test
  void filesMayHaveOtherColumns() throws IOException {
    write("a.parquet", 1, "n");
    write("b.parquet", 1, "other");
    write("c.parquet", 1, "n", "N");
    Files.writeString(folder.resolve("d.parquet"), "id,name");
    assertThat(read("[abc].parquet")).containsExactly(1, null, 1);
    assertFails(SqlState.DAMAGED_FILE, "d.parquet is not a Parquet file", () -> read("d.parquet"));
    assertThat(Scans.parquet(folder.resolve("c.parquet")).fields())
        .map(Field::name)
        .containsExactly("n", "N_1");
  }

  @Test
  void aHugeChunkIsReadPieceByPieceAndOnlyIfWanted() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { required int32 n; required binary b; }");
    Path file = folder.resolve("huge.parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withDictionaryEncoding(false)
            .build()) {
      for (int row = 0; row < 2000; row++) {
        writer.write(
            new SimpleGroup(schema)
                .append("n", row)
                .append("b", Binary.fromConstantByteArray(blob(row))));
      }
    }
    RowSource source = Scans.parquet(file);
    List<List<Object>> rows =
        Scans.rows(
            source, Scans.request(List.of(0, 1), Pruning.KEEP_ALL, 300), row -> row % 37 == 0);
    assertThat(rows)
        .hasSize(55)
        .allSatisfy(row -> assertThat(row.get(1)).isEqualTo(blob((int) row.get(0))));

    ScanRequest narrow = Scans.request(List.of(0), Pruning.KEEP_ALL, 300);
    Scans.rows(source, narrow);
    assertThat(narrow.counters().read(ScanCounters.Unit.BYTES)).isBetween(8000L, 9000L);
  }

  private static byte[] blob(int seed) {
    byte[] blob = new byte[9000];
    new Random(seed).nextBytes(blob);
    return blob;
  }

  private List<Object> read(String pattern) {
    return Scans.rows(Scans.parquet(folder + "/" + pattern)).stream()
        .map(row -> row.get(0))
        .toList();
  }

  private void write(String name, int value, String... columns) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required int32 " + String.join("; required int32 ", columns) + "; }");
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Group row = new SimpleGroup(schema);
    List.of(columns).forEach(column -> row.add(column, value));
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      writer.write(row);
    }
  }
}
