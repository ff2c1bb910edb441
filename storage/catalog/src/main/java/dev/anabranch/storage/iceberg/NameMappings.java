package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.Optional;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/** Reads the table property {@code schema.name-mapping.default}. */
public final class NameMappings {
  private NameMappings() {}

  /** Empty if it is malformed. */
  public static Optional<NameMapping> parse(String json) {
    try {
      return Optional.of(NameMappingParser.fromJson(json));
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  public static AnabranchException malformed() {
    return SqlState.INVALID_ARGUMENT.error(
        "The table property '%s' is malformed. Set it to a JSON array such as"
            + " [{\"field-id\": 1, \"names\": [\"id\"]}], in which no id or name comes twice.",
        TableProperties.DEFAULT_NAME_MAPPING);
  }
}
