package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.Optional;

/** The existence checks of DDL: {@code IF EXISTS}, {@code IF NOT EXISTS} and {@code OR REPLACE}. */
final class ExistenceChecks {
  private ExistenceChecks() {}

  /** False if {@code IF NOT EXISTS} leaves nothing to do. */
  static boolean mayCreate(
      StatementContext context,
      ResolvedName place,
      Class<? extends RelationEntry> kind,
      boolean replace,
      boolean ifNotExists) {
    RelationEntry existing = place.relation().orElse(null);
    if (place.revision().isVersioned()
        && place.state().sequence(place.schema(), place.name()).isPresent()) {
      throw SqlState.DUPLICATE_TABLE.error(
          "The sequence %s already exists on %s. Choose another name.", place, place.revision());
    }
    if (existing != null && ifNotExists) {
      context.warn("%s already exists, and is left as it is.".formatted(existing.displayName()));
      return false;
    }
    if (existing != null && !(replace && kind.isInstance(existing))) {
      throw place.taken(existing);
    }
    return true;
  }

  /** The table or view; empty if {@code IF EXISTS} leaves nothing to do. */
  static Optional<RelationEntry> find(ResolvedName place, Ddl.Kind kind, boolean ifExists) {
    if (ifExists && place.relation().isEmpty()) {
      return Optional.empty();
    }
    RelationEntry entry = place.requireRelation();
    Ddl.Kind actual = entry instanceof TableEntry ? Ddl.Kind.TABLE : Ddl.Kind.VIEW;
    if (actual != kind) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s is a %s. Write %s in place of %s.",
          entry.displayName(), Names.fold(actual.name()), actual, kind);
    }
    return Optional.of(entry);
  }

  /** Whether it is a partition, which has no definition of its own to change. It warns if so. */
  static boolean isPartition(ResolvedName place, StatementContext context) {
    ResolvedName holder = place.holder();
    if (holder != place) {
      context.warn(
          "This has no effect on the partition %s. Only what is declared on %s holds for its rows."
              .formatted(place, holder));
    }
    return holder != place;
  }
}
