package dev.anabranch.jdbc.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.jdbc.fixture.Copy;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Builds a fixture once, and gives each test its own throw-away copy through parameters of type
 * {@link Connection} or {@link DataSource}. Nothing is written to the fixture's warehouse.
 *
 * <pre>
 * &#64;RegisterExtension
 * static final AnabranchExtension lake = AnabranchExtension.inMemory().withScript("shop.sql");
 *
 * &#64;Test
 * void refunds(Connection connection) { ... }
 * </pre>
 */
public final class AnabranchExtension implements ParameterResolver {
  /** A step that fills the fixture. */
  @FunctionalInterface
  public interface SetUp {
    void run(Connection connection) throws Exception;
  }

  private final String url;
  private final List<SetUp> steps;

  private AnabranchExtension(String url, List<SetUp> steps) {
    this.url = url;
    this.steps = steps;
  }

  /** A fixture that starts empty. */
  public static AnabranchExtension inMemory() {
    return of("jdbc:anabranch:mem:");
  }

  /**
   * A fixture that starts as a copy of the warehouse at this URL, taken when the first test needs
   * it.
   */
  public static AnabranchExtension of(String url) {
    return new AnabranchExtension(url, List.of());
  }

  /** This fixture, and then these statements. */
  public AnabranchExtension withSql(String sql) {
    return withSetUp(connection -> execute(connection, sql));
  }

  /** This fixture, and then the statements of a UTF-8 file on the class path. */
  public AnabranchExtension withScript(String resource) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return withSetUp(
        connection -> {
          try (InputStream script = loader.getResourceAsStream(resource.replaceFirst("^/", ""))) {
            if (script == null) {
              throw new FileNotFoundException("The class path has no " + resource);
            }
            execute(connection, new String(script.readAllBytes(), UTF_8));
          }
        });
  }

  /** This fixture, and then whatever the step does. */
  public AnabranchExtension withSetUp(SetUp step) {
    return new AnabranchExtension(url, Stream.concat(steps.stream(), Stream.of(step)).toList());
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Connection.class || type == DataSource.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "A copy belongs to one test. Take the parameter in a @Test, @BeforeEach or @AfterEach"
              + " method, and fill the fixture with withSql, withScript or withSetUp.");
    }
    Namespace own = Namespace.create(this);
    // A store makes each value once, also for parallel tests, and closes it with its context.
    Copy fixture =
        context
            .getRoot()
            .getStore(own)
            .getOrComputeIfAbsent(url, first -> new Stored(build(first)), Stored.class)
            .copy();
    Copy copy =
        context
            .getStore(own)
            .getOrComputeIfAbsent(
                context.getUniqueId(), test -> new Stored(fixture.copy()), Stored.class)
            .copy();
    try {
      return parameter.getParameter().getType() == Connection.class
          ? copy.connect()
          : copy.dataSource();
    } catch (SQLException e) {
      throw new ParameterResolutionException("Cannot connect: " + e.getMessage(), e);
    }
  }

  private Copy build(String warehouse) {
    Copy fixture = Copy.of(warehouse);
    try {
      for (SetUp step : steps) {
        try (Connection connection = fixture.dataSource().getConnection()) {
          step.run(connection);
          // Commit, or a step that left its transaction open would silently lose its work.
          if (!connection.isClosed()) {
            connection.setAutoCommit(true);
          }
        }
      }
      if (!steps.isEmpty()) {
        fixture.flushIfLong();
      }
      return fixture;
    } catch (Exception e) {
      fixture.close();
      throw new ParameterResolutionException("Cannot build the fixture: " + e.getMessage(), e);
    }
  }

  @SuppressWarnings("deprecation") // JUnit before 5.13 closes only a CloseableResource.
  private record Stored(Copy copy) implements AutoCloseable, Store.CloseableResource {
    @Override
    public void close() {
      copy.close();
    }
  }
}
