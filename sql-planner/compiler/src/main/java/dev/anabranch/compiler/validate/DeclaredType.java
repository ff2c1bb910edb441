package dev.anabranch.compiler.validate;

import dev.anabranch.storage.type.DataType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An enum or a domain.
 *
 * @param key that of its entry in the catalog
 * @param checks a domain's conditions on {@code VALUE}, as SQL, by their names
 */
public record DeclaredType(
    String name,
    String key,
    boolean isDomain,
    DataType type,
    @Nullable String defaultSql,
    boolean notNull,
    Map<String, String> checks) {
  public boolean hasRules() {
    return notNull || !checks.isEmpty();
  }
}
