package dev.anabranch.jdbc.review;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.version.History;
import java.util.List;

/**
 * How far apart two refs are. It pins them to commits, so that all parts of a review are about the
 * same two.
 *
 * @param bases the merge bases; several after criss-cross merges
 */
public record RefDistance(String from, String to, List<String> bases, int behind, int ahead) {
  public static RefDistance of(WarehouseReader reader, String from, String to) {
    Commit left = reader.readable(from);
    Commit right = reader.readable(to);
    History.Divergence apart = reader.history.diverge(List.of(left), List.of(right));
    return new RefDistance(
        left.hash().hex(),
        right.hash().hex(),
        apart.bases().stream().map(base -> base.hash().hex()).toList(),
        apart.leftOnly().size(),
        apart.rightOnly().size());
  }
}
