package dev.anabranch.jdbc.hibernate;

import java.util.Locale;
import org.hibernate.JDBCException;
import org.hibernate.LockMode;
import org.hibernate.Locking;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.dialect.PostgreSQLDriverKind;
import org.hibernate.dialect.lock.LockingStrategy;
import org.hibernate.dialect.temptable.TemporaryTableStrategy;
import org.hibernate.exception.internal.SQLStateConversionDelegate;
import org.hibernate.exception.spi.SQLExceptionConversionDelegate;
import org.hibernate.exception.spi.ViolatedConstraintNameExtractor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.tool.schema.extract.internal.InformationExtractorJdbcDatabaseMetaDataImpl;
import org.hibernate.tool.schema.extract.spi.ExtractionContext;
import org.hibernate.tool.schema.extract.spi.InformationExtractor;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.descriptor.jdbc.spi.JdbcTypeRegistry;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL 15's dialect, less what Anabranch lacks. Sessions run at {@code READ COMMITTED} unless
 * the application has chosen a level. Hibernate finds it unaided. Extend it where you would extend
 * {@link PostgreSQLDialect}.
 */
public class AnabranchDialect extends PostgreSQLDialect {
  public AnabranchDialect() {
    super(DatabaseVersion.make(15), PostgreSQLDriverKind.OTHER);
  }

  @Override
  public void contributeTypes(TypeContributions types, ServiceRegistry services) {
    super.contributeTypes(types, services);
    ColumnTypes.register(types.getTypeConfiguration());
    // No other call gives a dialect the services before the session factory takes them.
    SessionIsolation.install(services);
    LockTimeouts.install(services);
  }

  @Override
  protected String columnType(int code) {
    return switch (code) {
      case SqlTypes.CLOB, SqlTypes.NCLOB -> "text";
      case SqlTypes.BLOB -> "bytea";
      case SqlTypes.TIME_WITH_TIMEZONE, SqlTypes.TIME_UTC -> super.columnType(SqlTypes.TIME);
      default -> super.columnType(code);
    };
  }

  @Override
  public boolean equivalentTypes(int mapped, int stored) {
    return super.equivalentTypes(mapped, stored)
        || super.equivalentTypes(ColumnTypes.storedAs(mapped), stored);
  }

  @Override
  public JdbcType resolveSqlTypeDescriptor(
      String name, int code, int precision, int scale, JdbcTypeRegistry registry) {
    return super.resolveSqlTypeDescriptor(
        name.toLowerCase(Locale.ROOT), code, precision, scale, registry);
  }

  @Override
  public boolean supportsMaterializedLobAccess() {
    return true;
  }

  @Override
  public @Nullable String rowId(String name) {
    return null;
  }

  @Override
  public InformationExtractor getInformationExtractor(ExtractionContext context) {
    return new InformationExtractorJdbcDatabaseMetaDataImpl(context);
  }

  @Override
  public void initializeFunctionRegistry(FunctionContributions functions) {
    super.initializeFunctionRegistry(functions);
    HqlFunctions.register(functions);
  }

  @Override
  public boolean supportsRecursiveSearchClause() {
    return false;
  }

  @Override
  public boolean supportsRecursiveCycleClause() {
    return false;
  }

  @Override
  public boolean supportsRecursiveCycleUsingClause() {
    return false;
  }

  @Override
  protected LockingStrategy buildPessimisticReadStrategy(
      EntityPersister entity, LockMode mode, Locking.Scope scope) {
    return LockTimeouts.around(super.buildPessimisticReadStrategy(entity, mode, scope));
  }

  @Override
  protected LockingStrategy buildPessimisticWriteStrategy(
      EntityPersister entity, LockMode mode, Locking.Scope scope) {
    return LockTimeouts.around(super.buildPessimisticWriteStrategy(entity, mode, scope));
  }

  /** Older Hibernate is left with PostgreSQL's strategies, which refuse to start without this. */
  @Override
  public boolean supportsNonQueryWithCTE() {
    return !hasTemporaryTableStrategies();
  }

  @Override
  public TemporaryTableStrategy getLocalTemporaryTableStrategy() {
    return IdTables.strategy();
  }

  @Override
  public SqmMultiTableMutationStrategy getFallbackSqmMutationStrategy(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return hasTemporaryTableStrategies()
        ? IdTables.forChanges(entity, context)
        : super.getFallbackSqmMutationStrategy(entity, context);
  }

  @Override
  public SqmMultiTableInsertStrategy getFallbackSqmInsertStrategy(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return hasTemporaryTableStrategies()
        ? IdTables.forInserts(entity, context)
        : super.getFallbackSqmInsertStrategy(entity, context);
  }

  /** Hibernate before 7.1 has none. */
  private static boolean hasTemporaryTableStrategies() {
    return PostgreSQLDialect.class.getResource("temptable/TemporaryTableStrategy.class") != null;
  }

  @Override
  public ViolatedConstraintNameExtractor getViolatedConstraintNameExtractor() {
    return ConstraintNames::in;
  }

  /**
   * Goes by SQLSTATE, as with PostgreSQL's driver. By our exceptions' classes, Hibernate would not
   * tell the kinds of constraint apart.
   */
  @Override
  public SQLExceptionConversionDelegate buildSQLExceptionConversionDelegate() {
    SQLExceptionConversionDelegate locks = super.buildSQLExceptionConversionDelegate();
    SQLExceptionConversionDelegate standard = new SQLStateConversionDelegate(this);
    return (failure, message, sql) -> {
      JDBCException converted = locks.convert(failure, message, sql);
      return converted != null ? converted : standard.convert(failure, message, sql);
    };
  }
}
