package dev.anabranch.ingest.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.text.ExternalFile;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A format 1 warehouse may know a file only by where it once was. */
class LoadedFilesTest {
  @ParameterizedTest
  @CsvSource({
    "/old/inbox/a.csv,     /p/inbox/a.csv,     same,    true",
    "/old/inbox/a.csv,     /p/inbox/a.csv,     changed, true",
    "/old/a.csv,           /p/a.csv,           same,    true",
    "/old/a.csv,           /p/a.csv,           changed, false",
    "/old/inbox/a.csv,     /p/other/a.csv,     same,    false",
    "/p/mon/inbox/a.csv,   /p/inbox/a.csv,     same,    false",
    "/p/day=1/in/a.csv,    /p/day=2/in/a.csv,  same,    false"
  })
  void aRecordWithNoRelativePathFollowsTheProject(
      String former, String location, String checksum, boolean known) {
    Load load = new Load(Load.Kind.FILE, "same", "another time", 1, 0, 0, null);
    try (ObjectStore store = ObjectStores.open("/p", new Settings("mem:", Map.of()))) {
      ObjectStore.Listed listed =
          new ObjectStore.Listed(location.substring("/p/".length()), 1, Instant.EPOCH, "");
      LoadedFiles loaded = new LoadedFiles(Map.of(former, load), "/p/lake", false);
      assertThat(loaded.of(new ExternalFile(store, listed), () -> checksum)).hasSize(known ? 1 : 0);
    }
  }
}
