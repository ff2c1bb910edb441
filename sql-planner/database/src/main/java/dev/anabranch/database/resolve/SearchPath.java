package dev.anabranch.database.resolve;

import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Revision;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a name with no schema is looked up.
 *
 * @param temporary gives the temporary objects, which come first. Null for a stored text, which
 *     must mean the same to every connection.
 */
record SearchPath(List<String> schemas, @Nullable Supplier<Optional<Revision>> temporary) {
  static SearchPath of(String schema) {
    return new SearchPath(List.of(schema), null);
  }

  Optional<ResolvedName> temporaryPlace(String name) {
    return temporary == null
        ? Optional.empty()
        : temporary.get().map(own -> new ResolvedName(own, TemporaryCatalog.SCHEMA, name));
  }

  /** The first place that has a table or view of this name, or else where one would be created. */
  ResolvedName find(Revision revision, String name, Lookups lookups) {
    for (int i = 0; schemas.size() > 1 && i < schemas.size(); i++) {
      ResolvedName place = new ResolvedName(revision, schemas.get(i), name);
      if (place.relation().isPresent()) {
        return place;
      }
      lookups.note(revision, place.key(), Optional.empty());
    }
    return forCreation(revision, name);
  }

  ResolvedName forCreation(Revision revision, String name) {
    for (int i = 0; schemas.size() > 1 && i < schemas.size(); i++) {
      if (revision.state().schema(schemas.get(i)).isPresent()) {
        return new ResolvedName(revision, schemas.get(i), name);
      }
    }
    return new ResolvedName(revision, schemas.get(0), name);
  }
}
