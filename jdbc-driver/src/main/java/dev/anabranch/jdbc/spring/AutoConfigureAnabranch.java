package dev.anabranch.jdbc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Replaces a Spring test's {@code DataSource} with Anabranch. What the context writes as it starts,
 * such as its migrations, is the fixture. Each test runs on its own throw-away copy of that, so it
 * may commit, branch and merge.
 *
 * <pre>
 * &#64;DataJpaTest
 * &#64;AutoConfigureAnabranch
 * class ProductsTest { ... }
 * </pre>
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AutoConfigureAnabranch {
  /**
   * The warehouse that the fixture starts as, which is never written to. It may hold {@code
   * ${placeholders}}.
   */
  String url() default "jdbc:anabranch:mem:";
}
