package dev.anabranch.ingest.database;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.ingest.database.SourceDefinitions.Definition;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has PostgreSQL write its definitions out, as it does for a dump. */
final class PostgresDefinitions implements SourceDefinitions {
  private static final String DOING = "describing its definitions";
  private final SourceConnection connection;

  PostgresDefinitions(SourceConnection connection, String schema) {
    this.connection = connection;
    // It then writes the names of this schema without it.
    connection.texts(DOING, "SELECT set_config('search_path', quote_ident(?), true)", schema);
  }

  private List<Definition> definitions(String sql, String... parameters) {
    return connection.texts(DOING, sql, parameters).stream()
        .map(row -> new Definition(Kind.valueOf(row.get(0)), row.get(1), row.get(2)))
        .toList();
  }

  @Override
  public List<Definition> shared() {
    return definitions(
        """
        SELECT 'TYPE', typname, CASE typtype
            WHEN 'e' THEN format('CREATE TYPE %I AS ENUM (%s)', typname,
              (SELECT string_agg('''' || replace(enumlabel, '''', '''''') || '''', ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
            ELSE concat_ws(' ', format('CREATE DOMAIN %I AS %s', typname, format_type(typbasetype, typtypmod)),
              'DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN 'NOT NULL' END,
              (SELECT string_agg(format('CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)), ' ') FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
          END, t.oid
        FROM pg_type t WHERE typtype IN ('e', 'd') AND typnamespace = quote_ident(current_schema)::regnamespace
        UNION ALL
        SELECT 'SEQUENCE', relname, format('CREATE SEQUENCE %I AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s %s', relname,
            seqtypid::regtype, seqincrement, seqmin, seqmax, seqstart, CASE WHEN seqcycle THEN 'CYCLE' END), c.oid
        FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
        WHERE relnamespace = quote_ident(current_schema)::regnamespace AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'i')
        ORDER BY 4""");
  }

  @Override
  public List<Column> columnsOf(SourceTable table) {
    return connection
        .texts(
            DOING,
            """
        SELECT attname,
          CASE WHEN typname IN ('int2', 'varchar', 'bpchar', 'time', 'timestamp', 'timestamptz', 'interval', 'jsonb')
            OR (typtype IN ('e', 'd') AND typnamespace = quote_ident(current_schema)::regnamespace) THEN format_type(atttypid, atttypmod) END,
          attnotnull,
          CASE WHEN attgenerated <> '' THEN format('GENERATED ALWAYS AS (%s) STORED', pg_get_expr(adbin, adrelid))
            WHEN attidentity <> '' THEN (
              SELECT format('GENERATED %s AS IDENTITY (INCREMENT %s MINVALUE %s MAXVALUE %s START %s)',
                CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, seqincrement, seqmin, seqmax, seqstart)
              FROM pg_sequence WHERE seqrelid = pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass)
            ELSE 'DEFAULT ' || pg_get_expr(adbin, adrelid) END
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
            connection.quote(table.schema(), table.name()))
        .stream()
        .map(
            row ->
                new Column(
                    row.get(0), orNull(row.get(1)), row.get(2).equals("t"), orNull(row.get(3))))
        .toList();
  }

  @Override
  public List<Definition> rulesOf(SourceTable table) {
    return definitions(
        """
        WITH t AS (SELECT oid, relname FROM pg_class WHERE oid = ?::regclass)
        SELECT CASE contype WHEN 'f' THEN 'FOREIGN_KEY' ELSE 'CONSTRAINT' END, conname,
          format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(c.oid))
        FROM t JOIN pg_constraint c ON conrelid = t.oid WHERE contype IN ('c', 'u', 'f', 'x') AND conparentid = 0
        UNION ALL
        SELECT CASE WHEN indisunique THEN 'CONSTRAINT' ELSE 'INDEX' END, i.relname, pg_get_indexdef(indexrelid, 0, true)
        FROM t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
        WHERE indisvalid AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype IN ('p', 'u', 'x'))
        ORDER BY 2""",
        connection.quote(table.schema(), table.name()));
  }

  @Override
  public List<Counter> counters(List<SourceTable> tables) {
    return connection
        .texts(
            DOING,
            """
        SELECT t.relname, coalesce(attname, c.relname), c.oid::regclass, seqincrement
        FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
          LEFT JOIN pg_depend ON objid = c.oid AND deptype = 'i'
          LEFT JOIN pg_class t ON t.oid = refobjid LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
        WHERE c.relnamespace = quote_ident(current_schema)::regnamespace""")
        .stream()
        .map(
            row -> {
              List<String> state =
                  connection.texts(DOING, "SELECT last_value, is_called FROM " + row.get(2)).get(0);
              return new Counter(
                  orNull(row.get(0)),
                  row.get(1),
                  Long.parseLong(state.get(0))
                      + (state.get(1).equals("t") ? Long.parseLong(row.get(3)) : 0));
            })
        .toList();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
