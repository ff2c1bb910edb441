package dev.anabranch.ingest.sync;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.database.SourceDefinitions;
import dev.anabranch.ingest.database.SourceDefinitions.Definition;
import dev.anabranch.ingest.database.SourceDefinitions.Kind;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * {@code WITH DEFINITIONS}: makes the missing tables as the source defines them, and gives them
 * their constraints once they have their rows.
 */
final class DefinitionCopy {
  private final StatementContext context;
  private final TableName schema;
  private final Set<String> leftOut;
  private final List<Definition> rules = new ArrayList<>();
  private List<SourceDefinitions.Counter> counters = List.of();

  DefinitionCopy(StatementContext context, TableName schema, List<String> leftOut) {
    this.context = context;
    this.schema = schema;
    this.leftOut = leftOut.stream().map(Names::fold).collect(toSet());
  }

  private TableName nameOf(String object) {
    return new TableName(
        Stream.concat(schema.parts().stream(), Stream.of(object)).toList(), schema.at());
  }

  /** Reads all that it needs of the source. */
  void beforeRows(SourceDefinitions source, List<SourceTable> tables) {
    for (Definition shared : source.shared()) {
      TableName name = nameOf(shared.name());
      if ((shared.kind() == Kind.TYPE
              ? context.names().findType(name)
              : context.names().findSequence(name))
          .isEmpty()) {
        define(shared.name(), shared.sql());
      }
    }
    for (SourceTable table : tables) {
      if (context.writable(nameOf(table.name())).relation().isEmpty()) {
        create(table, source.columnsOf(table));
        rules.addAll(source.rulesOf(table));
      }
    }
    counters = source.counters(tables);
  }

  private void create(SourceTable table, List<SourceDefinitions.Column> columns) {
    List<String> parts = new ArrayList<>();
    for (SourceDefinitions.Column column : columns) {
      table
          .column(column.name())
          .ifPresent(
              loaded -> {
                boolean plain = leftOut.contains(Names.fold(table.name() + "." + column.name()));
                String type =
                    plain || column.type() == null ? loaded.type().toString() : column.type();
                parts.add(
                    Names.quote(column.name())
                        + " "
                        + type
                        + (column.notNull() ? " NOT NULL" : "")
                        + (plain || column.value() == null ? "" : " " + column.value()));
              });
    }
    if (!table.key().isEmpty()) {
      parts.add(
          table.key().stream().map(Names::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    try {
      run("CREATE TABLE " + Names.quote(table.name()) + " (" + String.join(", ", parts) + ")");
    } catch (AnabranchException e) {
      throw e.state()
          .error(
              e,
              "%s cannot be defined here. %s To leave out a column's type and default, add EXCEPT (%s.column).",
              table,
              String.valueOf(e.getMessage()),
              Parser.quoteIfNeeded(table.name()));
    }
  }

  void afterRows() {
    rules.sort(Comparator.comparing(Definition::kind));
    rules.forEach(rule -> define(rule.name(), rule.sql()));
    counters.forEach(this::advance);
  }

  /** Never back, since a branch may have drawn further than the source. */
  private void advance(SourceDefinitions.Counter counter) {
    String name =
        counter.table() == null ? counter.name() : counter.table() + "_" + counter.name() + "_seq";
    context
        .names()
        .findSequence(nameOf(name))
        .ifPresent(
            own -> {
              Sequence.Position reached =
                  own.counters(context.counters()).position(own.counterKey(), own.sequence());
              if (own.sequence().isBehind(reached, new Sequence.Position(counter.next(), false))
                  && own.sequence().after(reached).orElse(counter.next()) != counter.next()) {
                run("ALTER SEQUENCE " + Names.quote(name) + " RESTART WITH " + counter.next());
              }
            });
  }

  private void define(String name, String sql) {
    try {
      if (!leftOut.contains(Names.fold(name))) {
        run(sql);
      }
    } catch (AnabranchException e) {
      throw e.state()
          .error(
              e,
              "The source's '%s' cannot be defined here. %s To do without it, add EXCEPT (%s).",
              name,
              String.valueOf(e.getMessage()),
              Parser.quoteIfNeeded(name));
    }
  }

  private void run(String sql) {
    context.define(sql, context.writableCatalog(schema), schema.simpleName());
  }
}
