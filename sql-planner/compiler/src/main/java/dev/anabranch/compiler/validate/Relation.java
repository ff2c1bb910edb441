package dev.anabranch.compiler.validate;

import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.Set;

/** What a name in {@code FROM} stands for. */
public sealed interface Relation {
  /**
   * Stored rows.
   *
   * @param catalog what result columns report, such as {@code lake@dev}
   * @param hiddenColumns how many of the source's last fields stay out of {@code *}
   * @param notNull positions of the fields that hold no null
   * @param primaryKey positions of the key's fields; the other columns are functionally dependent
   *     on them
   * @param identities positions of the fields whose values the table generates
   */
  record Table(
      String catalog,
      String schema,
      String name,
      RowSource source,
      int hiddenColumns,
      Set<Integer> notNull,
      Set<Integer> primaryKey,
      Set<Integer> identities)
      implements Relation {
    /** The same table, with other rows of the same fields. */
    public Table withSource(RowSource rows) {
      return new Table(catalog, schema, name, rows, hiddenColumns, notNull, primaryKey, identities);
    }
  }

  /**
   * A stored query.
   *
   * @param query its text, parsed
   * @param columnNames names for the query's first columns, or none to keep its own
   * @param namespace where the query's own names are looked up
   */
  record View(
      String catalog,
      String schema,
      String name,
      ParsedQuery query,
      List<String> columnNames,
      Namespace namespace)
      implements Relation {

    /** An error in the stored query, reworded to name the view. */
    public AnabranchException blamedFor(AnabranchException fault) {
      // A view that reads itself says so once, and not at every level.
      boolean inQuery =
          fault.state() != SqlState.INVALID_DEFINITION
              && fault.state().code().matches("(42|22|0A|58|VC).*");
      return inQuery
          ? fault
              .state()
              .error(
                  fault,
                  "The view %s.%s cannot be read. %s",
                  schema,
                  name,
                  String.valueOf(fault.getMessage()))
          : fault;
    }
  }
}
