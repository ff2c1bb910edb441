package dev.anabranch.database.system;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.maintenance.RetainedBytes;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.RefChange;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;

/** The system tables of refs and commits. */
public final class RefTables {
  private RefTables() {}

  /** The columns of {@code SHOW BRANCHES}. */
  public static RowSource shortRefs(List<Ref> refs) {
    return names().of(refs);
  }

  static RowSource refs(List<Ref> refs) {
    return names()
        .column("protected", DataType.BOOLEAN, Ref::isProtected)
        .column("expiresAt", DataType.TIMESTAMPTZ, Ref::expires)
        .of(refs);
  }

  static RowSource retained(Warehouse warehouse) {
    return new Listing<RetainedBytes>("sys.retained")
        .text("type", one -> labelOf(one.ref().type()))
        .text("refName", one -> one.ref().name())
        .column("totalBytes", DataType.BIGINT, RetainedBytes::total)
        .column("exclusiveBytes", DataType.BIGINT, RetainedBytes::exclusive)
        .streaming(() -> RetainedBytes.of(warehouse).stream());
  }

  private static Listing<Ref> names() {
    return new Listing<Ref>("sys.refs")
        .text("type", ref -> labelOf(ref.type()))
        .text("refName", Ref::name)
        .text("commitHash", Ref::hash);
  }

  /** The columns of {@code SHOW LOG}. */
  public static RowSource shortLog(History history, Commit head) {
    return commits().streaming(() -> history.log(head));
  }

  static RowSource log(History history, Commit head) {
    return commits()
        .column(
            "parents",
            DataType.list(DataType.VARCHAR),
            commit -> commit.shownParents().stream().map(Hash::hex).toList())
        .column("checksSkipped", DataType.BOOLEAN, Commit::checksSkipped)
        .streaming(() -> history.log(head));
  }

  private static Listing<Commit> commits() {
    return new Listing<Commit>("sys.log")
        .text("commitHash", Commit::hash)
        .text("authorName", Commit::author)
        .column("authorTimeStamp", DataType.TIMESTAMPTZ, Commit::time)
        .text("message", Commit::message);
  }

  static RowSource reflog(VersionStore versions) {
    return new Listing<RefChange>("sys.reflog")
        .column("number", DataType.BIGINT, RefChange::number)
        .text("type", change -> labelOf(change.type()))
        .text("refName", RefChange::name)
        .text("action", RefChange::action)
        .text("previousHash", RefChange::from)
        .text("commitHash", RefChange::to)
        .text("authorName", RefChange::author)
        .column("authorTimeStamp", DataType.TIMESTAMPTZ, RefChange::time)
        .streaming(versions::reflog);
  }

  private static String labelOf(Ref.Type type) {
    return switch (type) {
      case BRANCH -> "Branch";
      case TAG -> "Tag";
      case REMOTE -> "Remote";
    };
  }
}
