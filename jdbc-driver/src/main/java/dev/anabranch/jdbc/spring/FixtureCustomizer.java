package dev.anabranch.jdbc.spring;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/** Points a test's context at a fixture. It is part of the key by which Spring caches contexts. */
record FixtureCustomizer(String url) implements ContextCustomizer {
  static final String COPIES = CopyStack.class.getName();

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    ConfigurableEnvironment environment = context.getEnvironment();
    CopyStack copies = new CopyStack(environment.resolveRequiredPlaceholders(url));
    Map<String, Object> properties = new HashMap<>();
    properties.put("spring.test.database.replace", "NONE");
    properties.put("spring.datasource.url", copies.fixtureUrl());
    // With a login of their own, these would otherwise reach the application's real database.
    for (String tool : List.of("spring.flyway", "spring.liquibase")) {
      if (environment.containsProperty(tool + ".url")
          || environment.containsProperty(tool + ".user")) {
        properties.put(tool + ".url", copies.fixtureUrl());
        properties.put(tool + ".driver-class-name", "");
      }
    }
    properties.put("spring.datasource.driver-class-name", "");
    properties.put("spring.sql.init.username", "");
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("anabranchFixture", properties));

    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
    RootBeanDefinition owner = new RootBeanDefinition(CopyStack.class, () -> copies);
    owner.setDestroyMethodName("close");
    registry.registerBeanDefinition(COPIES, owner);
    // As a bean, it runs after the configuration classes have been read.
    registry.registerBeanDefinition(
        Replacement.class.getName(),
        new RootBeanDefinition(Replacement.class, () -> new Replacement(beans, copies)));
  }

  /** Takes the place of the only data source, or of the primary one. */
  private record Replacement(ConfigurableListableBeanFactory beans, CopyStack copies)
      implements BeanDefinitionRegistryPostProcessor {
    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
      List<String> all = List.of(beans.getBeanNamesForType(DataSource.class, true, false));
      List<String> chosen =
          all.size() < 2
              ? all
              : all.stream().filter(name -> beans.getBeanDefinition(name).isPrimary()).toList();
      if (chosen.size() != 1 && !all.isEmpty()) {
        throw new IllegalStateException(
            "@AutoConfigureAnabranch replaces one DataSource, and the context has "
                + all
                + ". Mark one @Primary.");
      }
      chosen.forEach(registry::removeBeanDefinition);
      RootBeanDefinition source =
          new RootBeanDefinition(DataSource.class, () -> new CurrentCopyDataSource(copies));
      source.setPrimary(true);
      source.setDependsOn(COPIES);
      registry.registerBeanDefinition(chosen.isEmpty() ? "dataSource" : chosen.get(0), source);
    }
  }
}
