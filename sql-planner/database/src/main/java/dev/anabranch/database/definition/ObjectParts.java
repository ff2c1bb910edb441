package dev.anabranch.database.definition;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SchemaMember;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.metadata.UnknownEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Function;

/** Words the definitions of objects other than tables, whole and in parts. */
final class ObjectParts {
  private ObjectParts() {}

  /** The statement that would create it. {@code columns} names a sequence's owner. */
  static String statement(CatalogEntry entry, Function<SequenceEntry.Owner, String> columns) {
    String start =
        "CREATE "
            + entry.noun().toUpperCase(Locale.ROOT)
            + " "
            + (entry instanceof SchemaMember member
                ? DdlWriter.name(member.schema(), member.name())
                : Parser.quoteIfNeeded(entry.name()));
    if (entry instanceof ViewEntry view) {
      return DdlWriter.of(view);
    } else if (entry instanceof CheckEntry check) {
      return start + " AS " + check.sql();
    } else if (entry instanceof PipeEntry pipe) {
      return start + " AS " + pipe.sql();
    } else if (entry instanceof SequenceEntry sequence) {
      SequenceEntry.Owner owner = sequence.owner();
      return start
          + " "
          + options(sequence)
          + (owner == null ? "" : " OWNED BY " + columns.apply(owner));
    } else if (entry instanceof TypeEntry type) {
      return start + " AS " + body(type);
    }
    return entry instanceof UnknownEntry unknown ? unknown.json().toString() : start;
  }

  static DefinitionPart.Parts of(
      CatalogEntry entry, Function<SequenceEntry.Owner, String> columns) {
    DefinitionPart.Parts parts = new DefinitionPart.Parts();
    if (entry instanceof ViewEntry view) {
      parts.add("query", null, view.displaySql());
      parts.add(
          "column names",
          null,
          view.columns().isEmpty()
              ? null
              : view.columns().stream().map(Parser::quoteIfNeeded).collect(joining(", ")));
      parts.add("default schema", null, view.defaultSchema());
      ViewEntry.Partition partition = view.partition();
      if (partition != null) {
        parts.add(
            "partition of",
            null,
            DdlWriter.name(partition.schema(), partition.table())
                + (partition.takesRest() ? " DEFAULT" : ""));
        parts.add("partition bounds", null, partition.bounds());
      }
    } else if (entry instanceof CheckEntry check) {
      parts.add("query", null, check.sql());
      parts.add("default schema", null, check.defaultSchema());
    } else if (entry instanceof PipeEntry pipe) {
      parts.add("statement", null, pipe.sql());
      parts.add("default schema", null, pipe.defaultSchema());
    } else if (entry instanceof SchemaEntry schema) {
      new TreeMap<>(schema.properties()).forEach((key, value) -> parts.add("property", key, value));
    } else if (entry instanceof SequenceEntry sequence) {
      parts.add("options", null, options(sequence));
      parts.addRestart(null, sequence.sequence());
      SequenceEntry.Owner owner = sequence.owner();
      if (owner != null) {
        parts.add("owner", null, columns.apply(owner), owner);
      }
    } else {
      parts.add(
          "definition",
          null,
          entry instanceof TypeEntry type ? body(type) : statement(entry, columns));
    }
    return parts;
  }

  private static String options(SequenceEntry entry) {
    Sequence sequence = entry.sequence();
    String type =
        entry.bits() == Short.SIZE ? "SMALLINT" : entry.bits() == Integer.SIZE ? "INT" : "BIGINT";
    return "AS "
        + type
        + " START WITH "
        + sequence.start()
        + " INCREMENT BY "
        + sequence.step()
        + (sequence.min() == null ? "" : " MINVALUE " + sequence.min())
        + (sequence.max() == null ? "" : " MAXVALUE " + sequence.max())
        + (sequence.cycle() ? " CYCLE" : "");
  }

  private static String body(TypeEntry type) {
    if (type.base() == null) {
      return "ENUM " + labels(type.labels());
    }
    return type.base()
        + (type.defaultSql() == null ? "" : " DEFAULT " + type.defaultSql())
        + (type.notNull() ? " NOT NULL" : "")
        + type.checks().entrySet().stream()
            .map(
                check ->
                    " CONSTRAINT "
                        + Parser.quoteIfNeeded(check.getKey())
                        + " CHECK ("
                        + check.getValue()
                        + ")")
            .collect(joining());
  }

  static String labels(List<String> labels) {
    return labels.stream().map(DdlWriter::literal).collect(joining(", ", "(", ")"));
  }
}
