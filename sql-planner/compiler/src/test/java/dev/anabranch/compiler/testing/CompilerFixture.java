package dev.anabranch.compiler.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.compiler.optimize.Optimizer;
import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.engine.explain.Explain;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.ThreadPool;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The compiler and the engine over tables in memory: text in, and plans, types or rows out. */
public final class CompilerFixture implements AutoCloseable {
  private static final Pattern CREATE = Pattern.compile("(?s)\\s*CREATE TABLE (\\w+) AS\\s(.+)");

  private final Map<String, MemoryTable> tables = new TreeMap<>();
  private final EvaluationContext evaluation = EvaluationContext.standalone();
  private final Namespace namespace = new MemoryNamespace(tables, evaluation);
  private final Engine engine = new Engine(new ThreadPool("worker", 1));
  private final ExecutionContext execution =
      ExecutionContext.of(
          evaluation,
          List.of(),
          false,
          MemoryBudget.unlimited(),
          new Settings("mem:", Map.of("threads", "1")));

  /** Takes statements of the form {@code CREATE TABLE name AS query}, with semicolons between. */
  public CompilerFixture(String script) {
    for (String statement : script.strip().split(";")) {
      Matcher create = CREATE.matcher(statement);
      assertThat(create.matches()).as("%s creates a table", statement).isTrue();
      String name = create.group(1);
      BoundQuery query = bind(create.group(2));
      List<Field> fields =
          query.columns().stream().map(column -> new Field(column.label(), column.type())).toList();
      tables.put(
          name, MemoryTable.of(MemoryNamespace.SCHEMA + "." + name, fields, rows(query.plan())));
    }
  }

  /** Gives each table, in the order of their names, a row count that need not be true. */
  public void claimRows(DoubleSupplier counts) {
    tables.replaceAll((name, table) -> table.claimingRows(counts.getAsDouble()));
  }

  public BoundQuery bind(String query) {
    return new Binder(namespace, List.of()).bind(Parser.query(query));
  }

  /** The types that a query asks of its first {@code count} parameters. */
  public List<DataType> parameterTypes(String query, int count) {
    Binder binder = new Binder(namespace, List.of());
    binder.bind(Parser.query(query));
    return binder.parameterTypes(count);
  }

  public Plan optimize(Plan plan) {
    return Optimizer.optimize(plan, evaluation);
  }

  /** The optimized plan, as {@code EXPLAIN} prints it. */
  public List<String> explain(String query) {
    return Explain.text(optimize(bind(query).plan()), execution);
  }

  public List<List<@Nullable Object>> rows(Plan plan) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (BatchStream stream = engine.run(plan, execution)) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(batch.row(row));
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    engine.close();
  }
}
