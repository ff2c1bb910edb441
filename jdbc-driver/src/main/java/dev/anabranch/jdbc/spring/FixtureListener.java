package dev.anabranch.jdbc.spring;

import dev.anabranch.jdbc.hibernate.SessionFactoryState;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;
import org.springframework.util.ClassUtils;

/**
 * Gives each class and each test that has {@link AutoConfigureAnabranch} its copy of the fixture.
 */
public final class FixtureListener extends AbstractTestExecutionListener {
  /**
   * Inside {@code @DirtiesContext} (3000), and around {@code @Transactional} (4000) and
   * {@code @Sql} (5000).
   */
  @Override
  public int getOrder() {
    return 3500;
  }

  @Override
  public void beforeTestClass(TestContext test) throws SQLException {
    begin(test, test.getTestClass());
  }

  @Override
  public void beforeTestMethod(TestContext test) throws SQLException {
    begin(test, test.getTestMethod());
  }

  @Override
  public void afterTestMethod(TestContext test) {
    end(test, test.getTestMethod());
  }

  @Override
  public void afterTestClass(TestContext test) {
    end(test, test.getTestClass());
  }

  private static void begin(TestContext test, Object owner) throws SQLException {
    if (applies(test)) {
      test.getApplicationContext().getBean(CopyStack.class).begin(owner);
      resetHibernate(test.getApplicationContext());
    }
  }

  private static void end(TestContext test, Object owner) {
    if (applies(test) && test.hasApplicationContext()) {
      test.getApplicationContext().getBean(CopyStack.class).end(owner);
      resetHibernate(test.getApplicationContext());
    }
  }

  private static boolean applies(TestContext test) {
    return TestContextAnnotationUtils.hasAnnotation(
        test.getTestClass(), AutoConfigureAnabranch.class);
  }

  private static void resetHibernate(ApplicationContext context) {
    if (ClassUtils.isPresent(
        "org.hibernate.SessionFactory", FixtureListener.class.getClassLoader())) {
      for (EntityManagerFactory factory :
          context.getBeansOfType(EntityManagerFactory.class).values()) {
        SessionFactoryState.forget(factory);
      }
    }
  }
}
