package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.rebuild.Rebuilds;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.database.merge.table.ConflictRows;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of {@code merge_conflicts}: each row in conflict, as the base and both sides have it.
 */
public final class MergeConflicts {
  private MergeConflicts() {}

  public static RowSource of(
      MergeContext context,
      String schema,
      String name,
      List<String> key,
      Commit source,
      Commit target) {
    VersionStore versions = context.versions();
    Tables tables = context.tables();
    List.of(source, target).forEach(versions.horizon()::requireRetained);
    CatalogState ours = versions.stateOf(target);
    CatalogState theirs = versions.stateOf(source);
    TableEntry table = find(schema, name, ours, theirs);
    TableWorkspace scratch = tables.newScratchWorkspace(context.settings());
    try {
      History.Divergence divergence =
          new History(versions).diverge(List.of(target), List.of(source));
      CatalogState base = MergeBase.of(divergence.bases(), scratch, context);
      ThreeWay<CatalogEntry> object =
          LineageRules.changedObjects(base, ours, theirs).values().stream()
              .filter(one -> table.equals(one.ours()) || table.equals(one.theirs()))
              .filter(one -> one.ours() != null && one.theirs() != null)
              .filter(one -> one.present().distinct().count() == one.present().count())
              .filter(one -> one.present().noneMatch(MergeBase::isPlaceholder))
              .findAny()
              .orElse(null);
      SideHistories histories = SideHistories.between(divergence, context);
      if (object != null && !Rebuilds.concern(object)) {
        TableVersions three = TableVersions.load(object, tables);
        return ConflictRows.of(
            three, three.mergedShape(!key.isEmpty()), key, histories.lazilyOf(table), context);
      }
      Rebuilds rebuilds = object == null ? null : new Rebuilds(object, histories, context);
      return rebuilds == null || rebuilds.settled().isPresent()
          ? ConflictRows.none(tables.load(table), context)
          : rebuilds.conflicts(key);
    } catch (Conflict conflict) {
      throw SqlState.MERGE_CONFLICT.error(
          "The rows of %s cannot be compared, because %s. MERGE BRANCH DRY RUN lists all conflicts.",
          table.displayName(), conflict.reason());
    } finally {
      scratch.discard();
    }
  }

  private static TableEntry find(
      String schema, String name, CatalogState ours, CatalogState theirs) {
    return Stream.of(ours, theirs)
        .flatMap(state -> state.relation(schema, name).stream())
        .filter(TableEntry.class::isInstance)
        .map(TableEntry.class::cast)
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_TABLE.error(
                    "Neither the source nor the target has a table %s.%s. SHOW TABLES lists them.",
                    schema, name));
  }
}
