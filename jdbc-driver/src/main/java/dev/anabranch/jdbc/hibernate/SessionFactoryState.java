package dev.anabranch.jdbc.hibernate;

import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.lang.reflect.Field;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.enhanced.Optimizer;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;

/**
 * What a session factory remembers of its database, which is wrong once a test has another copy.
 */
public final class SessionFactoryState {
  private SessionFactoryState() {}

  /**
   * Empties the second-level cache, and gives up the reserved ranges of ids: the copy would hand
   * them out again.
   */
  public static void forget(EntityManagerFactory jpa) {
    SessionFactoryImplementor factory;
    try {
      factory = jpa.unwrap(SessionFactoryImplementor.class);
    } catch (PersistenceException anotherProvider) {
      return;
    }
    if (!(factory.getJdbcServices().getDialect() instanceof AnabranchDialect)) {
      return;
    }
    factory.getCache().evictAllRegions();
    factory.getMappingMetamodel().forEachEntityDescriptor(entity -> forget(entity.getGenerator()));
  }

  private static void forget(Generator generator) {
    if (generator instanceof SequenceStyleGenerator sequence) {
      reset(sequence.getOptimizer());
    } else if (generator instanceof TableGenerator table) {
      reset(table.getOptimizer());
    }
  }

  private static void reset(Optimizer optimizer) {
    try {
      optimizer.reset();
    } catch (NoSuchMethodError beforeHibernate72) {
      for (Field field : optimizer.getClass().getDeclaredFields()) {
        if (List.of("noTenantState", "tenantSpecificState").contains(field.getName())) {
          clear(field, optimizer);
        }
      }
    }
  }

  private static void clear(Field field, Optimizer optimizer) {
    try {
      field.setAccessible(true);
      field.set(optimizer, null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(
          "Cannot reset Hibernate's ranges of ids. Use Hibernate 7.2 or later.", e);
    }
  }
}
