package dev.anabranch.database.reference;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key that a state breaks.
 *
 * @param orphans some of the rows that have no parent; null if what the key refers to is gone
 */
public record Violation(
    TableEntry child, Constraint.ForeignKey key, String parent, @Nullable String orphans) {
  /** A clause, with no full stop. */
  public String reason() {
    return orphans == null
        ? "the foreign key '%s' of %s needs %s, with a unique key on the columns that it refers to"
            .formatted(key.name(), child.displayName(), parent)
        : "rows of %s would have no parent in %s, against the foreign key '%s': %s"
            .formatted(child.displayName(), parent, key.name(), orphans);
  }

  /** The error of a statement. Frameworks find the key's name by PostgreSQL's words before it. */
  public AnabranchException toError() {
    return orphans == null
        ? SqlState.DEPENDENT_OBJECTS.error(
            "The foreign key '%s' of %s depends on what this would remove from %s. Drop the key first; DROP with CASCADE does that.",
            key.name(), child.displayName(), parent)
        : SqlState.FOREIGN_KEY_VIOLATION.error(
            "The change violates foreign key constraint \"%s\": %s would have no row for %s of %s.",
            key.name(), parent, orphans, child.displayName());
  }
}
