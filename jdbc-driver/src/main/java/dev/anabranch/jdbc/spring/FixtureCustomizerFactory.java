package dev.anabranch.jdbc.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Finds {@link AutoConfigureAnabranch} on a test class. Spring asks it of every one. */
public final class FixtureCustomizerFactory implements ContextCustomizerFactory {
  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> test, List<ContextConfigurationAttributes> attributes) {
    AutoConfigureAnabranch annotation =
        TestContextAnnotationUtils.findMergedAnnotation(test, AutoConfigureAnabranch.class);
    return annotation == null ? null : new FixtureCustomizer(annotation.url());
  }
}
