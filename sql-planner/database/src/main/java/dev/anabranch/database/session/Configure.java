package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Configuration;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.setting.SettingNames;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SET}, {@code RESET} and {@code SHOW}. */
record Configure(Configuration syntax) implements Statement<StatementRun> {
  private static final List<Field> OF_ALL =
      List.of(new Field("name", DataType.VARCHAR), new Field("setting", DataType.VARCHAR));

  @Override
  public List<ResultColumn> describe(StatementRun run) {
    return syntax instanceof Configuration.ShowSetting show
        ? fieldsOf(show).stream().map(ResultColumn::of).toList()
        : List.of();
  }

  private static List<Field> fieldsOf(Configuration.ShowSetting show) {
    return show.name() == null ? OF_ALL : List.of(new Field(show.name(), DataType.VARCHAR));
  }

  @Override
  public Result run(StatementRun run) {
    return syntax.accept(new Execution(run, run.scope().settings()));
  }

  private record Execution(StatementRun run, SettingChanges settings)
      implements Configuration.Visitor<Result> {
    @Override
    public Result visit(Configuration.Assign assign) {
      warnUnless(!assign.local(), "SET LOCAL");
      settings.set(assign.name(), assign.values(), assign.local());
      return Result.count(0);
    }

    @Override
    public Result visit(Configuration.ResetAll reset) {
      settings.settings().resetAll();
      return Result.count(0);
    }

    @Override
    public Result visit(Configuration.ShowSetting show) {
      List<List<@Nullable String>> rows =
          show.name() == null
              ? SettingNames.all().stream()
                  .map(name -> Arrays.asList(name, settings.show(name, true)))
                  .toList()
              : List.of(Collections.singletonList(settings.show(show.name(), false)));
      return Result.command(ResultStream.of(fieldsOf(show), rows), 0);
    }

    @Override
    public Result visit(Configuration.SetTransaction set) {
      warnUnless(set.session(), "SET TRANSACTION");
      settings.set(set.modes(), set.session());
      return Result.count(0);
    }

    @Override
    public Result visit(Configuration.SetConstraints set) {
      warnUnless(false, "SET CONSTRAINTS");
      new KeyChecks(run).setTiming(set.names(), set.deferred());
      return Result.count(0);
    }

    private void warnUnless(boolean outlastsTransaction, String statement) {
      if (!outlastsTransaction && !run.transaction().hasSeveralStatements()) {
        run.warn(statement + " has no effect outside a transaction.");
      }
    }
  }
}
