package dev.anabranch.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TestTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import dev.anabranch.storage.write.RandomRows;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnFilesTest {
  private static final List<DataType> TYPES =
      List.of(DataType.BOOLEAN, DataType.INT, DataType.VARCHAR, DataType.list(DataType.INT));

  private record InMemory(String name, byte[] content) implements FileBytes {
    @Override
    public long length() {
      return content.length;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) {
      System.arraycopy(content, (int) position, buffer, offset, length);
    }
  }

  @Test
  void noSingleWrongBitChangesWhatIsRead() throws IOException {
    byte[] content;
    try (TestTable test = new TestTable(TYPES)) {
      String location = test.append(new RandomRows(2, 3, 0.1).rows(TYPES, 30)).get(0).location();
      try (InputStream input = test.table.io().newInputFile(location).newStream()) {
        content = input.readAllBytes();
      }
    }
    FileBytes file = new InMemory("own.parquet", content);
    List<Object> expected = everything(file);
    for (int bit = 0; bit < content.length * Byte.SIZE; bit++) {
      content[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
      try {
        assertThat(everything(file)).as("bit %d", bit).isEqualTo(expected);
      } catch (AnabranchException e) {
        assertThat(e.state().code() + " " + e.getMessage())
            .startsWith("58")
            .contains("own.parquet");
      }
      content[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
    }
  }

  private static List<Object> everything(FileBytes file) {
    ParquetFooter footer = ParquetFooter.read(file);
    List<Object> found = new ArrayList<>(footer.columns());
    List<Projection> columns = footer.columns().stream().map(OwnFilesTest::whole).toList();
    RowGroup group = footer.rowGroups().get(0);
    try (RowGroupReader reader = new RowGroupReader(MemoryBudget.unlimited())) {
      for (ColumnReader column : reader.open(file, group, columns)) {
        Vector values = column.read(0, Vectors.allRows(group.rows()), group.rows());
        for (int row = 0; row < group.rows(); row++) {
          found.add(Values.get(values, row));
        }
      }
    }
    found.add(Values.get(group.summary(columns.get(1)).max(), 0));
    return found;
  }

  private static Projection whole(ParquetField field) {
    return Projection.of(
        "own.parquet",
        field,
        field.type(),
        field.children().stream().map(OwnFilesTest::whole).toList());
  }
}
