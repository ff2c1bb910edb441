package dev.anabranch.jdbc.spring;

import dev.anabranch.jdbc.AnabranchDriver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Sets the properties that Spring Boot derives from the URL of a database that it knows. It changes
 * nothing unless a URL is Anabranch's. It names no class of Boot's, since those move between
 * versions.
 */
public final class BootDefaults
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String URL_PREFIX = "jdbc:anabranch:";
  private static final String INIT_MODE = "spring.sql.init.mode";
  private static final String DDL_AUTO = "spring.jpa.hibernate.ddl-auto";

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    // By then @PropertySource and a test's properties are in place, and no bean has read any.
    context.addBeanFactoryPostProcessor(beans -> apply(context, beans));
  }

  private static void apply(
      ConfigurableApplicationContext context, ConfigurableListableBeanFactory beans) {
    Environment environment = context.getEnvironment();
    Map<String, Object> derived = new HashMap<>();
    for (String prefix : List.of("spring.datasource", "spring.flyway", "spring.liquibase")) {
      String driver = prefix + ".driver-class-name";
      // PostgreSQL's driver would only refuse the URL.
      if (text(environment, prefix + ".url").startsWith(URL_PREFIX)
          && List.of("", "org.postgresql.Driver").contains(text(environment, driver))) {
        derived.put(driver, AnabranchDriver.class.getName());
      }
    }
    if (text(environment, "spring.datasource.url").startsWith(URL_PREFIX + "mem:")) {
      // It starts empty, so it gets a schema as Boot's embedded databases do.
      derived.put(INIT_MODE, environment.getProperty(INIT_MODE, "always"));
      if (!hasSchema(context, beans)) {
        derived.put(DDL_AUTO, environment.getProperty(DDL_AUTO, "create-drop"));
      }
    }
    if (!derived.isEmpty()) {
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource("anabranchDefaults", derived));
    }
  }

  /** Whether a script, a migration tool or JPA's own setting makes the tables. */
  private static boolean hasSchema(
      ConfigurableApplicationContext context, ConfigurableListableBeanFactory beans) {
    Environment environment = context.getEnvironment();
    String platform = environment.getProperty("spring.sql.init.platform", "all");
    String migrator = "org.springframework.boot.jdbc.SchemaManagementProvider";
    ClassLoader loader = context.getClassLoader();
    return Stream.of(
                "spring.sql.init.schema-locations",
                "spring.sql.init.schema-locations[0]",
                "spring.jpa.generate-ddl",
                "spring.jpa.properties.jakarta.persistence.schema-generation.database.action")
            .anyMatch(environment::containsProperty)
        || Stream.of("schema.sql", "schema-" + platform + ".sql")
            .anyMatch(script -> context.getResource("classpath:" + script).exists())
        || (ClassUtils.isPresent(migrator, loader)
            && beans.getBeanNamesForType(ClassUtils.resolveClassName(migrator, loader), true, false)
                    .length
                > 0);
  }

  /** The property's value, or nothing. */
  private static String text(Environment environment, String name) {
    try {
      return environment.getProperty(name, "").strip();
    } catch (IllegalArgumentException unresolvedPlaceholder) {
      // Boot reports it, if anything needs the value.
      return "";
    }
  }
}
