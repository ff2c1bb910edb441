package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives each object its {@code ON CONFLICT} policy: that of the {@code EXCEPT} clause that names
 * it, or else the statement's.
 */
final class Policies implements Function<ThreeWay<CatalogEntry>, Policy> {
  private final Policy defaultPolicy;
  private final Map<String, Policy> byKey = new HashMap<>();

  /**
   * Fails if {@code EXCEPT} names an object that exists in no state, since a typo would otherwise
   * silently apply the wrong policy.
   */
  Policies(Versioning.Options options, ThreeWay<CatalogState> states, String currentSchema) {
    this.defaultPolicy = options.policy();
    options
        .exceptions()
        .forEach(
            (name, policy) ->
                byKey.put(
                    keysOf(name, currentSchema)
                        .filter(key -> states.present().anyMatch(s -> s.entry(key).isPresent()))
                        .findFirst()
                        .orElseThrow(() -> unknown(name)),
                    policy));
  }

  private static Stream<String> keysOf(List<String> name, String currentSchema) {
    String last = name.get(name.size() - 1);
    return name.size() == 1
        ? Stream.of(
            RelationEntry.keyOf(currentSchema, last),
            SequenceEntry.keyOf(currentSchema, last),
            TypeEntry.keyOf(currentSchema, last),
            CheckEntry.keyOf(last),
            PipeEntry.keyOf(last))
        : Stream.of(
            RelationEntry.keyOf(name.get(name.size() - 2), last),
            SequenceEntry.keyOf(name.get(name.size() - 2), last),
            TypeEntry.keyOf(name.get(name.size() - 2), last));
  }

  private static AnabranchException unknown(List<String> name) {
    return SqlState.UNKNOWN_TABLE.error(
        "EXCEPT names %s, which neither side has. Write it as schema.table.",
        String.join(".", name));
  }

  @Override
  public Policy apply(ThreeWay<CatalogEntry> object) {
    return object
        .present()
        .map(CatalogEntry::key)
        .filter(byKey::containsKey)
        .findFirst()
        .map(byKey::get)
        .orElse(defaultPolicy);
  }
}
