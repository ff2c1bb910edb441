package dev.anabranch.sqllogic.corpus;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.IntPredicate;
import net.hydromatic.sqllogictest.ISqlTestOperation;
import net.hydromatic.sqllogictest.OptionsParser;
import net.hydromatic.sqllogictest.SltSqlStatement;
import net.hydromatic.sqllogictest.SltTestFile;
import net.hydromatic.sqllogictest.SqlTestQuery;
import net.hydromatic.sqllogictest.TestStatistics;
import net.hydromatic.sqllogictest.executors.JdbcExecutor;

/**
 * Runs one file on an empty warehouse: all its statements, and the chosen queries. The library
 * compares the answers. Unlike its own loop, this one counts a failed statement as a failure.
 */
final class FileRun extends JdbcExecutor {
  static final String PRIVATE_WAREHOUSE = "jdbc:anabranch:mem:";
  private static final int TIMEOUT_SECONDS = 60;

  private final String file;
  private final Report report;

  FileRun(String url, String file, Report report) {
    super(quietOptions(), url, "corpus", "");
    this.file = file;
    this.report = report;
  }

  private static OptionsParser.SuppliedOptions quietOptions() {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
    return new OptionsParser(false, nowhere, nowhere).getOptions();
  }

  void run(IntPredicate chosenQuery) {
    try {
      SltTestFile parsed = new SltTestFile(file);
      parsed.parse(options);
      establishConnection();
      int number = 0;
      for (ISqlTestOperation operation : parsed.fileContents) {
        if (operation instanceof SltSqlStatement statement) {
          check(statement);
        } else if (chosenQuery.test(number++)) {
          check((SqlTestQuery) operation);
        }
      }
      closeConnection();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(file, e);
    }
  }

  private void check(SltSqlStatement statement) {
    report.countStatement();
    try (Statement plain = getConnection().createStatement()) {
      if (statement.shouldPass) {
        statement(statement);
      } else {
        // The library would add IF EXISTS to a DROP VIEW that is meant to fail.
        plain.execute(statement.statement);
        report.add(
            new Failure(file, statement.statement, false, "succeeded, though SQLite refuses it"));
      }
    } catch (SQLException e) {
      if (statement.shouldPass) {
        report.add(new Failure(file, statement.statement, false, describe(e)));
      }
    }
  }

  private void check(SqlTestQuery query) throws NoSuchAlgorithmException {
    report.countQuery();
    try (Statement statement = getConnection().createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      try (ResultSet rows = statement.executeQuery(query.getQuery())) {
        TestStatistics outcome = new TestStatistics(false, 0);
        validate(query, rows, query.outputDescription, outcome);
        if (outcome.getPassedTestCount() == 0) {
          report.add(new Failure(file, query.getQuery(), true, Failure.OTHER_ANSWER));
        }
      }
    } catch (SQLException e) {
      report.add(new Failure(file, query.getQuery(), true, describe(e)));
    }
  }

  private static String describe(SQLException e) {
    return e.getSQLState()
        + " "
        + requireNonNullElse(e.getMessage(), "").lines().findFirst().orElse("");
  }
}
