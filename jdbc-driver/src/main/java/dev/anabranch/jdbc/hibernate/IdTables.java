package dev.anabranch.jdbc.hibernate;

import org.hibernate.dialect.temptable.StandardLocalTemporaryTableStrategy;
import org.hibernate.dialect.temptable.TemporaryTableStrategy;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.query.sqm.mutation.internal.temptable.LocalTemporaryTableInsertStrategy;
import org.hibernate.query.sqm.mutation.internal.temptable.LocalTemporaryTableMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.AfterUseAction;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;

/** The temporary tables that hold the ids of a bulk statement on an entity with several tables. */
final class IdTables extends StandardLocalTemporaryTableStrategy {
  private IdTables() {}

  static TemporaryTableStrategy strategy() {
    return new IdTables();
  }

  static SqmMultiTableMutationStrategy forChanges(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return new LocalTemporaryTableMutationStrategy(entity, context);
  }

  static SqmMultiTableInsertStrategy forInserts(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return new LocalTemporaryTableInsertStrategy(entity, context);
  }

  /** Each statement creates its table, so a pooled connection must not keep one. */
  @Override
  public AfterUseAction getTemporaryTableAfterUseAction() {
    return AfterUseAction.DROP;
  }
}
