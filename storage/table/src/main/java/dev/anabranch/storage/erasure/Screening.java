package dev.anabranch.storage.erasure;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.write.WriteResources;
import java.util.Optional;
import java.util.function.Function;

/** What the screen takes from the statement that runs the transfer. */
public interface Screening {
  /** Its cache is the transfer's own, since it holds what another warehouse has said. */
  WriteResources resources();

  /**
   * Describes a foreign key by which rows that stay refer to rows of {@code parent} that do not.
   *
   * @param forms gives each table of the state, and the rows that it will lose
   */
  Optional<String> brokenKey(
      TableEntry parent, CatalogState state, Function<TableEntry, TablePurge.Input> forms);
}
