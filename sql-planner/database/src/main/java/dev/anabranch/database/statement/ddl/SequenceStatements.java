package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.SequenceOptions;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.NamedSequence;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.sequence.SequenceRules;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** {@code CREATE}, {@code ALTER} and {@code DROP SEQUENCE}. */
public final class SequenceStatements {
  private SequenceStatements() {}

  public static Statement<StatementContext> create(Ddl.CreateSequence syntax) {
    return context -> {
      ResolvedName place = context.creatable(syntax.name(), false);
      place.revision().requireVersioned();
      if (syntax.ifNotExists() && holderOf(place).isPresent()) {
        context.warn("%s already exists, and is left as it is.".formatted(place));
        return Result.count(0);
      }
      requireFree(place);
      int bits = (int) syntax.options().get(SequenceOptions.Option.AS).orElse(Long.SIZE);
      SequenceEntry entry =
          new SequenceEntry(
              place.requireSchema(),
              place.name(),
              UUID.randomUUID().toString(),
              bits,
              SequenceRules.ofSequence(syntax.options(), bits),
              ownerOf(syntax.options(), null, place, context));
      return write(context, place, place.state().with(entry), "CREATE");
    };
  }

  public static Statement<StatementContext> alter(Ddl.AlterSequence syntax) {
    return context -> {
      NamedSequence named = find(context, syntax.name(), syntax.ifExists()).orElse(null);
      if (named == null) {
        return Result.count(0);
      }
      ResolvedName place = named.place();
      Sequence sequence = SequenceRules.altered(named, syntax.options(), context.counters());
      if (!(named instanceof NamedSequence.Declared declared)) {
        return write(context, place, named.saveTo(place.state(), sequence), "ALTER");
      }
      SequenceEntry old = declared.entry();
      SequenceEntry entry =
          new SequenceEntry(
              old.schema(),
              old.name(),
              old.id(),
              (int) syntax.options().get(SequenceOptions.Option.AS).orElse(old.bits()),
              sequence,
              ownerOf(syntax.options(), old.owner(), place, context));
      return write(context, place, place.state().with(entry), "ALTER");
    };
  }

  public static Statement<StatementContext> rename(Ddl.Rename syntax) {
    return context -> {
      NamedSequence named = find(context, syntax.name(), syntax.ifExists()).orElse(null);
      if (named == null) {
        return Result.count(0);
      }
      SequenceEntry entry = declared(named);
      ResolvedName to = Rename.destination(context, named.place(), syntax.newName(), entry);
      requireFree(to);
      return write(
          context,
          to,
          SequenceUses.renamed(entry, entry.renamed(to.requireSchema(), to.name()), to.state()),
          "ALTER");
    };
  }

  public static Statement<StatementContext> drop(Ddl.Drop syntax) {
    return context -> {
      for (TableName name : syntax.names()) {
        find(context, name, syntax.ifExists())
            .ifPresent(
                named ->
                    write(
                        context,
                        named.place(),
                        SequenceUses.without(
                            declared(named), named.place().state(), syntax.cascade()),
                        "DROP"));
      }
      return Result.count(0);
    };
  }

  private static Optional<NamedSequence> find(
      StatementContext context, TableName name, boolean ifExists) {
    Optional<NamedSequence> found =
        ifExists ? context.names().findSequence(name) : Optional.of(context.names().sequence(name));
    found.ifPresent(named -> context.requireWritable(named.place().revision()));
    return found;
  }

  private static SequenceEntry declared(NamedSequence named) {
    if (named instanceof NamedSequence.Declared declared) {
      return declared.entry();
    }
    throw SqlState.DEPENDENT_OBJECTS.error(
        "%s is an identity column's, and goes by its name. ALTER COLUMN ... DROP IDENTITY drops it.",
        named.place());
  }

  /** What has this name: a sequence, a table or a view. */
  private static Optional<String> holderOf(ResolvedName place) {
    return place
        .relation()
        .map(CatalogEntry::noun)
        .or(() -> NamedSequence.at(place).map(any -> "sequence"));
  }

  private static void requireFree(ResolvedName place) {
    Optional<String> holder = holderOf(place);
    if (holder.isPresent()) {
      throw SqlState.DUPLICATE_TABLE.error(
          "The %s %s already exists on %s. Drop it first, or choose another name.",
          holder.get(), place, place.revision());
    }
  }

  private static SequenceEntry.@Nullable Owner ownerOf(
      SequenceOptions options,
      SequenceEntry.@Nullable Owner old,
      ResolvedName sequence,
      StatementContext context) {
    List<String> path = options.ownedBy();
    if (path == null || path.isEmpty()) {
      return path == null ? old : null;
    } else if (path.size() == 1) {
      throw SqlState.SYNTAX_ERROR.error("OWNED BY takes table.column, or NONE.");
    }
    ResolvedName place =
        context
            .names()
            .at(sequence.revision())
            .locate(new TableName(path.subList(0, path.size() - 1), null));
    VersionedTable table = place.loadTable();
    if (!place.revision().isOn(sequence.revision())) {
      throw SqlState.INVALID_DEFINITION.error("The owner of a sequence must be on its branch.");
    }
    return new SequenceEntry.Owner(
        table.entry().id(), table.column(path.get(path.size() - 1)).fieldId());
  }

  private static Result write(
      StatementContext context, ResolvedName place, CatalogState state, String verb) {
    context.transaction().write(place.revision(), state, verb + " SEQUENCE " + place);
    return Result.count(0);
  }
}
