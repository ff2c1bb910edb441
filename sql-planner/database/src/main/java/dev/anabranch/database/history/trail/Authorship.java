package dev.anabranch.database.history.trail;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who made a change. Where no commit can be named, only the message is set, and says why. */
public record Authorship(
    @Nullable Hash commit, @Nullable String author, @Nullable Instant time, String message) {
  public static final List<Field> FIELDS =
      List.of(
          new Field("commitHash", DataType.VARCHAR),
          new Field("authorName", DataType.VARCHAR),
          new Field("authorTimeStamp", DataType.TIMESTAMPTZ),
          new Field("message", DataType.VARCHAR));

  static final Authorship UNCOMMITTED = new Authorship(null, null, null, "Not committed yet");

  static Authorship of(Commit commit) {
    return new Authorship(commit.hash(), commit.author(), commit.time(), commit.message());
  }

  /** For a change that this commit or an earlier one made. */
  public Authorship vacuumed() {
    return commit == null
        ? this
        : new Authorship(null, null, null, "Vacuumed history, up to " + commit.abbreviated());
  }

  public boolean isVacuumed() {
    return commit == null && !equals(UNCOMMITTED);
  }

  /** In the order of {@link #FIELDS}. */
  public List<@Nullable Object> values() {
    return Arrays.asList(commit == null ? null : commit.hex(), author, time, message);
  }
}
