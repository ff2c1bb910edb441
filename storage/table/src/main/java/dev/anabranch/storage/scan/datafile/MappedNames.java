package dev.anabranch.storage.scan.datafile;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.NameMappings;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.Pruning;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table's name mapping: the names that its fields have in files with no field ids. */
public final class MappedNames {
  private final Table table;
  private final @Nullable String json;

  /** Also null if the mapping is malformed, which is an error only for files that need it. */
  private final @Nullable NameMapping mapping;

  public MappedNames(Table table) {
    this.table = table;
    this.json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    this.mapping = json == null ? null : NameMappings.parse(json).orElse(null);
  }

  @Nullable String json() {
    return json;
  }

  void requireFor(String file) {
    if (json == null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s has no field ids, and its table has no schema.name-mapping.default.", file);
    }
    if (mapping == null) {
      throw NameMappings.malformed();
    }
  }

  Set<String> of(int fieldId) {
    MappedField mapped = mapping == null ? null : mapping.find(fieldId);
    return mapped == null ? Set.of() : mapped.names();
  }

  /**
   * The part of a filter that can be tested on manifests. Their statistics were computed under some
   * earlier name mapping. Under the current one a column may be missing from the file, and so read
   * as null or its default, or may map to another column.
   */
  public RangeFilter forManifests(RangeFilter filter, Schema schema) {
    if (mapping == null) {
      return filter;
    }
    return filter.keeping(
        (field, condition) ->
            field >= schema.columns().size()
                || (!(condition instanceof Pruning.IsNull)
                    && isItselfOrNull(schema.columns().get(field))));
  }

  private boolean isItselfOrNull(NestedField column) {
    return column.initialDefault() == null
        && of(column.fieldId()).stream().allMatch(name -> hasOnlyMeant(name, column.fieldId()));
  }

  private boolean hasOnlyMeant(String name, int fieldId) {
    return table.schemas().values().stream()
        .flatMap(schema -> schema.columns().stream())
        .filter(column -> column.name().equals(name))
        .map(NestedField::fieldId)
        .collect(Collectors.toSet())
        .equals(Set.of(fieldId));
  }
}
