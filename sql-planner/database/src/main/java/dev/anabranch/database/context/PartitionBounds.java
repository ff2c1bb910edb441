package dev.anabranch.database.context;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a row must meet to be written to a table by the name of one of its partitions.
 *
 * @param sql a condition on the table's columns
 */
public record PartitionBounds(String partition, String sql) {
  /** Null if the view is no partition, or if any row may be in it as far as we can tell. */
  public static @Nullable PartitionBounds of(ViewEntry view, CatalogState state) {
    ViewEntry.Partition own = view.partition();
    if (own == null || !own.takesRest()) {
      return own == null || own.bounds() == null
          ? null
          : new PartitionBounds(view.displayName(), own.bounds());
    }
    StringJoiner others = new StringJoiner(" AND ");
    for (ViewEntry sibling : state.entries(ViewEntry.class)) {
      ViewEntry.Partition other = sibling.partition();
      if (other != null
          && other.bounds() != null
          && Names.same(other.schema(), own.schema())
          && Names.same(other.table(), own.table())) {
        others.add("(" + other.bounds() + ") IS NOT TRUE");
      }
    }
    return others.length() == 0 ? null : new PartitionBounds(view.displayName(), others.toString());
  }
}
