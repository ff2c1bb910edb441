package dev.anabranch.database.merge;

import dev.anabranch.database.merge.rebuild.Heirs;
import dev.anabranch.database.merge.rebuild.Namesakes;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rules by which a rebuilt table is the same table. A transaction's are not: it wrote to one. */
abstract class LineageRules implements MergeRules {
  private final Tables tables;

  LineageRules(Tables tables) {
    this.tables = tables;
  }

  static Map<String, ThreeWay<CatalogEntry>> changedObjects(
      CatalogState base, CatalogState ours, CatalogState theirs) {
    return Namesakes.joined(
        CatalogMerge.changedObjects(base, ours, theirs), MergeBase::isPlaceholder);
  }

  @Override
  public final Map<String, ThreeWay<CatalogEntry>> paired(
      Map<String, ThreeWay<CatalogEntry>> objects) {
    return Namesakes.joined(objects, MergeBase::isPlaceholder);
  }

  @Override
  public final CatalogState completed(
      CatalogState merged, ThreeWay<CatalogEntry> object, @Nullable CatalogEntry result) {
    CatalogState state = merged;
    for (CatalogEntry version : Arrays.asList(object.ours(), object.theirs())) {
      if (result instanceof TableEntry heir
          && version instanceof TableEntry lost
          && !lost.id().equals(heir.id())
          && !MergeBase.isPlaceholder(lost)
          && !MergeBase.isPlaceholder(heir)) {
        state = Heirs.inherit(state, lost, heir, tables);
      }
    }
    return state;
  }
}
