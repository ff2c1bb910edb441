package dev.anabranch.database.statement;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.version.History;

/** Adds refs and history, for the statements of version control. */
public interface VersionContext extends StatementContext, MergeContext {
  History history();

  /** The name of the connection's ref, which may have been dropped. */
  String ref();

  /** What a branch's name, a tag's name or a hash means in this transaction. */
  Revision revision(String name);

  void moveTo(Revision revision);

  /**
   * Call it before a command that takes effect at once, outside any transaction. Refs are then read
   * afresh, not from the snapshot.
   */
  void leaveSnapshot(String command);

  /** As {@link #leaveSnapshot}, for a command that changes refs. */
  void beginRefCommand(String command);
}
