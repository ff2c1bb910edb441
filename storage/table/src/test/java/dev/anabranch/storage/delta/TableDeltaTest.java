package dev.anabranch.storage.delta;

import static dev.anabranch.storage.scan.TestTable.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.TestTable;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.snapshot.FileChanges;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.junit.jupiter.api.Test;

class TableDeltaTest {
  @Test
  void anyTwoStatesDifferByExactlyTheirPositions() {
    Random random = new Random(11);
    try (TestTable test = new TestTable(List.of(DataType.BIGINT))) {
      List<TableSource> states = new ArrayList<>(List.of(test.source()));
      for (int step = 0; step < 14; step++) {
        List<LiveFile> files = test.source().files(Pruning.KEEP_ALL);
        if (files.size() < 2 || step % 4 == 0) {
          test.append(numbers(step, step + 3), numbers(0, 2));
        } else if (step % 5 == 0) {
          FileChanges removal = new FileChanges();
          removal.remove(files.get(0).file());
          removal.commit(test.table);
        } else {
          test.delete(
              files.get(random.nextInt(files.size())).file(),
              random.nextInt(2),
              2 + random.nextInt(3));
        }
        states.add(test.source());
      }
      for (TableSource from : states) {
        for (TableSource to : states) {
          TableDelta delta = TableDelta.between(from, to, MemoryBudget.unlimited());
          assertThat(Scans.rows(delta.removed()))
              .containsExactlyInAnyOrderElementsOf(onlyIn(from, to));
          assertThat(Scans.rows(delta.added()))
              .containsExactlyInAnyOrderElementsOf(onlyIn(to, from));
          assertThat(delta.added().estimatedRows()).isEqualTo(onlyIn(to, from).size());
        }
      }
    }
  }

  private static List<List<Object>> onlyIn(TableSource one, TableSource other) {
    List<List<Object>> rows = Scans.rows(one);
    rows.removeAll(Scans.rows(other));
    return rows;
  }

  @Test
  void whatBothStatesShareIsNotRead() {
    try (TestTable test = new TestTable(List.of(DataType.BIGINT))) {
      DataFile shared = test.append(numbers(0, 5)).get(0);
      ManifestFile manifest = test.table.currentSnapshot().allManifests(test.table.io()).get(0);
      TableSource before = test.source();
      DataFile added = test.append(numbers(5, 7)).get(0);
      test.touched.clear();

      TableDelta delta = TableDelta.between(before, test.source(), MemoryBudget.unlimited());
      assertThat(delta.changes()).map(FileChange::location).containsExactly(added.location());
      assertThat(delta.added().estimatedRows()).isEqualTo(2);
      assertThat(test.touched).noneMatch(key -> key.endsWith(".parquet"));
      assertThat(Scans.rows(delta.added())).hasSize(2);
      assertThat(test.opened(manifest.path())).isFalse();
      assertThat(test.opened(shared.location())).isFalse();
    }
  }
}
